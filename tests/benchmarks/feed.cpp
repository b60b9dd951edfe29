// SPDX-License-Identifier: LGPL-2.1-or-later
#include "feed.hpp"

#include <stdexcept>
#include <utility>

namespace benchmark {
namespace {

bool is_free(GstBuffer *buffer)
{
    return gst_buffer_is_writable(buffer) && gst_buffer_is_all_memory_writable(buffer);
}

} // namespace

bool map_each_memory(GstBuffer *buffer, GstMapFlags flags)
{
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++) {
        GstMapInfo map;
        if (!gst_buffer_map_range(buffer, i, 1, &map, flags))
            return false;
        gst_buffer_unmap(buffer, &map);
    }
    return true;
}

Feed::Feed(const Job &job, Memory memory) : job_(job), memory_(memory)
{
    if (memory_ != Memory::Pool)
        allocate_ring(gst_video_buffer_pool_new(), job_.in.size);
}

Feed::~Feed()
{
    for (GstBuffer *&buffer : ring_)
        gst_clear_buffer(&buffer);
    if (pool_)
        gst_buffer_pool_set_active(pool_.get(), FALSE);
}

void Feed::link(GstPad *sink)
{
    gst_pad_link_full(source_.get(), sink, GST_PAD_LINK_CHECK_NOTHING);
}

void Feed::start()
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_pad_set_active(source_.get(), TRUE);
    gst_pad_push_event(source_.get(), gst_event_new_stream_start("noise"));
    // An element that takes only a GPU's memory gets that, from its pool.
    if (memory_ == Memory::Pool) {
        const support::Caps wanted(gst_pad_peer_query_caps(source_.get(), nullptr));
        if (gst_caps_get_size(wanted.get()) > 0 && !gst_caps_can_intersect(wanted.get(), caps_.get()))
            gst_caps_set_features(caps_.get(), 0, gst_caps_features_copy(gst_caps_get_features(wanted.get(), 0)));
    }
    if (!gst_pad_peer_query_accept_caps(source_.get(), caps_.get()))
        throw std::runtime_error("the input's caps are refused");
    gst_pad_push_event(source_.get(), gst_event_new_caps(caps_.get()));
    gst_pad_push_event(source_.get(), gst_event_new_segment(&segment));
    if (memory_ == Memory::Pool)
        allocate_ring_from_offered_pool();
}

void Feed::fill(int shift)
{
    for (int slot = 0; slot < ring_size; slot++) {
        next_contents_[slot] = job_.noise[(slot + shift) % ring_size].get();
        // A compositor keeps its latest input, which is filled when its turn comes.
        if (is_free(ring_[slot]))
            fill_slot(slot);
    }
}

void Feed::fill_slot(size_t slot)
{
    GstVideoFrame from, to;
    if (!gst_video_frame_map(&from, &job_.in, std::exchange(next_contents_[slot], nullptr), GST_MAP_READ) ||
        !gst_video_frame_map(&to, &job_.in, ring_[slot], GST_MAP_WRITE))
        throw std::runtime_error("an input cannot be filled");
    gst_video_frame_copy(&to, &from);
    gst_video_frame_unmap(&to);
    gst_video_frame_unmap(&from);
}

void Feed::push()
{
    if (const GstFlowReturn flow = gst_pad_push(source_.get(), next_input()); flow != GST_FLOW_OK)
        throw std::runtime_error(gst_flow_get_name(flow));
}

void Feed::allocate_ring_from_offered_pool()
{
    g_autoptr(GstQuery) query = gst_query_new_allocation(caps_.get(), TRUE);
    GstBufferPool *pool = nullptr;
    guint size = 0;
    if (gst_pad_peer_query(source_.get(), query) && gst_query_get_n_allocation_pools(query) > 0)
        gst_query_parse_nth_allocation_pool(query, 0, &pool, &size, nullptr, nullptr);
    if (!pool)
        throw std::runtime_error("no pool is offered");
    allocate_ring(pool, size);
}

void Feed::allocate_ring(GstBufferPool *pool, guint size)
{
    pool_.reset(pool);
    GstStructure *config = gst_buffer_pool_get_config(pool);
    // A video pool makes no frames for Bayer caps.
    const support::Caps stored(gst_video_info_to_caps(&job_.in));
    // There is no maximum, since GL's pool keeps a buffer back.
    gst_buffer_pool_config_set_params(config, (memory_ == Memory::Pool ? caps_ : stored).get(), size, ring_size, 0);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    // A pool that refuses a configuration leaves one that it would accept.
    if (!gst_buffer_pool_set_config(pool, config))
        gst_buffer_pool_set_config(pool, gst_buffer_pool_get_config(pool));
    gst_buffer_pool_set_active(pool, TRUE);
    for (GstBuffer *&buffer : ring_) {
        if (gst_buffer_pool_acquire_buffer(pool, &buffer, nullptr) != GST_FLOW_OK)
            throw std::runtime_error("the pool gives no buffer");
    }
    fill(1);
}

/// Mapping for writing tells the memory what a source's writing would: that the device's copy is out of date.
GstBuffer *Feed::next_input()
{
    const size_t slot = pushed_ % ring_size;
    GstBuffer *buffer = ring_[slot];
    if (next_contents_[slot] && is_free(buffer))
        fill_slot(slot);
    if (!is_free(buffer) || !map_each_memory(buffer, GST_MAP_WRITE))
        throw std::runtime_error("an input is still held");
    GstBuffer *wrapper = nullptr;
    if (GstMapInfo map; memory_ == Memory::Wrapped && gst_buffer_map(buffer, &map, GST_MAP_WRITE)) {
        wrapper = gst_buffer_new_wrapped_full(GstMemoryFlags{}, map.data, map.size, 0, map.size, nullptr, nullptr);
        gst_buffer_unmap(buffer, &map);
    }

    GstBuffer *input = wrapper ? wrapper : buffer;
    const auto time_of = [this](uint64_t frame) {
        return gst_util_uint64_scale(frame, GST_SECOND * job_.in.fps_d, job_.in.fps_n);
    };
    GST_BUFFER_PTS(input) = time_of(pushed_++);
    GST_BUFFER_DURATION(input) = time_of(pushed_) - GST_BUFFER_PTS(input);
    return wrapper ? wrapper : gst_buffer_ref(buffer);
}

} // namespace benchmark
