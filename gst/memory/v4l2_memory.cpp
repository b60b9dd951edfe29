// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/v4l2_memory.hpp"

#include "support/owned.hpp"
#include "support/rounding.hpp"

#include <gst/allocators/allocators.h>

#include <algorithm>

namespace gstcl {
namespace {

// Its data is an Owned<GstMemory>, which is null if the export failed.
GQuark export_key()
{
    static const GQuark key = g_quark_from_static_string("gst-opencl-exported");
    return key;
}

Owned<GstMemory> *export_of(GstMemory *memory)
{
    return static_cast<Owned<GstMemory> *>(gst_mini_object_get_qdata(GST_MINI_OBJECT(memory), export_key()));
}

Owned<GstMemory> export_memory(GstMemory *memory, int device)
{
    GstMapInfo map;
    if (!gst_memory_map(memory, &map, GST_MAP_WRITE))
        return nullptr;
    Fd fd = export_v4l2_buffer(device, {map.data - memory->offset, memory->maxsize});
    gst_memory_unmap(memory, &map);
    const Owned<GstAllocator> allocator(gst_dmabuf_allocator_new());
    return Owned<GstMemory>(fd ? gst_dmabuf_allocator_alloc_with_flags(allocator.get(), fd.release(), memory->maxsize,
                                                                       GST_FD_MEMORY_FLAG_KEEP_MAPPED)
                               : nullptr);
}

} // namespace

std::optional<FixedLayout> layout_for_v4l2(const V4l2Format &device, const FrameFormat &format, unsigned height_align)
{
    const PixelFormat &pixels = format.picture.format;
    const Size size = format.picture.size;
    const int memories = static_cast<int>(device.memories.size());
    if (memories != 1 && memories != pixels.planes)
        return std::nullopt;
    const int rows = round_up(std::max(device.rows, size.height), std::max(static_cast<int>(height_align), 1));
    FixedLayout fixed = {.extra_rows = rows - size.height};
    if (memories == 1) {
        const FrameLayout joined = layout_with_stride(pixels, {size.width, rows}, device.memories[0].stride);
        fixed.planes = joined.planes;
        fixed.memory_sizes = {std::max<size_t>(joined.bytes, device.memories[0].bytes)};
    } else {
        size_t offset = 0;
        for (const auto &[stride, bytes] : device.memories) {
            const int plane = static_cast<int>(fixed.memory_sizes.size());
            fixed.planes[plane] = {offset, stride};
            offset += fixed.memory_sizes.emplace_back(
                std::max(bytes, static_cast<size_t>(stride) * plane_rows(pixels, plane, rows)));
        }
    }
    for (int plane = 0; plane < pixels.planes; plane++)
        if (fixed.planes[plane].stride < row_bytes(pixels, plane, size.width))
            return std::nullopt;
    return fixed;
}

bool is_importable_as(GstBuffer *buffer, const FrameLayout &layout, const FixedLayout &wanted)
{
    const size_t memories = wanted.memory_sizes.size();
    if (gst_buffer_n_memory(buffer) != memories || (memories == 1 && layout.planes != wanted.planes))
        return false;
    size_t offset = 0;
    for (size_t i = 0; i < memories; i++) {
        GstMemory *memory = gst_buffer_peek_memory(buffer, i);
        if (!gst_is_dmabuf_memory(memory) || memory->offset != 0 || memory->maxsize < wanted.memory_sizes[i] ||
            layout.planes[i] != PlaneLayout{offset, wanted.planes[i].stride})
            return false;
        offset += memory->size;
    }
    return true;
}

bool is_mapped_v4l2_memory(GstMemory *memory)
{
    return gst_memory_is_type(memory, "V4l2Memory");
}

void export_v4l2_memories(GstBuffer *buffer, int device)
{
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++)
        if (GstMemory *memory = gst_buffer_peek_memory(buffer, i); is_mapped_v4l2_memory(memory) && !export_of(memory))
            gst_mini_object_set_qdata(GST_MINI_OBJECT(memory), export_key(),
                                      new Owned<GstMemory>(export_memory(memory, device)),
                                      [](gpointer data) { delete static_cast<Owned<GstMemory> *>(data); });
}

GstMemory *exported_dmabuf_of(GstMemory *memory)
{
    const Owned<GstMemory> *exported = export_of(memory);
    return exported ? exported->get() : nullptr;
}

} // namespace gstcl
