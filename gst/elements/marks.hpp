// SPDX-License-Identifier: LGPL-2.1-or-later
// What the converters and cltensor paint onto a frame once it has been drawn.
#pragma once

#include "elements/negotiated.hpp"
#include "nodes/paint/canvas.hpp"

namespace gstcl {

void paint_masks(Planner &planner, const Canvas &canvas, const Negotiated &negotiated, const Drawing &drawing);
void outline_regions(Planner &planner, const Canvas &canvas, const Negotiated &negotiated, const Drawing &drawing,
                     GstBuffer *input);

} // namespace gstcl
