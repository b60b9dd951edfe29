// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/pixel_format.hpp"

namespace gstcl {

struct Macro {
    // With its parameters, if it has any.
    std::string name;
    std::string text;
};

// How the kernels learn where a format's samples lie. In the names, c is a component and p a plane.
std::vector<Macro> format_macros(const PixelFormat &format);

} // namespace gstcl
