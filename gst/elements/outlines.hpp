// SPDX-License-Identifier: LGPL-2.1-or-later
// The outlines of draw-regions.
#pragma once

#include "elements/negotiated.hpp"
#include "nodes/paint/canvas.hpp"

namespace gstcl {

void outline_regions(Planner &planner, const Canvas &canvas, const Negotiated &negotiated, const Drawing &drawing,
                     GstBuffer *input);

} // namespace gstcl
