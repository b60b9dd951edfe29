// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/launches.hpp"
#include "opencl/image_views.hpp"

namespace gstcl {

// Why the texture unit cannot read these planes of the picture, or null if it can.
const char *why_no_views(const ImageViews &views, const Picture &source, const DevicePlanes &planes);

// NOLINTNEXTLINE(bugprone-exception-escape): opencl.hpp throws only if it is to release a broken handle.
struct SourceViews {
    // Components that share their plane and their grid share an image.
    std::array<cl::Image2D, 4> images;

    ComponentViews handles() const { return {images[0](), images[1](), images[2](), images[3]()}; }
};

SourceViews view_source(const ImageViews &views, const Picture &source, const DevicePlanes &planes);

} // namespace gstcl
