// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/paint/canvas.hpp"

namespace gstcl {

struct Fill {
    Rect rect;
    Colour colour = {};
    // If set, the rectangle becomes a checkerboard of the two colours.
    std::optional<Colour> other_colour;
    // The width of an outline, which lies inside the rectangle. With 0 the whole rectangle is filled.
    int thickness = 0;
};

void add_fill(Planner &planner, const Canvas &canvas, const Fill &fill);

} // namespace gstcl
