// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/allocation.hpp"

#include "memory/allocator.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

#include <gst/allocators/allocators.h>

namespace gstcl {
namespace {

// How far a dma-buf pool may grow beyond what downstream says that it holds.
constexpr guint spare_dmabufs = 8;

// What downstream and the properties want of the output's pool.
struct Request {
    GstCaps *caps = nullptr;
    Owned<GstBufferPool> offered;
    guint size = 0;
    guint least = 0;
    guint most = 0;
    // False for the pool that upstream is offered, whose size is upstream's to set.
    bool fills_it = true;
    bool video_meta = false;
    GstAllocationParams params = {};
    std::optional<GstVideoAlignment> alignment;
};

GstAllocationParams importable_params()
{
    return {.align = Importer::arm_alignment - 1, .padding = Importer::arm_alignment - 1};
}

GstVideoAlignment alignment_asked(const GstStructure *meta_params, GstBufferPool *offered)
{
    GstVideoAlignment alignment = {};
    if (offered) {
        const Owned<GstStructure> config(gst_buffer_pool_get_config(offered));
        if (gst_buffer_pool_config_has_option(config.get(), GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT))
            gst_buffer_pool_config_get_video_alignment(config.get(), &alignment);
    }
    if (meta_params) {
        gst_structure_get_uint(meta_params, "padding-top", &alignment.padding_top);
        gst_structure_get_uint(meta_params, "padding-bottom", &alignment.padding_bottom);
        gst_structure_get_uint(meta_params, "padding-left", &alignment.padding_left);
        gst_structure_get_uint(meta_params, "padding-right", &alignment.padding_right);
        for (int plane = 0; plane < max_planes; plane++)
            gst_structure_get_uint(meta_params, concat("stride-align", plane).c_str(), &alignment.stride_align[plane]);
    }
    return alignment;
}

std::optional<GstVideoAlignment> forced_alignment(GstVideoAlignment alignment, const MemoryPolicy &policy, int height)
{
    if (policy.height_align > 1) {
        const guint rows = alignment.padding_top + height + alignment.padding_bottom;
        alignment.padding_bottom += (policy.height_align - rows % policy.height_align) % policy.height_align;
    }
    guint any = alignment.padding_top | alignment.padding_bottom | alignment.padding_left | alignment.padding_right;
    for (guint &mask : alignment.stride_align)
        any |= mask |= std::max(policy.stride_align, 1u) - 1;
    return any != 0 ? std::optional(alignment) : std::nullopt;
}

Request read_request(GstQuery *answer, const FrameFormat &format, const MemoryPolicy &policy)
{
    Request request;
    gst_query_parse_allocation(answer, &request.caps, nullptr);
    if (gst_query_get_n_allocation_pools(answer) > 0) {
        GstBufferPool *offered = nullptr;
        gst_query_parse_nth_allocation_pool(answer, 0, &offered, &request.size, &request.least, &request.most);
        request.offered.reset(offered);
    }
    if (gst_query_get_n_allocation_params(answer) > 0)
        gst_query_parse_nth_allocation_param(answer, 0, nullptr, &request.params);
    if (!format.video)
        return request;

    guint index = 0;
    const GstStructure *meta_params = nullptr;
    request.video_meta = gst_query_find_allocation_meta(answer, GST_VIDEO_META_API_TYPE, &index);
    if (request.video_meta)
        gst_query_parse_nth_allocation_meta(answer, index, &meta_params);
    const GstVideoAlignment asked =
        request.video_meta ? alignment_asked(meta_params, request.offered.get()) : GstVideoAlignment{};
    request.alignment = forced_alignment(asked, policy, format.picture.size.height);
    return request;
}

bool configure(GstBufferPool *pool, const Request &request, guint size)
{
    const bool bounded = request.fills_it && is_own_dmabuf_pool(pool) &&
                         (request.most == 0 || request.most > request.least + spare_dmabufs);
    const guint most = bounded ? request.least + spare_dmabufs : request.most;
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, request.caps, size, request.least, most);
    GstAllocator *allocator = nullptr;
    gst_buffer_pool_config_get_allocator(config, &allocator, nullptr);
    const Owned<GstAllocator> kept(allocator ? GST_ALLOCATOR(gst_object_ref(allocator)) : nullptr);
    gst_buffer_pool_config_set_allocator(config, kept.get(), &request.params);
    if (request.video_meta || request.alignment)
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    if (gst_buffer_pool_has_option(pool, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT) &&
        (request.alignment || request.video_meta)) {
        const GstVideoAlignment alignment = request.alignment.value_or(GstVideoAlignment{});
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
        gst_buffer_pool_config_set_video_alignment(config, &alignment);
    }
    // A pool may amend the configuration, refuse it, and then take its own version.
    return gst_buffer_pool_set_config(pool, config) ||
           gst_buffer_pool_set_config(pool, gst_buffer_pool_get_config(pool));
}

bool is_active_for(GstBufferPool *pool, const GstCaps *caps)
{
    const Owned<GstStructure> config(gst_buffer_pool_get_config(pool));
    GstCaps *configured = nullptr;
    return gst_buffer_pool_is_active(pool) &&
           gst_buffer_pool_config_get_params(config.get(), &configured, nullptr, nullptr, nullptr) && configured &&
           gst_caps_is_equal(configured, caps);
}

bool has_forced_layout(const FrameLayout &layout, const FrameFormat &format, const Request &request)
{
    GstVideoInfo wanted = format.video.value();
    GstVideoAlignment alignment = request.alignment.value_or(GstVideoAlignment{});
    bool same = gst_video_info_align(&wanted, &alignment);
    for (int plane = 0; plane < format.picture.format.planes; plane++)
        same = same && layout.planes[plane] == PlaneLayout{wanted.offset[plane], wanted.stride[plane]};
    return same;
}

// Why a buffer of downstream's pool does not serve; empty if it does.
std::string fault_of(GstBuffer *buffer, const Allocation &allocation, const FrameFormat &format, const Request &request)
{
    const MemoryPolicy &policy = allocation.policy;
    GstMemory *memory = gst_buffer_n_memory(buffer) > 0 ? gst_buffer_peek_memory(buffer, 0) : nullptr;
    if (!memory)
        return "its buffers have no memory";
    if (format.dmabuf && !gst_is_dmabuf_memory(memory))
        return "the caps promise dma-bufs, and it has none";
    if (policy.output_memory == OutputMemory::Auto && !gst_is_dmabuf_memory(memory) &&
        !device_memory_of(memory, *allocation.device))
        return "its buffers are neither dma-bufs nor the plugin's own";
    if (policy.forces_layout() && !has_forced_layout(layout_of(buffer, format), format, request))
        return "its layout is not the one that stride-align and height-align ask for";
    return "";
}

// Leaves the pool active if it serves, and otherwise says why it does not.
std::string try_offered_pool(const Allocation &allocation, const FrameFormat &format, const Request &request)
{
    GstBufferPool *pool = request.offered.get();
    if (!pool)
        return "there is none";
    const bool was_active = gst_buffer_pool_is_active(pool);
    if (was_active ? !is_active_for(pool, request.caps)
                   : !configure(pool, request, std::max<guint>(request.size, format.layout.bytes)))
        return "it refuses the configuration";
    if (!gst_buffer_pool_set_active(pool, TRUE))
        return concat("it cannot be activated. ", pool_failure(pool));

    GstBuffer *acquired = nullptr;
    GstBufferPoolAcquireParams at_once = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
    const GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool, &acquired, &at_once);
    // A pool whose buffers are all in use has served someone, and whatever they are, they can be bound.
    std::string fault =
        flow == GST_FLOW_EOS || flow == GST_FLOW_FLUSHING ? "" : concat("it gives no buffer. ", pool_failure(pool));
    if (flow == GST_FLOW_OK)
        fault = fault_of(Owned<GstBuffer>(acquired).get(), allocation, format, request);
    if (!fault.empty() && !was_active)
        gst_buffer_pool_set_active(pool, FALSE);
    return fault;
}

// The heap, and what takes over from it when a contiguous one runs out, unless the user named it.
std::vector<MemorySource> heap_sources(const std::shared_ptr<const Heap> &heap, const MemoryPolicy &policy)
{
    std::vector<MemorySource> sources = {heap_source(heap)};
    if (heap->is_contiguous() && policy.heap.empty()) {
        try {
            sources.push_back(heap_source(Heap::dma_heap("system")));
        } catch (const Error &error) {
            GST_INFO("no heap to fall back to: %s", error.what());
        }
    }
    return sources;
}

// Empty if no heap opens, unless the user named one or dma-bufs are needed.
std::vector<MemorySource> preferred_heap_sources(const MemoryPolicy &policy, bool needed)
{
    try {
        return heap_sources(Heap::preferred(policy.heap), policy);
    } catch (const Error &error) {
        if (needed || !policy.heap.empty())
            throw;
        GST_INFO("no dma-buf pool: %s", error.what());
        return {};
    }
}

MemorySource plain_source(const Allocation &allocation)
{
    return allocation.policy.takes_opencl_path() ? opencl_source(allocation.device) : system_source();
}

std::vector<MemorySource> own_output_sources(const Allocation &allocation, const FrameFormat &format,
                                             const Request &request)
{
    const MemoryPolicy &policy = allocation.policy;
    switch (policy.output_memory) {
    case OutputMemory::DmaHeap:
        return heap_sources(Heap::dma_heap(policy.heap), policy);
    case OutputMemory::Udmabuf:
        return {heap_source(Heap::udmabuf())};
    case OutputMemory::DrmDumb:
        return {heap_source(Heap::drm_dumb())};
    case OutputMemory::OpenCl:
        if (format.dmabuf)
            throw Error(Error::Kind::Settings, "output-memory=opencl cannot give the dma-bufs that the output's caps "
                                               "promise. Use plain caps or another output-memory.");
        return {opencl_source(allocation.device)};
    default:
        break;
    }
    const bool forced_import = policy.import_mode == ImportMode::Khr || policy.import_mode == ImportMode::Arm;
    const bool asked = format.dmabuf || !policy.heap.empty();
    if (asked || (format.video && (request.video_meta || forced_import) &&
                  imports_dmabufs(policy.import_mode, *allocation.device))) {
        auto sources = preferred_heap_sources(policy, format.dmabuf);
        if (!sources.empty()) {
            if (!asked)
                sources.push_back(plain_source(allocation));
            return sources;
        }
    }
    return {plain_source(allocation)};
}

// All that an own pool is made from, so that a renegotiation which changes none of it keeps the pool and its imports.
std::string recipe_of(const Request &request, const MemorySource &source)
{
    const GstVideoAlignment alignment = request.alignment.value_or(GstVideoAlignment{});
    return concat(source.name, ", ", request.least, " to ", request.most != 0 ? concat(request.most) : "any number of",
                  " buffers, memory alignment ", request.params.align, "/", request.params.prefix, "/",
                  request.params.padding, ", padding ", alignment.padding_left, "/", alignment.padding_right, "/",
                  alignment.padding_top, "/", alignment.padding_bottom, ", stride masks ",
                  join(alignment.stride_align, "/"));
}

} // namespace

Owned<GstBufferPool> Allocation::choose_output_pool(GstQuery *answer, const FrameFormat &format,
                                                    GstBufferPool *current) const
{
    constexpr const char *recipe_key = "gst-opencl-recipe";
    if (policy.forces_layout() && !format.video)
        throw Error(
            Error::Kind::Settings,
            "stride-align and height-align cannot apply to a tensor, which is tightly packed. Leave them at 0.");
    Request request = read_request(answer, format, policy);
    if (current && !is_active_for(current, request.caps))
        gst_buffer_pool_set_active(current, FALSE);

    if (policy.output_memory == OutputMemory::Auto || policy.output_memory == OutputMemory::Downstream) {
        if (current && current != request.offered.get() && !g_object_get_data(G_OBJECT(current), recipe_key))
            gst_buffer_pool_set_active(current, FALSE);
        const std::string fault = try_offered_pool(*this, format, request);
        if (fault.empty()) {
            GST_INFO("output pool: downstream's %" GST_PTR_FORMAT, request.offered.get());
            return std::move(request.offered);
        }
        if (policy.output_memory == OutputMemory::Downstream)
            throw Error(Error::Kind::Settings, "output-memory=downstream needs downstream's pool, but ", fault,
                        ". Choose another output-memory.");
        GST_INFO("not using downstream's pool: %s", fault.c_str());
    }

    std::vector<MemorySource> sources = own_output_sources(*this, format, request);
    request.params.align |= importable_params().align;
    const std::string recipe = recipe_of(request, sources.front());
    GST_INFO("output pool: %s", recipe.c_str());
    if (current && gst_buffer_pool_is_active(current) &&
        g_strcmp0(static_cast<char *>(g_object_get_data(G_OBJECT(current), recipe_key)), recipe.c_str()) == 0)
        return Owned<GstBufferPool>(GST_BUFFER_POOL(gst_object_ref(current)));
    if (current)
        gst_buffer_pool_set_active(current, FALSE);

    Owned<GstBufferPool> pool = make_pool(std::move(sources), warn);
    g_object_set_data_full(G_OBJECT(pool.get()), recipe_key, g_strdup(recipe.c_str()), g_free);
    if (!configure(pool.get(), request, format.layout.bytes))
        throw Error(Error::Kind::Caps,
                    "The padded output frame is beyond the limit of 2 GiB. Ask for less padding or alignment.");
    if (!gst_buffer_pool_set_active(pool.get(), TRUE))
        throw Error(Error::Kind::Memory, "Cannot fill the output's pool. ", pool_failure(pool.get()));
    return pool;
}

void Allocation::propose_input_pool(GstQuery *query) const
{
    Request request = {.fills_it = false, .params = importable_params()};
    gboolean needs_pool = FALSE;
    gst_query_parse_allocation(query, &request.caps, &needs_pool);
    if (!request.caps || !gst_caps_is_fixed(request.caps))
        return;
    const FrameFormat format = parse_frame_format(request.caps);

    std::vector<MemorySource> sources;
    if (needs_pool && (format.dmabuf || !policy.heap.empty() || imports_dmabufs(policy.import_mode, *device)))
        sources = preferred_heap_sources(policy, false);
    // A forced import-mode is for upstream's frames too, and OpenCL memory would bypass it.
    if (needs_pool && !format.dmabuf) {
        if (policy.import_mode == ImportMode::Auto)
            sources.push_back(opencl_source(device));
        if (!sources.empty())
            sources.push_back(system_source());
    }
    Owned<GstBufferPool> pool;
    if (!sources.empty()) {
        GST_INFO("offering upstream a pool of %s", sources.front().name.c_str());
        pool = make_pool(std::move(sources), warn);
        configure(pool.get(), request, format.layout.bytes);
    }
    // Without an entry v4l2src copies frames when it runs low. One buffer is in use at a time.
    gst_query_add_allocation_pool(query, pool.get(), format.layout.bytes, 1, 0);
    gst_query_add_allocation_param(query, nullptr, &request.params);
}

bool Allocation::favours_dmabuf_caps() const
{
    if (policy.output_memory != OutputMemory::Auto)
        return policy.output_memory != OutputMemory::OpenCl;
    return imports_dmabufs(policy.import_mode, *device) && !preferred_heap_sources(policy, false).empty();
}

} // namespace gstcl
