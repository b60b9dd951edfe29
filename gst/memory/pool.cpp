// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/pool.hpp"

#include "memory/allocator.hpp"
#include "memory/frame_format.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

#include <gst/allocators/allocators.h>

namespace gstcl {
namespace {

class Pool {
public:
    Pool(std::vector<MemorySource> sources, Warn warn) : sources_(std::move(sources)), warn_(std::move(warn)) {}

    bool configure(GstStructure *config)
    {
        GstCaps *caps = nullptr;
        guint size = 0;
        guint most = 0;
        if (!gst_buffer_pool_config_get_params(config, &caps, &size, &least_, &most) || !caps ||
            !gst_caps_is_fixed(caps))
            return false;
        gst_allocation_params_init(&params_);
        gst_buffer_pool_config_get_allocator(config, nullptr, &params_);
        gst_video_alignment_reset(&alignment_);
        video_.reset();
        if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw"))
            video_ = parse_frame_format(caps).video;
        if (video_ && gst_buffer_pool_config_has_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT) &&
            gst_buffer_pool_config_get_video_alignment(config, &alignment_)) {
            if (!gst_video_info_align(&*video_, &alignment_))
                return false;
            gst_buffer_pool_config_set_video_alignment(config, &alignment_);
        }
        size_ = std::max<size_t>(size, video_ ? video_->size : 0);
        gst_buffer_pool_config_set_params(config, caps, size_, least_, most);
        return size_ > 0 && size_ <= max_frame_bytes;
    }

    GstFlowReturn allocate(GstBuffer **result)
    {
        const std::lock_guard lock(mutex_);
        Owned<GstMemory> memory = allocate_memory();
        if (!memory)
            // To GstBufferPool, EOS means that the pool is at its maximum.
            return can_go_on() ? GST_FLOW_EOS : GST_FLOW_ERROR;
        buffers_++;
        *result = gst_buffer_new();
        gst_buffer_append_memory(*result, memory.release());
        if (video_) {
            GstVideoMeta *meta = gst_buffer_add_video_meta_full(
                *result, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(&*video_), video_->width, video_->height,
                GST_VIDEO_INFO_N_PLANES(&*video_), video_->offset, video_->stride);
            meta->alignment = alignment_;
        }
        return GST_FLOW_OK;
    }

    void count_freed()
    {
        const std::lock_guard lock(mutex_);
        buffers_--;
    }

    std::string failure()
    {
        const std::lock_guard lock(mutex_);
        return failure_;
    }

    bool gives_dmabufs()
    {
        const std::lock_guard lock(mutex_);
        return sources_.front().gives_dmabufs;
    }

private:
    // Downstream may keep its minimum for good, and a sink keeps the last frame without saying so.
    bool can_go_on() const { return buffers_ > std::max(least_, 1u); }

    Owned<GstMemory> allocate_memory()
    {
        for (;;) {
            try {
                return sources_.front().allocate(size_, params_);
            } catch (const std::exception &failure) {
                const bool first_time = failure_.empty();
                if (sources_.size() == 1) {
                    failure_ = describe(failure);
                    if (first_time && can_go_on())
                        warn_(concat("Going on with only ", buffers_, " buffers. ", failure_));
                    return nullptr;
                }
                sources_.erase(sources_.begin());
                warn_(concat("Falling back to ", sources_.front().name, ". ", describe(failure)));
            }
        }
    }

    // Guards all but the configuration, which changes only while the pool is inactive.
    std::mutex mutex_;
    std::vector<MemorySource> sources_;
    Warn warn_;
    std::string failure_;
    guint buffers_ = 0;

    size_t size_ = 0;
    guint least_ = 0;
    GstAllocationParams params_ = {};
    std::optional<GstVideoInfo> video_;
    GstVideoAlignment alignment_ = {};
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

template <typename Result, typename Body>
Result or_else(Result failed, Body body)
{
    try {
        return body();
    } catch (const std::exception &failure) {
        GST_ERROR("%s", describe(failure).c_str());
        return failed;
    }
}

void gst_cl_buffer_pool_class_init(GstClBufferPoolClass *klass)
{
    klass->parent.get_options = [](GstBufferPool *) {
        static const gchar *options[] = {GST_BUFFER_POOL_OPTION_VIDEO_META, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT,
                                         nullptr};
        return &options[0];
    };
    klass->parent.set_config = [](GstBufferPool *self, GstStructure *config) -> gboolean {
        return or_else(false, [&] { return pool_of(self)->configure(config); }) &&
               GST_BUFFER_POOL_CLASS(gst_cl_buffer_pool_parent_class)->set_config(self, config);
    };
    klass->parent.alloc_buffer = [](GstBufferPool *self, GstBuffer **buffer, GstBufferPoolAcquireParams *) {
        return or_else(GST_FLOW_ERROR, [&] { return pool_of(self)->allocate(buffer); });
    };
    klass->parent.free_buffer = [](GstBufferPool *self, GstBuffer *buffer) {
        pool_of(self)->count_freed();
        GST_BUFFER_POOL_CLASS(gst_cl_buffer_pool_parent_class)->free_buffer(self, buffer);
    };
    G_OBJECT_CLASS(klass)->finalize = [](GObject *object) {
        // The parent frees the last buffers, and they are counted.
        const std::unique_ptr<Pool> pool(pool_of(object));
        G_OBJECT_CLASS(gst_cl_buffer_pool_parent_class)->finalize(object);
    };
}

void gst_cl_buffer_pool_init(GstClBufferPool *) {}

} // namespace

MemorySource heap_source(const std::shared_ptr<const Heap> &heap)
{
    const std::shared_ptr<GstAllocator> allocator(gst_dmabuf_allocator_new(), Release());
    // The memory starts at offset 0 whatever the parameters say: V4L2 imports nothing else.
    return {heap->path(),
            [heap, allocator](size_t size, const GstAllocationParams &params) {
                const size_t padded = size + params.padding;
                Owned<GstMemory> memory(gst_dmabuf_allocator_alloc_with_flags(
                    allocator.get(), heap->allocate(padded).release(), padded, GST_FD_MEMORY_FLAG_KEEP_MAPPED));
                gst_memory_resize(memory.get(), 0, size);
                return memory;
            },
            true};
}

MemorySource opencl_source(const std::shared_ptr<Device> &device)
{
    return {"OpenCL memory",
            [allocator = std::make_shared<OpenClAllocator>(device)](size_t size, const GstAllocationParams &params) {
                return allocator->allocate(size, params);
            }};
}

MemorySource system_source()
{
    return {"ordinary memory", [](size_t size, GstAllocationParams params) {
                return Owned<GstMemory>(gst_allocator_alloc(nullptr, size, &params));
            }};
}

Owned<GstBufferPool> make_pool(std::vector<MemorySource> sources, Warn warn)
{
    auto state = std::make_unique<Pool>(std::move(sources), std::move(warn));
    Owned<GstBufferPool> pool(
        GST_BUFFER_POOL(gst_object_ref_sink(g_object_new(gst_cl_buffer_pool_get_type(), nullptr))));
    pool_of(pool.get()) = state.release();
    return pool;
}

bool is_own_dmabuf_pool(GstBufferPool *pool)
{
    return G_TYPE_CHECK_INSTANCE_TYPE(pool, gst_cl_buffer_pool_get_type()) && pool_of(pool)->gives_dmabufs();
}

std::string pool_failure(GstBufferPool *pool)
{
    return G_TYPE_CHECK_INSTANCE_TYPE(pool, gst_cl_buffer_pool_get_type()) ? pool_of(pool)->failure() : "";
}

} // namespace gstcl
