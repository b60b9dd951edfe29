// SPDX-License-Identifier: LGPL-2.1-or-later
// Questions to an open V4L2 device that consumes frames: an encoder, a converter or a video output.
#pragma once

#include "dmabuf/fd.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace gstcl {

// How the device reads a frame in its present format.
struct V4l2Format {
    struct Memory {
        int stride = 0;
        size_t bytes = 0;
    };

    // The rows of the first plane, with those that the driver adds as padding. 0 if the format contradicts
    // itself.
    int rows = 0;
    // One for NV12, and two for NV12M. Empty if the fd is no V4L2 device that consumes frames.
    std::vector<Memory> memories;
};

V4l2Format v4l2_format_of(int device);

// Exports as a dma-buf that one of the device's own buffers which the process has mapped at `mapped`. The result is
// closed if there is none. Nothing else may use the buffer meanwhile, since its first bytes are changed and put back.
Fd export_v4l2_buffer(int device, std::span<uint8_t> mapped);

} // namespace gstcl
