// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes warped samples.

#include "common.cl"
#include "convert/pass.cl"
#include "convert/sample/codes_at.cl"
#include "convert/write/codes.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"
#include "warp/filter.cl"
#include "warp/places.cl"

// The centre of the output's first pixel, counted from the output's centre.
PARAMETER(float2, first_pixel)

// `chroma` is 1 for the output's chroma grid, in which x and y are then counted. A row of chroma fills only half the
// lanes, so the high half has the next row.
FUNCTION Pixels pixels_at(const int chroma, int x, int y, PARAMETERS)
{
    const int inputs = chroma ? CHROMA_INPUTS : FULL_INPUTS;
    const int row_count = chroma && LANES > 1 ? 2 : 1;
    const int column_count = LANES / row_count;
    const int left = IN_SLOT(picture).x >> chroma * DST_X_SHIFT;
    const int top = IN_SLOT(picture).y >> chroma * DST_Y_SHIFT;
    const int right = IN_SLOT(picture).z >> chroma * DST_X_SHIFT;
    const int bottom = IN_SLOT(picture).w >> chroma * DST_Y_SHIFT;
    const Pixels outside = FOUR(Pixels, ALL(border.x), ALL(border.y), ALL(border.z), ALL(border.w));
    if (x + column_count <= left || y + row_count <= top || x > right || y > bottom || right < left)
        return outside;

    const floatN columns = (float)x + TO_FLOATS(LANE_NUMBERS % column_count);
    const floatN rows = row_count == 1 ? ALL((float)y) : (float)y + TO_FLOATS(LANE_NUMBERS / column_count);
    floatN across = columns;
    floatN down = rows;
    if (chroma) {
        // A chroma sample may hang over the picture's edge.
        across = between(across * (float)(1 << DST_X_SHIFT) + chroma_sites.x, (float)IN_SLOT(picture).x,
                         (float)IN_SLOT(picture).z);
        down = between(down * (float)(1 << DST_Y_SHIFT) + chroma_sites.y, (float)IN_SLOT(picture).y,
                       (float)IN_SLOT(picture).w);
    }
    across += first_pixel.x;
    down += first_pixel.y;
    const Places places = places_at(chroma, across, down, ARGUMENTS);
    floatN overhang = overhang_of(places, ARGUMENTS);
    if (x < left || y < top || x + column_count > right + 1 || y + row_count > bottom + 1)
        overhang = (columns >= (float)left) & (rows >= (float)top) & (columns <= (float)right) & (rows <= (float)bottom)
                       ? overhang
                       : ALL(1.0f);

    const Pixels strides = strides_at(chroma, places, across, down, ARGUMENTS);
    Pixels found = FOUR(Pixels, ALL(0.0f), ALL(0.0f), ALL(0.0f), ALL(0.0f));
    if (inputs & ~SAMPLED_CHROMA)
        found = filtered_at(inputs & ~SAMPLED_CHROMA, 0, places, strides, ARGUMENTS);
    if (SAMPLED_CHROMA != 0 && (inputs & SAMPLED_CHROMA)) {
        const Pixels colour = filtered_at(inputs & SAMPLED_CHROMA, 1, places, strides, ARGUMENTS);
        found.c1 = colour.c1;
        found.c2 = colour.c2;
    }
    found = OPERATE(found);
    const intN drawn = has_source(overhang, ARGUMENTS);
    return FOUR(Pixels, drawn ? found.c0 : outside.c0, drawn ? found.c1 : outside.c1, drawn ? found.c2 : outside.c2,
                drawn ? found.c3 : outside.c3);
}

#if LANES == 1
FUNCTION Codes codes_at(const int chroma, int x, int y, PARAMETERS)
{
    return encode(pixels_at(chroma, x, y, ARGUMENTS), x, y, ARGUMENTS);
}
#endif
