// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/marks.hpp"

#include "metas/detections.hpp"
#include "metas/movement.hpp"
#include "nodes/paint/fill.hpp"
#include "nodes/paint/pixelate.hpp"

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

void paint_masks(Planner &planner, const Canvas &canvas, const Negotiated &negotiated, const Drawing &drawing)
{
    const Options &options = negotiated.job.options;
    if (negotiated.job.mask_style == MaskStyle::Pixelate)
        return add_pixelation(planner, canvas, drawing.covers);
    for (const Cover &cover : drawing.covers)
        add_fill(planner, canvas.slot(cover.slot),
                 {cover.rect, paint_colour(options.border_argb, negotiated.output.picture, options.tensor)});
}

void outline_regions(Planner &planner, const Canvas &canvas, const Negotiated &negotiated, const Drawing &drawing,
                     GstBuffer *input)
{
    const Picture &output = negotiated.output.picture;
    const Colour colour = paint_colour(outline_argb, output, negotiated.job.options.tensor);
    for (const Detection &detection : negotiated.job.regions.choose(input))
        for (size_t slot = 0; slot < drawing.placements.size(); slot++)
            add_fill(planner, canvas.slot(static_cast<int>(slot)),
                     {moved_box(detection.box, drawing.placements[slot]), colour, {}, outline_thickness(output.size)});
}

} // namespace gstcl
