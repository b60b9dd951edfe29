// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/device.hpp"

namespace gstcl {

// The plugin's own memory, which the CPU and a device use in turn. It keeps the device open. Any thread may call.
class DeviceMemory {
public:
    // Picks the kind that costs the device least. `transfers` serves the CPU's side.
    static std::unique_ptr<DeviceMemory> create(const std::shared_ptr<Device> &device,
                                                const cl::CommandQueue &transfers, size_t size);

    DeviceMemory(const DeviceMemory &) = delete;
    DeviceMemory &operator=(const DeviceMemory &) = delete;
    virtual ~DeviceMemory() = default;

    const Device &device() const { return *device_; }

    virtual uint8_t *map(Access access) = 0;
    virtual void unmap() = 0;
    // The buffer, current for commands that follow in `queue`. Null while the CPU's mapping forbids its use.
    virtual cl_mem for_device(const cl::CommandQueue &queue, Access access) = 0;

protected:
    explicit DeviceMemory(std::shared_ptr<Device> device) : device_(std::move(device)) {}

private:
    std::shared_ptr<Device> device_;
};

// Host memory that a discrete GPU reaches at the full speed of its bus.
class PinnedMemory {
public:
    PinnedMemory(const Device &device, cl::CommandQueue queue, size_t size);
    PinnedMemory(const PinnedMemory &) = delete;
    PinnedMemory &operator=(const PinnedMemory &) = delete;
    ~PinnedMemory();

    uint8_t *data() const { return data_; }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    uint8_t *data_;
};

} // namespace gstcl
