// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/marks.hpp"

#include "metas/detections.hpp"
#include "metas/movement.hpp"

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

void paint_masks(Painter &painter, const Negotiated &negotiated, const Drawing &drawing)
{
    const Options &options = negotiated.job.options;
    for (const Cover &cover : drawing.covers) {
        if (negotiated.job.mask_style == MaskStyle::Pixelate)
            painter.pixelate(cover);
        else
            painter.fill({cover.rect, paint_colour(options.border_argb, negotiated.output.picture, options.tensor)},
                         cover.slot);
    }
}

void outline_regions(Painter &painter, const Negotiated &negotiated, const Drawing &drawing, GstBuffer *input)
{
    const Picture &output = negotiated.output.picture;
    const Colour colour = paint_colour(outline_argb, output, negotiated.job.options.tensor);
    for (const Detection &detection : negotiated.job.regions.choose(input))
        for (size_t slot = 0; slot < drawing.placements.size(); slot++)
            painter.fill(
                {moved_box(detection.box, drawing.placements[slot]), colour, {}, outline_thickness(output.size)},
                static_cast<int>(slot));
}

} // namespace gstcl
