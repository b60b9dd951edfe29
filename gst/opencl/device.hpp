// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/planes.hpp"
#include "opencl/trials.hpp"

namespace gstcl {

// An open device: the context, kernels and knowledge that all elements on it share. The last owner releases it.
class Device {
public:
    struct Opened {
        std::shared_ptr<Device> device;
        // Set if a driver failed and a better device may have been missed, or if this one will fail to compile.
        std::string warning;
    };

    // `selector` is a value of the property cl-device.
    static Opened open(const std::string &selector);
    // Wraps a context that the application has made. Throws unless the device belongs to it and can run the kernels.
    static std::shared_ptr<Device> adopt(cl_context context, cl_device_id id);

    Device(cl::Context context, cl::Device handle, DeviceDescription description);

    const cl::Device &handle() const { return handle_; }
    const cl::Context &context() const { return context_; }
    const DeviceDescription &description() const { return description_; }
    bool is_cpu() const { return description_.kind == DeviceKind::Cpu; }
    KernelCache &kernels() { return kernels_; }
    Importer &importer() { return importer_; }
    Trials &trials() { return trials_; }

    cl::Buffer create_buffer(size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE, void *host = nullptr) const
    {
        return gstcl::create_buffer(context_, handle_, size, flags, host);
    }

private:
    cl::Device handle_;
    DeviceDescription description_;
    cl::Context context_;
    KernelCache kernels_;
    Importer importer_;
    Trials trials_;
};

} // namespace gstcl
