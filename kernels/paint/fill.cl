// SPDX-License-Identifier: LGPL-2.1-or-later
// Fills a rectangle, or its outline. A chroma sample is filled if any of its pixels is.

#include "common.cl"
#include "formats.cl"
#include "paint/canvas.cl"

// The left, top, right and bottom, all inclusive.
PARAMETER(int4, corners)
// The outline's width, or 0.
PARAMETER(int, thickness)
// Squares of 8 pixels take these in turn.
PARAMETER(float4, colour)
PARAMETER(float4, other_colour)

// The third dimension counts the sides of an outline: top, bottom, left and right.
FUNCTION int4 side_of_outline(int side, PARAMETERS)
{
    const int4 inner = corners + (int4)(thickness, thickness, -thickness, -thickness);
    return (int4)(side == 3 ? inner.z + 1 : corners.x,
                  side == 0   ? corners.y
                  : side == 1 ? inner.w + 1
                              : inner.y,
                  side == 2 ? inner.x - 1 : corners.z,
                  side == 0   ? inner.y - 1
                  : side == 1 ? corners.w
                              : inner.w);
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int side = (int)get_global_id(2);
    const int4 area = thickness == 0 ? corners : side_of_outline(side, ARGUMENTS);
    const int2 item = (int2)((int)get_global_id(0), (int)get_global_id(1));
    // The first dimension runs along each side.
    const int2 cell = (area.xy >> CELL_SHIFTS) + (side < 2 ? item : item.yx);
    if (cell.x > area.z >> DST_X_SHIFT || cell.y > area.w >> DST_Y_SHIFT)
        return;
    const int2 first = cell << CELL_SHIFTS;
    const float4 pixel = ((first.x ^ first.y) & 8) == 0 ? colour : other_colour;
    for (int k = 0; k < CELL_PIXELS; k++) {
        const int2 at = PIXEL_OF(cell, k);
        if (IS_WITHIN(at, area))
            paint_pixel(pixel, FULL_GRID, at, ARGUMENTS);
    }
    if (DST_CHROMA)
        paint_pixel(pixel, CHROMA, cell, ARGUMENTS);
}
