// SPDX-License-Identifier: LGPL-2.1-or-later
// What the fast samplers that scale share.

#include "common.cl"
#include "convert/pass.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

#define IS_CHROMA_GRID(grids) ((grids) >= CHROMA_FROM_FULL)

// The input components that a pair of grids reads.
#define INPUTS_OF(grids)                                                                                               \
    ((IS_CHROMA_GRID(grids) ? CHROMA_INPUTS : FULL_INPUTS) & ((grids)&1 ? SRC_CHROMA : ~SRC_CHROMA))

typedef uintN __attribute__((aligned(4 * LEAST(LANES, 4)))) TableLanes;
typedef uintH __attribute__((aligned(2 * LEAST(LANES, 8)))) TableHalf;

// Loads a word for each lane from the tables. Chroma needs only half the lanes. The other half repeats them, so that
// every lane has a position that is safe to read.
FUNCTION uintN table_lanes(const int halved, int at, PARAMETERS)
{
    if (!halved)
        return *(global const TableLanes *)AT(tables, at);
    const uintH low = *(global const TableHalf *)AT(tables, at);
    return (uintN)(low, low);
}

// `chroma` is 1 for the output's chroma grid, in which the positions are then counted.
FUNCTION bool row_is_drawn(const int chroma, int y, PARAMETERS)
{
    return y >= IN_SLOT(picture).y >> chroma * DST_Y_SHIFT && y <= IN_SLOT(picture).w >> chroma * DST_Y_SHIFT;
}

FUNCTION Pixels with_border(Pixels pixels, const int chroma, int x, PARAMETERS)
{
    // A lane before the picture wraps round to a large number, so one comparison finds both sides.
    const int left = IN_SLOT(picture).x >> chroma;
    const intN drawn = BITS_OF(x - left + LANE_NUMBERS) <= (uint)((IN_SLOT(picture).z >> chroma) - left);
    const Pixels outside = same_pixels(border);
    return FOUR(Pixels, drawn ? pixels.c0 : outside.c0, drawn ? pixels.c1 : outside.c1, drawn ? pixels.c2 : outside.c2,
                drawn ? pixels.c3 : outside.c3);
}
