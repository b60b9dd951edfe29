// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/fields/deinterlacing.hpp"

#include <algorithm>

namespace gstcl {

SampleRow sample_row_of(const PixelFormat &format, int plane)
{
    const Component &coarsest = format.coarsest_in(plane);
    const int bits = coarsest.depth == 8 ? 8 : 16;
    SampleRow row = {bits / 8, coarsest.depth, coarsest.bits[0] % bits, coarsest.group_bits / bits};
    for (const Component &component : format.components)
        if (component.plane == plane && component.group_bits != coarsest.group_bits)
            row.dense_lane = component.bits[0] / bits;
    return row;
}

bool needs_unpacking(const PixelFormat &format)
{
    const auto fills_its_samples = [&format](const Component &component) {
        const SampleRow row = sample_row_of(format, component.plane);
        const int bits = 8 * row.bytes;
        // In RGB15 three components of one depth share a word, each with another shift.
        return component.depth == row.depth && component.bits[0] % bits == row.shift && row.shift + row.depth <= bits &&
               component.group_bits % bits == 0 && row.step <= 4;
    };
    return !format.is_regular() || format.swap_mask != 0 || !std::ranges::all_of(format.components, fills_its_samples);
}

PixelFormat deinterlaced_format(const PixelFormat &format)
{
    return needs_unpacking(format) ? planar_form(format) : format;
}

Rect reach_of_deinterlacing(const Rect &rect, const Picture &picture)
{
    if (rect.empty())
        return rect;
    const Rect cells = in_whole_cells(rect, picture, true);
    const int across = yadif_reach_across << picture.format.x_shift();
    const int down = yadif_reach_down << picture.format.y_shift();
    return intersect({cells.x - across, cells.y - down, cells.width + 2 * across, cells.height + 2 * down},
                     whole(picture.size));
}

} // namespace gstcl
