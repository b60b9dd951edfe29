// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/outlines.hpp"

#include "metas/detections.hpp"
#include "metas/movement.hpp"
#include "nodes/paint/fill.hpp"

#include <algorithm>

namespace gstcl {
namespace {

constexpr uint32_t outline_argb = 0xff00ff00;

// Two pixels up to 720 rows, and so as easy to see at any larger size.
int outline_thickness(Size frame)
{
    return std::max(2, std::min(frame.width, frame.height) / 360);
}

} // namespace

void outline_regions(Planner &planner, const Canvas &canvas, const Negotiated &negotiated, const Drawing &drawing,
                     GstBuffer *input)
{
    const Picture &output = negotiated.output.picture;
    const Colour colour = paint_colour(outline_argb, output, negotiated.job.options.tensor);
    for (const Detection &detection : negotiated.job.regions.choose(input))
        for (size_t slot = 0; slot < drawing.scene->placements.size(); slot++)
            add_fill(planner, canvas.slot(static_cast<int>(slot)),
                     {moved_box(detection.box, drawing.scene->placements[slot]),
                      colour,
                      {},
                      outline_thickness(output.size)});
}

} // namespace gstcl
