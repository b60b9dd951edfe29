// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/planes.hpp"

namespace gstcl {

// Lets the texture unit read a plane where it lies, through cl_khr_image2d_from_buffer.
class ImageViews {
public:
    struct Texels {
        // 1, 2 or 4 channels of 8 or 16 bits.
        int channels = 1;
        int channel_bits = 8;
        int width = 0;
        int height = 0;

        bool operator==(const Texels &) const = default;
    };

    ImageViews(const cl::Context &context, const cl::Device &device);

    // Why the driver has no such view, or null if it has. `buffer_bytes` counts only if the plane has no buffer yet.
    const char *refusal(const DevicePlane &plane, size_t buffer_bytes, const Texels &texels) const;
    static cl::Image2D create(const cl::Context &context, const DevicePlane &plane, const Texels &texels);

private:
    std::vector<cl::ImageFormat> formats_;
    // In texels.
    size_t pitch_alignment_ = 1;
    size_t base_alignment_ = 1;
    std::array<size_t, 2> largest_ = {};
    // In bytes.
    size_t sub_buffer_alignment_ = 1;
};

} // namespace gstcl
