// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/device_memory.hpp"
#include "support/owned.hpp"

namespace gstcl {

// GstMemory on a DeviceMemory: the `opencl` path. Its allocator keeps the device open.
class OpenClAllocator {
public:
    explicit OpenClAllocator(const std::shared_ptr<Device> &device);

    // Unlike gst_allocator_alloc(), it throws the cause of a failure.
    Owned<GstMemory> allocate(size_t size, const GstAllocationParams &params) const;

private:
    Owned<GstAllocator> allocator_;
};

// Null unless the memory is the plugin's own, on this device. The memory's offset counts from its start.
DeviceMemory *device_memory_of(GstMemory *memory, const Device &device);

} // namespace gstcl
