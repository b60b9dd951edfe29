// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/pool.hpp"

#include "memory/frame_format.hpp"
#include "memory/producer_mark.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

#include <gst/allocators/allocators.h>

#include <algorithm>
#include <condition_variable>
#include <numeric>

namespace gstcl {
namespace {

constexpr guint spare_buffers = 8;
// How long a pool that holds back waits before it grows. It is shorter than `long_wait`, so a consumer that merely
// holds many frames causes no warning.
constexpr std::chrono::seconds patience_with_consumer(4);
// The same wait, if the consumer has returned no buffer since the pool last grew.
constexpr std::chrono::milliseconds later_patience(500);

// How each of a pool's buffers is made.
struct BufferLayout {
    std::vector<size_t> memory_sizes;
    GstAllocationParams params = {};
    std::optional<GstVideoInfo> video;
    GstVideoAlignment alignment = {};

    size_t bytes() const { return std::accumulate(memory_sizes.begin(), memory_sizes.end(), size_t{0}); }
};

void apply_fixed_layout(BufferLayout &layout, GstVideoInfo &video, const FixedLayout &fixed)
{
    layout.memory_sizes = fixed.memory_sizes;
    layout.alignment = {.padding_bottom = static_cast<guint>(fixed.extra_rows)};
    for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES(&video); plane++) {
        video.offset[plane] = fixed.planes[plane].offset;
        video.stride[plane] = fixed.planes[plane].stride;
    }
}

enum class PoolRole { Output, Offered };

class Pool {
public:
    Pool(GstBufferPool *self, PoolRole role, std::vector<MemorySource> sources, Warn warn,
         std::optional<FixedLayout> fixed)
        : self_(self), role_(role), own_sources_(std::move(sources)), warn_(std::move(warn)), fixed_(std::move(fixed))
    {
    }

    PoolRole role() const { return role_; }

    // A configuration that is refused changes nothing, since some callers go on to use the pool regardless.
    bool configure(GstStructure *config)
    {
        GstCaps *caps = nullptr;
        guint size = 0;
        guint least = 0;
        guint most = 0;
        if (!gst_buffer_pool_config_get_params(config, &caps, &size, &least, &most) || !caps ||
            !gst_caps_is_fixed(caps))
            return false;
        std::optional<BufferLayout> layout = read_layout(config, caps, size);
        std::vector<MemorySource> sources = read_allocator(config, caps);
        if (!layout || layout->bytes() == 0 || layout->bytes() > max_frame_bytes || sources.empty())
            return false;
        gst_buffer_pool_config_set_params(config, caps, layout->bytes(), least, most);

        const std::lock_guard lock(mutex_);
        layout_ = std::move(*layout);
        sources_ = std::move(sources);
        least_ = least;
        thrifty_ = gst_buffer_pool_config_has_option(config, pool_option_thrifty);
        allowance_ = least_ + spare_buffers;
        reserve_.clear();
        return true;
    }

    // To GstBufferPool, GST_FLOW_EOS means that the pool is at its maximum.
    GstFlowReturn allocate(GstBuffer **result)
    {
        const std::lock_guard lock(mutex_);
        if (is_holding_back())
            return GST_FLOW_EOS;
        find_a_source();
        try {
            if (reserve_.empty())
                reserve_.push_back(new_buffer());
        } catch (const std::exception &failure) {
            const bool can_go_on = buffers_ >= enough_buffers();
            if (std::exchange(failure_, describe(failure)).empty() && can_go_on)
                warn_(concat("Going on with only ", buffers_, " buffers. ", failure_));
            return can_go_on ? GST_FLOW_EOS : GST_FLOW_ERROR;
        }
        *result = reserve_.back().release();
        reserve_.pop_back();
        buffers_++;
        return GST_FLOW_OK;
    }

    // Calls `try_acquire` until it returns something other than GST_FLOW_EOS, which means that the pool is at its
    // maximum.
    template <typename Try>
    GstFlowReturn wait_for_buffer(Try try_acquire)
    {
        for (;;) {
            std::unique_lock lock(mutex_);
            const uint64_t seen = events_;
            lock.unlock();
            if (const GstFlowReturn flow = try_acquire(); flow != GST_FLOW_EOS)
                return flow;
            lock.lock();
            const auto patience = events_at_growth_ == seen ? later_patience : patience_with_consumer;
            if (!event_.wait_for(lock, patience, [&] { return events_ != seen; }) && is_holding_back()) {
                events_at_growth_ = seen;
                allowance_ *= 2;
                GST_INFO_OBJECT(self_, "downstream holds all %u buffers, so the pool may grow to %u", buffers_,
                                allowance_);
            }
        }
    }

    // A buffer has come back, or a flush has begun.
    void wake_waiters()
    {
        const std::lock_guard lock(mutex_);
        events_++;
        event_.notify_all();
    }

    void count_freed()
    {
        const std::lock_guard lock(mutex_);
        if (--buffers_ == 0)
            reserve_.clear();
    }

    std::string failure()
    {
        const std::lock_guard lock(mutex_);
        return failure_;
    }

private:
    std::optional<BufferLayout> read_layout(GstStructure *config, const GstCaps *caps, size_t size) const
    {
        BufferLayout layout = {.memory_sizes = {size}};
        gst_buffer_pool_config_get_allocator(config, nullptr, &layout.params);
        if (!gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw"))
            return layout;
        const FrameFormat format = parse_frame_format(caps);
        GstVideoInfo &video = layout.video.emplace(format.video.value());
        if (fixed_ || format.modifier != 0) {
            apply_fixed_layout(
                layout, video,
                fixed_.value_or(FixedLayout{format.layout.planes, {static_cast<size_t>(format.layout.bytes)}}));
            return layout;
        }
        if (gst_buffer_pool_config_has_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT) &&
            gst_buffer_pool_config_get_video_alignment(config, &layout.alignment)) {
            if (!gst_video_info_align(&video, &layout.alignment))
                return std::nullopt;
            gst_buffer_pool_config_set_video_alignment(config, &layout.alignment);
        }
        layout.memory_sizes = {std::max(size, video.size)};
        return layout;
    }

    // Returns the sources, or none for an allocator that cannot serve. That is refused in GStreamer's way: the
    // configuration is amended, and then not accepted.
    std::vector<MemorySource> read_allocator(GstStructure *config, const GstCaps *caps) const
    {
        GstAllocator *allocator = nullptr;
        GstAllocationParams params = {};
        gst_buffer_pool_config_get_allocator(config, &allocator, &params);
        if (!allocator)
            return own_sources_;
        const bool promises_dmabufs =
            gst_caps_features_contains(gst_caps_get_features(caps, 0), GST_CAPS_FEATURE_MEMORY_DMABUF);
        if (GST_OBJECT_FLAG_IS_SET(allocator, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC) ||
            (promises_dmabufs && !GST_IS_DMABUF_ALLOCATOR(allocator))) {
            GST_INFO_OBJECT(self_, "refusing the allocator %" GST_PTR_FORMAT, allocator);
            gst_buffer_pool_config_set_allocator(config, nullptr, &params);
            return {};
        }
        return {allocator_source(allocator)};
    }

    // Downstream may keep its minimum for good, and a sink keeps the last frame without saying so.
    guint enough_buffers() const { return std::max(least_, 1u) + 1; }

    bool is_holding_back() const { return thrifty_ && sources_.front().scarce && buffers_ >= allowance_; }

    // Passes over the sources that have no room, all but the last.
    void find_a_source()
    {
        while (sources_.size() > 1) {
            try {
                // A heap may have room for one output buffer and still not for enough, so all that a stream needs are
                // allocated as a test.
                const bool keeps_to_it = role_ == PoolRole::Output;
                while (reserve_.size() < (keeps_to_it && sources_.front().gives_dmabufs ? enough_buffers() : 1))
                    reserve_.push_back(new_buffer());
                if (keeps_to_it)
                    sources_.resize(1);
                return;
            } catch (const std::exception &failure) {
                reserve_.clear();
                sources_.erase(sources_.begin());
                warn_(concat("Falling back to ", sources_.front().name, ". ", describe(failure)));
            }
        }
    }

    Owned<GstBuffer> new_buffer()
    {
        Owned<GstBuffer> buffer(gst_buffer_new());
        for (const size_t size : layout_.memory_sizes)
            gst_buffer_append_memory(buffer.get(), sources_.front().allocate(size, layout_.params).release());
        if (auto &video = layout_.video) {
            GstVideoMeta *meta = gst_buffer_add_video_meta_full(
                buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(&*video), video->width, video->height,
                GST_VIDEO_INFO_N_PLANES(&*video), video->offset, video->stride);
            meta->alignment = layout_.alignment;
        }
        return buffer;
    }

    GstBufferPool *const self_;
    const PoolRole role_;
    const std::vector<MemorySource> own_sources_;
    const Warn warn_;
    const std::optional<FixedLayout> fixed_;

    // Guards the rest.
    std::mutex mutex_;
    BufferLayout layout_;
    guint least_ = 0;
    bool thrifty_ = false;
    // The sources that may still be chosen. The first is the one in use.
    std::vector<MemorySource> sources_;
    // Buffers that were made to see whether the source has enough, and that GstBufferPool has not yet asked for.
    std::vector<Owned<GstBuffer>> reserve_;
    guint buffers_ = 0;
    guint allowance_ = 0;
    std::string failure_;
    // Counts the calls of wake_waiters().
    uint64_t events_ = 0;
    std::optional<uint64_t> events_at_growth_;
    std::condition_variable event_;
};

struct GstClBufferPool {
    GstBufferPool parent;
    Pool *pool;
};

struct GstClBufferPoolClass {
    GstBufferPoolClass parent;
};

G_DEFINE_TYPE(GstClBufferPool, gst_cl_buffer_pool, GST_TYPE_BUFFER_POOL)

Pool *&pool_of(gpointer object)
{
    return static_cast<GstClBufferPool *>(object)->pool;
}

GstBufferPoolClass &stock_pool()
{
    return *GST_BUFFER_POOL_CLASS(gst_cl_buffer_pool_parent_class);
}

template <typename Result, typename Body>
Result or_else(GstBufferPool *pool, Result failed, Body body)
{
    try {
        return body();
    } catch (const std::exception &failure) {
        GST_ERROR_OBJECT(pool, "%s", describe(failure).c_str());
        return failed;
    }
}

// GstBufferPool's own wait has no timeout, so it is only asked for what it has at once.
GstFlowReturn acquire_buffer(GstBufferPool *self, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
    GstBufferPoolAcquireParams at_once = params ? *params : GstBufferPoolAcquireParams{};
    const bool may_wait = !(at_once.flags & GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT);
    at_once.flags = static_cast<GstBufferPoolAcquireFlags>(at_once.flags | GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT);
    const auto try_acquire = [&] { return stock_pool().acquire_buffer(self, buffer, &at_once); };
    const GstFlowReturn flow = may_wait ? pool_of(self)->wait_for_buffer(try_acquire) : try_acquire();
    if (flow == GST_FLOW_OK && pool_of(self)->role() == PoolRole::Offered)
        set_with_producer(gst_buffer_peek_memory(*buffer, 0), true);
    return flow;
}

void gst_cl_buffer_pool_class_init(GstClBufferPoolClass *klass)
{
    klass->parent.get_options = [](GstBufferPool *) {
        static const gchar *options[] = {GST_BUFFER_POOL_OPTION_VIDEO_META, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT,
                                         pool_option_thrifty, nullptr};
        return &options[0];
    };
    klass->parent.set_config = [](GstBufferPool *self, GstStructure *config) -> gboolean {
        return or_else(self, false, [&] { return pool_of(self)->configure(config); }) &&
               stock_pool().set_config(self, config);
    };
    // The stock function does nothing but allocate the minimum number of buffers.
    klass->parent.start = [](GstBufferPool *self) -> gboolean {
        return pool_of(self)->role() == PoolRole::Offered || stock_pool().start(self);
    };
    klass->parent.alloc_buffer = [](GstBufferPool *self, GstBuffer **buffer, GstBufferPoolAcquireParams *) {
        return or_else(self, GST_FLOW_ERROR, [&] { return pool_of(self)->allocate(buffer); });
    };
    klass->parent.acquire_buffer = acquire_buffer;
    klass->parent.release_buffer = [](GstBufferPool *self, GstBuffer *buffer) {
        stock_pool().release_buffer(self, buffer);
        pool_of(self)->wake_waiters();
    };
    klass->parent.flush_start = [](GstBufferPool *self) { pool_of(self)->wake_waiters(); };
    klass->parent.free_buffer = [](GstBufferPool *self, GstBuffer *buffer) {
        pool_of(self)->count_freed();
        stock_pool().free_buffer(self, buffer);
    };
    G_OBJECT_CLASS(klass)->finalize = [](GObject *object) {
        // The parent frees the last buffers, and counting them needs the state.
        const std::unique_ptr<Pool> pool(pool_of(object));
        G_OBJECT_CLASS(gst_cl_buffer_pool_parent_class)->finalize(object);
    };
}

void gst_cl_buffer_pool_init(GstClBufferPool *) {}

Owned<GstBufferPool> make_pool(PoolRole role, std::vector<MemorySource> sources, Warn warn,
                               std::optional<FixedLayout> layout)
{
    Owned<GstBufferPool> pool(
        GST_BUFFER_POOL(gst_object_ref_sink(g_object_new(gst_cl_buffer_pool_get_type(), nullptr))));
    pool_of(pool.get()) = new Pool(pool.get(), role, std::move(sources), std::move(warn), std::move(layout));
    return pool;
}

} // namespace

Owned<GstBufferPool> make_output_pool(std::vector<MemorySource> sources, Warn warn, std::optional<FixedLayout> layout)
{
    return make_pool(PoolRole::Output, std::move(sources), std::move(warn), std::move(layout));
}

Owned<GstBufferPool> make_offered_pool(std::vector<MemorySource> sources, Warn warn)
{
    return make_pool(PoolRole::Offered, std::move(sources), std::move(warn), std::nullopt);
}

std::string pool_failure(GstBufferPool *pool)
{
    return G_TYPE_CHECK_INSTANCE_TYPE(pool, gst_cl_buffer_pool_get_type()) ? pool_of(pool)->failure() : "";
}

} // namespace gstcl
