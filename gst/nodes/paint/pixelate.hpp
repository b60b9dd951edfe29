// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/paint/canvas.hpp"
#include "nodes/paint/masks.hpp"

namespace gstcl {

void add_pixelation(Planner &planner, const Canvas &canvas, const std::vector<Cover> &covers);

} // namespace gstcl
