// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/output_port.hpp"

#include "memory/modifiers.hpp"
#include "support/log.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// GStreamer's generic pools hand out memory as malloc() left it, perhaps with another stream's pictures in the padding.
// Any other pool's padding is its owner's, and may even be part of a larger picture.
void clear_if_new(GstBuffer *buffer)
{
    static const GQuark cleared = g_quark_from_static_string("gst-opencl-cleared");
    const GType type = buffer->pool ? G_OBJECT_TYPE(buffer->pool) : G_TYPE_INVALID;
    if (type != GST_TYPE_BUFFER_POOL && type != GST_TYPE_VIDEO_BUFFER_POOL)
        return;
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++)
        if (GstMemory *memory = gst_buffer_peek_memory(buffer, i);
            !gst_mini_object_get_qdata(GST_MINI_OBJECT(memory), cleared)) {
            clear_memory(memory);
            gst_mini_object_set_qdata(GST_MINI_OBJECT(memory), cleared, memory, nullptr);
        }
}

} // namespace

void OutputPort::stop()
{
    set_flushing(false);
    replace_pool(nullptr);
    forget_downstream();
    upstream_may_stop_pool_ = false;
    Port::stop();
}

void OutputPort::set_flushing(bool flushing)
{
    const std::lock_guard lock(mutex_);
    flushing_ = flushing;
    if (pool_ && gst_buffer_pool_is_active(pool_.get()))
        gst_buffer_pool_set_flushing(pool_.get(), flushing);
}

bool OutputPort::is_flushing() const
{
    const Owned<GstPad> peer(gst_pad_get_peer(pad()));
    if (!peer)
        return session().is_flushing();
    GST_OBJECT_LOCK(peer.get());
    const bool peer_flushes = GST_PAD_IS_FLUSHING(peer.get());
    GST_OBJECT_UNLOCK(peer.get());
    return peer_flushes || session().is_flushing();
}

// The order of the intersections is GstBaseTransform's, so that ties are broken as in the stock elements.
Owned<GstCaps> OutputPort::query_caps(GstCaps *possible) const
{
    const auto both = [](GstCaps *first, GstCaps *second) {
        return Owned<GstCaps>(gst_caps_intersect_full(first, second, GST_CAPS_INTERSECT_FIRST));
    };
    const Owned<GstCaps> writable(gst_pad_get_pad_template_caps(pad()));
    const Owned<GstCaps> ours = both(possible, writable.get());
    const Owned<GstCaps> theirs(gst_pad_peer_query_caps(pad(), ours.get()));
    return both(both(theirs.get(), writable.get()).get(), ours.get());
}

// The candidates are in our order, with plain caps first. Downstream's own order shows only in a query without a
// filter.
CapsStyle OutputPort::preferred_style(const GstCaps *candidates, const MemoryPolicy &policy) const
{
    const auto ours = to_plain(candidates);
    if (ours.empty() || ours.front().style == ours.back().style)
        return CapsStyle::Plain;
    const Owned<GstCaps> downstream(gst_pad_peer_query_caps(pad(), nullptr));
    const auto theirs = to_plain(downstream.get());
    if (theirs.empty() || theirs.front().style == CapsStyle::Plain)
        return CapsStyle::Plain;
    // Under these caps a VA element offers its own surfaces, in the driver's tiles.
    const bool is_va = names_feature(downstream.get(), va_memory_feature);
    if (policy.forces_layout() && has_only_tiles(theirs.front()))
        return CapsStyle::Plain;
    Allocation planned = allocation();
    planned.policy = policy;
    const auto wait = session().watch(opencl_driver);
    return planned.favours_dmabuf_caps(is_va && !policy.forces_layout() && !divides_after(pad())) ? theirs.front().style
                                                                                                  : CapsStyle::Plain;
}

void OutputPort::forget_downstream()
{
    answer_.reset();
    importer_.reset();
    pool_is_current_ = false;
}

GstQuery *OutputPort::allocation_answer()
{
    static constexpr Awaited answer = {"downstream to answer the allocation query",
                                       "A queue answers only when it has run empty, so check what blocks it.", true};
    if (answer_)
        return answer_.get();
    const Owned<GstCaps> caps(gst_pad_get_current_caps(pad()));
    if (!caps)
        throw Interrupted();
    Owned<GstQuery> query(gst_query_new_allocation(caps.get(), TRUE));
    const auto wait = session().watch(answer);
    // Many elements leave the query unanswered, which only means that they have no wishes.
    gst_pad_peer_query(pad(), query.get());
    if (is_flushing())
        throw Interrupted();
    answer_ = std::move(query);
    return answer_.get();
}

bool OutputPort::downstream_reads(GType meta_api)
{
    return gst_query_find_allocation_meta(allocation_answer(), meta_api, nullptr);
}

bool OutputPort::downstream_takes(GstBuffer *buffer, const FrameFormat &format, const FrameLayout &layout)
{
    // Only VA elements look for the modifier that another has hung on a buffer.
    if (hidden_modifier_of(buffer) != 0 && !format.picture.format.tiling &&
        !names_feature(Owned<GstCaps>(gst_pad_peer_query_caps(pad(), nullptr)).get(), va_memory_feature))
        return false;
    if (!importer_) {
        // Passthrough needs no allocation query of its own, unless there is such a device.
        const bool may_import = std::ranges::any_of(v4l2_consumers_after(pad()), &V4l2Consumer::imports);
        importer_ = V4l2Importer{may_import ? read_pool_request(pad(), allocation_answer(), format, policy()).importer
                                            : std::nullopt};
    }
    if (importer_->layout && !is_importable_as(buffer, layout, *importer_->layout))
        return false;
    return has_default_planes(layout, format) ||
           (gst_buffer_get_video_meta(buffer) && downstream_reads(GST_VIDEO_META_API_TYPE));
}

void OutputPort::leave_pool_to_upstream()
{
    replace_pool(nullptr);
    forget_downstream();
    upstream_may_stop_pool_ = true;
}

Owned<GstBuffer> OutputPort::acquire(const FrameFormat &format)
{
    static constexpr Awaited free_buffer = {
        "downstream to give an output buffer back",
        "It holds all that the pool can have. Have it hold fewer, or set output-memory to a kind with more room.",
        true};
    if (!pool_is_current_)
        choose_pool(format);
    const auto wait = session().watch(free_buffer);
    GstBuffer *buffer = nullptr;
    GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr);
    if (flow == GST_FLOW_FLUSHING && !is_flushing() && std::exchange(upstream_may_stop_pool_, false) &&
        gst_buffer_pool_set_active(pool_.get(), TRUE))
        flow = gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr);
    if (flow == GST_FLOW_FLUSHING)
        throw Interrupted();
    if (flow != GST_FLOW_OK)
        throw Error(Error::Kind::Memory, "The output's pool gives no buffer (", gst_flow_get_name(flow), "). ",
                    pool_failure(pool_.get()));
    Owned<GstBuffer> output(buffer);
    clear_if_new(buffer);
    export_v4l2_memories(buffer, v4l2_device_);
    return output;
}

void OutputPort::choose_pool(const FrameFormat &format)
{
    static constexpr Awaited new_pool = {"the output's pool to be set up", "Run gst-opencl-doctor."};
    GstQuery *answer = allocation_answer();
    const auto wait = session().watch(new_pool);
    PoolRequest request = read_pool_request(pad(), answer, format, policy());
    v4l2_device_ = request.v4l2_consumers.empty() ? -1 : request.v4l2_consumers.front().device;
    Owned<GstBufferPool> pool = allocation().choose_output_pool(std::move(request), format, pool_.get());
    if (pool != pool_)
        forget_recent_imports();
    replace_pool(std::move(pool));
    pool_is_current_ = true;
}

void OutputPort::replace_pool(Owned<GstBufferPool> pool)
{
    const bool same = pool == pool_;
    {
        const std::lock_guard lock(mutex_);
        pool_.swap(pool);
        if (pool_ && flushing_)
            gst_buffer_pool_set_flushing(pool_.get(), TRUE);
    }
    if (pool && !same)
        gst_buffer_pool_set_active(pool.get(), FALSE);
}

} // namespace gstcl
