// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/device.hpp"

namespace gstcl {

// A buffer on the device that is replaced when it is too small.
// NOLINTNEXTLINE(bugprone-exception-escape): opencl.hpp throws only if it is to release a broken handle.
class GrowingBuffer {
public:
    // Returns whether it was replaced, which loses its contents.
    bool reserve(const Device &device, size_t bytes)
    {
        if (bytes <= size_)
            return false;
        // The old one goes first, since there may be no room for both.
        size_ = 0;
        buffer_ = cl::Buffer();
        buffer_ = device.create_buffer(bytes);
        size_ = bytes;
        return true;
    }

    const cl::Buffer &buffer() const { return buffer_; }
    cl_mem handle() const { return buffer_(); }

private:
    cl::Buffer buffer_;
    size_t size_ = 0;
};

} // namespace gstcl
