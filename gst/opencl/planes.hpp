// SPDX-License-Identifier: LGPL-2.1-or-later
// How a frame on the device is described to whatever launches kernels on it.
#pragma once

#include "opencl/api.hpp"

#include <array>
#include <cstdint>

namespace gstcl {

// A plane as a kernel argument. Whoever fills this in keeps the buffer alive.
struct DevicePlane {
    cl_mem buffer = nullptr;
    int offset = 0;
    int stride = 0;
};

using DevicePlanes = std::array<DevicePlane, 4>;

// Identifies an input buffer that is held for several output frames, as when deinterlacing. With this, the buffer is
// uploaded or unpacked only for the first of those frames.
struct HeldAs {
    // A small number that selects the device memory for this buffer. Buffers that are held at the same time have
    // different indices.
    size_t index = 0;
    // A number that no other buffer ever gets, or 0 for a buffer that is not held.
    uint64_t serial = 0;
};

} // namespace gstcl
