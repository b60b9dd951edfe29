// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "dmabuf/heap.hpp"
#include "opencl/device.hpp"
#include "support/owned.hpp"

#include <functional>

namespace gstcl {

// Where a pool's memory comes from. `allocate` throws if there is none.
struct MemorySource {
    std::string name;
    std::function<Owned<GstMemory>(size_t, const GstAllocationParams &)> allocate;
    bool gives_dmabufs = false;
    // The memory comes from a small reserved area that other devices need too, so a pool should take no more than it
    // must.
    bool scarce = false;
};

// Fills the memory with zeros, so that a frame's padding holds nothing that was there before. The sources below give
// memory that is cleared already.
void clear_memory(GstMemory *memory);

MemorySource heap_source(const std::shared_ptr<const Heap> &heap);
MemorySource opencl_source(const std::shared_ptr<Device> &device);
// Null stands for GStreamer's default allocator.
MemorySource allocator_source(GstAllocator *allocator);

} // namespace gstcl
