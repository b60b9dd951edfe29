// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/allocation.hpp"

#include "memory/allocator.hpp"
#include "memory/modifiers.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

#include <gst/allocators/allocators.h>

#include <algorithm>

namespace gstcl {
namespace {

GstAllocationParams importable_params()
{
    return {.align = Importer::arm_alignment - 1, .padding = Importer::arm_alignment - 1};
}

bool is_active_for(GstBufferPool *pool, const GstCaps *caps)
{
    const Owned<GstStructure> config(gst_buffer_pool_get_config(pool));
    GstCaps *configured = nullptr;
    return gst_buffer_pool_is_active(pool) &&
           gst_buffer_pool_config_get_params(config.get(), &configured, nullptr, nullptr, nullptr) && configured &&
           gst_caps_is_equal(configured, caps);
}

bool has_forced_layout(const FrameLayout &layout, const FrameFormat &format, const PoolRequest &request)
{
    GstVideoInfo wanted = format.video.value();
    GstVideoAlignment alignment = request.alignment.value_or(GstVideoAlignment{});
    bool same = gst_video_info_align(&wanted, &alignment);
    for (int plane = 0; plane < format.picture.format.planes; plane++)
        same = same && layout.planes[plane] == PlaneLayout{wanted.offset[plane], wanted.stride[plane]};
    return same;
}

// What a buffer of downstream's pool showed.
struct Finding {
    // Why the pool does not serve; empty if it does.
    std::string fault;
    // Its memory is of a special kind, into which downstream will copy frames that come in any other.
    bool downstream_copies = false;
};

// A CPU device works on any memory that can be mapped.
bool writes_any_memory(const Allocation &allocation)
{
    return std::ranges::count(methods_for(allocation.policy.import_mode, *allocation.device, false),
                              ImportMethod::Host) != 0 &&
           allocation.device->trials().verdict(ImportMethod::Host).state == Verdict::State::Works;
}

Finding inspect(GstBuffer *buffer, const Allocation &allocation, const FrameFormat &format, const PoolRequest &request)
{
    const MemoryPolicy &policy = allocation.policy;
    GstMemory *memory = gst_buffer_n_memory(buffer) > 0 ? gst_buffer_peek_memory(buffer, 0) : nullptr;
    if (!memory)
        return {"its buffers have no memory"};
    if (format.dmabuf && !gst_is_dmabuf_memory(memory))
        return {"the caps promise dma-bufs, and it has none"};
    try {
        if (hidden_modifier_of(buffer) != 0)
            plane_spans(format, layout_of(buffer, format), modifier_of(buffer, format));
    } catch (const Error &error) {
        return {concat("its buffers' layout cannot be written (", error.what(), ")")};
    }
    if (policy.output_memory == OutputMemory::Auto && !gst_is_dmabuf_memory(memory) &&
        !device_memory_of(memory, *allocation.device) && !is_mapped_v4l2_memory(memory) &&
        !(policy.heap.empty() && writes_any_memory(allocation)))
        return {"its buffers are neither dma-bufs nor the plugin's own",
                !gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM)};
    if (policy.forces_layout() && !has_forced_layout(layout_of(buffer, format), format, request))
        return {"its layout is not the one that stride-align and height-align ask for"};
    return {};
}

// Leaves the pool active if it serves.
Finding try_offered_pool(const Allocation &allocation, const FrameFormat &format, const PoolRequest &request)
{
    GstBufferPool *pool = request.offered.get();
    if (!pool)
        return {"there is none"};
    const bool was_active = gst_buffer_pool_is_active(pool);
    if (was_active ? !is_active_for(pool, request.caps)
                   : !configure_pool(pool, request, std::max<guint>(request.size, format.layout.bytes)))
        return {"it refuses the configuration"};
    if (!gst_buffer_pool_set_active(pool, TRUE))
        return {concat("it cannot be activated. ", pool_failure(pool))};

    GstBuffer *acquired = nullptr;
    GstBufferPoolAcquireParams at_once = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
    const GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool, &acquired, &at_once);
    // If all of the pool's buffers are in use, none can be inspected. The pool is accepted, since it evidently works
    // and any kind of buffer can be bound.
    Finding finding;
    if (flow == GST_FLOW_OK)
        finding = inspect(Owned<GstBuffer>(acquired).get(), allocation, format, request);
    else if (flow != GST_FLOW_EOS && flow != GST_FLOW_FLUSHING)
        finding.fault = concat("it gives no buffer. ", pool_failure(pool));
    if (!finding.fault.empty() && !was_active)
        gst_buffer_pool_set_active(pool, FALSE);
    return finding;
}

// Null if no heap opens, unless the user named one or dma-bufs are needed.
std::shared_ptr<const Heap> preferred_heap(const Allocation &allocation, bool needed)
{
    try {
        return Heap::preferred(allocation.policy.heap);
    } catch (const Error &error) {
        if (needed || !allocation.policy.heap.empty())
            throw;
        GST_INFO_OBJECT(allocation.pad, "no dma-buf pool: %s", error.what());
        return nullptr;
    }
}

// Some encoders assume that every dma-buf is contiguous. So this warns if the board has a contiguous heap and scattered
// memory is used instead.
MemorySource output_heap_source(const Allocation &allocation, const std::shared_ptr<const Heap> &heap)
{
    if (allocation.policy.heap.empty() && !heap->is_scarce())
        if (const auto contiguous = Heap::contiguous_paths(); !contiguous.empty())
            allocation.warn(concat("Using the scattered memory of ", heap->path(), ", because the contiguous heap ",
                                   contiguous.front(),
                                   " does not open. A device without an IOMMU cannot read it. Give this user access to "
                                   "that heap, or set heap=system to confirm the choice."));
    return heap_source(heap);
}

MemorySource plain_source(const Allocation &allocation)
{
    return allocation.policy.takes_opencl_path() ? opencl_source(allocation.device) : allocator_source(nullptr);
}

std::vector<MemorySource> own_output_sources(const Allocation &allocation, const FrameFormat &format,
                                             const PoolRequest &request)
{
    const MemoryPolicy &policy = allocation.policy;
    switch (policy.output_memory) {
    case OutputMemory::DmaHeap:
        return {output_heap_source(allocation, Heap::dma_heap(policy.heap))};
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
    const bool needed = format.dmabuf || request.importer;
    const bool asked = needed || !policy.heap.empty();
    if (asked || (format.video && (request.video_meta || forced_import) &&
                  imports_dmabufs(policy.import_mode, *allocation.device))) {
        if (const auto heap = preferred_heap(allocation, needed)) {
            std::vector<MemorySource> sources = {output_heap_source(allocation, heap)};
            // The fallback is never another heap. It is memory that is not a dma-buf, which no consumer can mistake for
            // contiguous.
            if (!asked)
                sources.push_back(plain_source(allocation));
            return sources;
        }
    }
    return {plain_source(allocation)};
}

// A sink that hands a dma-buf to a GPU states no alignment, but the GPU's driver refuses rows that lack one. 256 bytes
// satisfy Mali's and AMD's.
void align_for_gpus(PoolRequest &request, const MemoryPolicy &policy)
{
    constexpr guint mask = 255;
    if (request.video_meta && !request.alignment && !request.importer && policy.stride_align == 0 &&
        !policy.forces_layout())
        request.alignment = GstVideoAlignment{.stride_align = {mask, mask, mask, mask}};
}

// The stats count only the element's own copies, so one that the output's memory forces on a neighbour gets a warning.
void warn_of_copies_downstream(const Allocation &allocation, const PoolRequest &request, const Finding &finding)
{
    bool named = false;
    for (const V4l2Consumer &consumer : request.v4l2_consumers) {
        // A pool of ordinary memory is that of an element in between, which makes new frames.
        if (consumer.imports ||
            (request.offered && !g_str_has_prefix(G_OBJECT_TYPE_NAME(request.offered.get()), "GstV4l2")))
            continue;
        named = true;
        allocation.warn_once(concat(consumer.name,
                                    " copies each frame, because the frames are not made in its own pool. Set its ",
                                    consumer.mode_property, "=dmabuf-import."));
    }
    if (named || !finding.downstream_copies || !may_import_dmabufs(allocation.policy.import_mode, *allocation.device))
        return;
    try {
        Heap::preferred(allocation.policy.heap);
    } catch (const Error &error) {
        allocation.warn_once(
            concat("Downstream copies each frame into memory of its own, because there are no dma-bufs to give it. ",
                   error.what()));
    }
}

// Only a device without an IOMMU needs contiguous memory, of which a board has little. The CPU and the GPU need none.
std::shared_ptr<const Heap> heap_for_producer(const Allocation &allocation, const FrameFormat &format)
{
    if (format.dmabuf || !allocation.policy.heap.empty() || !allocation.pad ||
        may_be_filled_by_a_device(allocation.pad))
        return preferred_heap(allocation, false);
    try {
        return Heap::scattered();
    } catch (const Error &error) {
        GST_INFO_OBJECT(allocation.pad, "no dma-buf pool: %s", error.what());
        return nullptr;
    }
}

} // namespace

Owned<GstBufferPool> Allocation::choose_output_pool(PoolRequest request, const FrameFormat &format,
                                                    GstBufferPool *current) const
{
    constexpr const char *description_key = "gst-opencl-description";
    if (policy.forces_layout() && !format.video)
        throw Error(
            Error::Kind::Settings,
            "stride-align and height-align cannot apply to a tensor, which is tightly packed. Leave them at 0.");
    if (policy.forces_layout() && format.modifier != 0)
        throw Error(Error::Kind::Settings, "stride-align and height-align cannot apply to the DRM modifier ",
                    describe_modifier(format.modifier), ". Leave them at 0, or use plain caps.");
    if (current && !is_active_for(current, request.caps))
        gst_buffer_pool_set_active(current, FALSE);

    Finding finding;
    if (policy.output_memory == OutputMemory::Auto || policy.output_memory == OutputMemory::Downstream) {
        if (current && current != request.offered.get() && !g_object_get_data(G_OBJECT(current), description_key))
            gst_buffer_pool_set_active(current, FALSE);
        finding = try_offered_pool(*this, format, request);
        if (finding.fault.empty()) {
            GST_INFO_OBJECT(pad, "output pool: downstream's %" GST_PTR_FORMAT, request.offered.get());
            return std::move(request.offered);
        }
        if (policy.output_memory == OutputMemory::Downstream)
            throw Error(Error::Kind::Settings, "output-memory=downstream needs downstream's pool, but ", finding.fault,
                        ". Choose another output-memory.");
        GST_INFO_OBJECT(pad, "not using downstream's pool: %s", finding.fault.c_str());
    }

    std::vector<MemorySource> sources = own_output_sources(*this, format, request);
    warn_of_copies_downstream(*this, request, finding);
    if (sources.front().gives_dmabufs)
        align_for_gpus(request, policy);
    request.params.align |= importable_params().align;
    // A renegotiation that changes nothing in this description keeps the pool, and with it the imports.
    const std::string description = concat(sources.front().name, ", ", to_string(request));
    GST_INFO_OBJECT(pad, "output pool: %s", description.c_str());
    if (current && gst_buffer_pool_is_active(current) &&
        g_strcmp0(static_cast<char *>(g_object_get_data(G_OBJECT(current), description_key)), description.c_str()) == 0)
        return Owned<GstBufferPool>(GST_BUFFER_POOL(gst_object_ref(current)));
    if (current)
        gst_buffer_pool_set_active(current, FALSE);

    Owned<GstBufferPool> pool = make_output_pool(std::move(sources), warn, request.importer);
    g_object_set_data_full(G_OBJECT(pool.get()), description_key, g_strdup(description.c_str()), g_free);
    if (!configure_pool(pool.get(), request, format.layout.bytes))
        throw Error(Error::Kind::Caps,
                    "The padded output frame is beyond the limit of 2 GiB. Ask for less padding or alignment.");
    if (!gst_buffer_pool_set_active(pool.get(), TRUE))
        throw Error(Error::Kind::Memory, "Cannot fill the output's pool. ", pool_failure(pool.get()));
    return pool;
}

void Allocation::propose_input_pool(GstQuery *query, guint buffers_in_use) const
{
    PoolRequest request = {.fills_it = false, .params = importable_params()};
    gboolean needs_pool = FALSE;
    gst_query_parse_allocation(query, &request.caps, &needs_pool);
    if (!request.caps || !gst_caps_is_fixed(request.caps))
        return;
    const FrameFormat format = parse_frame_format(request.caps);

    std::vector<MemorySource> sources;
    if (needs_pool && (format.dmabuf || !policy.heap.empty() || imports_dmabufs(policy.import_mode, *device)))
        if (const auto heap = heap_for_producer(*this, format))
            sources.push_back(heap_source(heap));
    // A forced import-mode is for upstream's frames too, and OpenCL memory would bypass it.
    if (needs_pool && !format.dmabuf) {
        if (policy.import_mode == ImportMode::Auto)
            sources.push_back(opencl_source(device));
        if (!sources.empty())
            sources.push_back(allocator_source(nullptr));
    }
    Owned<GstBufferPool> pool;
    if (!sources.empty()) {
        GST_INFO_OBJECT(pad, "offering upstream a pool of %s", sources.front().name.c_str());
        pool = make_offered_pool(std::move(sources), warn);
        configure_pool(pool.get(), request, format.layout.bytes);
    }
    // The entry is added even without a pool, because otherwise v4l2src copies frames when it runs low on buffers.
    gst_query_add_allocation_pool(query, pool.get(), format.layout.bytes, buffers_in_use, 0);
    gst_query_add_allocation_param(query, nullptr, &request.params);
}

bool Allocation::favours_dmabuf_caps(bool has_surfaces) const
{
    if (policy.output_memory != OutputMemory::Auto)
        return policy.output_memory != OutputMemory::OpenCl;
    if (has_surfaces && may_import_dmabufs(policy.import_mode, *device))
        return true;
    return imports_dmabufs(policy.import_mode, *device) && preferred_heap(*this, false);
}

} // namespace gstcl
