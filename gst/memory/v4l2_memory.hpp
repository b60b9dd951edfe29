// SPDX-License-Identifier: LGPL-2.1-or-later
// Frames for a V4L2 device: the layout in which it imports them, and its own buffers as dma-bufs.
#pragma once

#include "dmabuf/v4l2.hpp"
#include "memory/frame_format.hpp"

namespace gstcl {

// A layout that the consumer dictates.
struct FixedLayout {
    std::array<PlaneLayout, max_planes> planes = {};
    // One for the whole frame, or one for each plane.
    std::vector<size_t> memory_sizes;
    // The rows of padding below the picture.
    int extra_rows = 0;

    bool operator==(const FixedLayout &) const = default;
};

// Where the device expects the planes. Its rows are rounded up to `height_align`, for a driver that pads more than it
// says. Nothing if the device's format cannot hold such a frame.
std::optional<FixedLayout> layout_for_v4l2(const V4l2Format &device, const FrameFormat &format, unsigned height_align);

// Whether a device that wants the `wanted` layout would read this buffer correctly.
bool is_importable_as(GstBuffer *buffer, const FrameLayout &layout, const FixedLayout &wanted);

// Whether this is the memory that a V4L2 element's pool has in its default mode, which is mapped and not exported.
bool is_mapped_v4l2_memory(GstMemory *memory);
// Exports each such memory of the buffer from the device, unless that has been tried before.
void export_v4l2_memories(GstBuffer *buffer, int device);
// The dma-buf that was exported for the memory, which covers its whole allocation. Null if there is none.
GstMemory *exported_dmabuf_of(GstMemory *memory);

} // namespace gstcl
