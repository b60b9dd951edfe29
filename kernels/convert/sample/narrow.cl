// SPDX-License-Identifier: LGPL-2.1-or-later
// Scales, flips or turns on a GPU, with two taps, or four where the output is subsampled more than the input.
// The tables give each output column and row a position in the input.

#include "common.cl"
#include "convert/pass.cl"
#include "convert/read/each_lane.cl"
#include "convert/sample/border.cl"
#include "convert/write/codes.cl"
#include "convert/write/runs.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

CONSTANT(ITEM_ROWS)
// The sets of the pairs of grids that have four taps.
CONSTANT(FOUR_TAPS_ACROSS)
CONSTANT(FOUR_TAPS_DOWN)
// For each pair of grids.
PARAMETER(int4, across_at)
PARAMETER(int4, down_at)
// The words in the tables from the columns' first positions to their second ones.
PARAMETER(int, across_pitch)

// The lanes' first positions are in c0. With four taps c1 has their second ones, and c2 those positions' shares.
typedef Codes Across;

FUNCTION Across across_of(const int grids, int x, PARAMETERS)
{
    Across across = NO_CODES;
    if (!INPUTS_OF(grids))
        return across;
    const int at = PICK(IN_SLOT(across_at), grids) + x;
    across.c0 = table_lanes(IS_CHROMA_GRID(grids), at, ARGUMENTS);
    if (HAS(FOUR_TAPS_ACROSS, grids)) {
        across.c1 = table_lanes(IS_CHROMA_GRID(grids), at + across_pitch, ARGUMENTS);
        across.c2 = table_lanes(IS_CHROMA_GRID(grids), at + 2 * across_pitch, ARGUMENTS);
    }
    return across;
}

// `direction != 0` changes no result. But it is constant even before inlining, so the compiler drops unused code early,
// which saves it time.
#define HAS_FOUR_TAPS(direction, grids) (direction != 0 && HAS(direction, grids))

FUNCTION Pixels filtered_across(const int grids, Across across, uint down, PARAMETERS)
{
    const Pixels first = interpolate(INPUTS_OF(grids), across.c0, down, ARGUMENTS);
    if (HAS_FOUR_TAPS(FOUR_TAPS_ACROSS, grids))
        return mixed(first, interpolate(INPUTS_OF(grids), across.c1, down, ARGUMENTS), FLOATS_IN(across.c2));
    return first;
}

FUNCTION Pixels filtered_run(const int grids, Across across, int y, PARAMETERS)
{
    if (!INPUTS_OF(grids))
        return NO_PIXELS;
    const int at = PICK(IN_SLOT(down_at), grids);
    const uint4 down =
        HAS(FOUR_TAPS_DOWN, grids) ? *(global const uint4 *)AT(tables, at + 4 * y) : (uint4)(*AT(tables, at + y));
    const Pixels first = filtered_across(grids, across, down.x, ARGUMENTS);
    if (HAS_FOUR_TAPS(FOUR_TAPS_DOWN, grids))
        return mixed(first, filtered_across(grids, across, down.y, ARGUMENTS), (floatN)(as_float(down.z)));
    return first;
}

// `chroma` is 1 for the output's chroma grid, in which x and y are then counted.
FUNCTION Codes run_codes(const int chroma, Across from_full, Across from_chroma, int x, int y, PARAMETERS)
{
    Pixels pixels = same_pixels(border);
    if (row_is_drawn(chroma, y, ARGUMENTS)) {
        pixels = filtered_run(2 * chroma, from_full, y, ARGUMENTS);
        if (SRC_CHROMA)
            pixels = with_chroma(pixels, filtered_run(2 * chroma + 1, from_chroma, y, ARGUMENTS));
        pixels = with_border(OPERATE(pixels), chroma, x, ARGUMENTS);
    }
    return encode(pixels, x, y, ARGUMENTS);
}

FUNCTION void draw_row(Across from_full, Across from_chroma, int x, int y, PARAMETERS)
{
    Codes codes = run_codes(0, from_full, from_chroma, x, y, ARGUMENTS);
    if (DST_CHROMA & EVERY_ROW)
        codes =
            with_chroma_codes(codes, run_codes(1, across_of(CHROMA_FROM_FULL, x >> 1, ARGUMENTS),
                                               across_of(CHROMA_FROM_CHROMA, x >> 1, ARGUMENTS), x >> 1, y, ARGUMENTS));
    write_run(codes, EVERY_ROW, x, y, ARGUMENTS);
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = BLOCK_X;
    const int top = ITEM_ROWS * (int)get_global_id(1);
    if (x >= end_x || top >= dst_size.y)
        return;
    const Across from_full = across_of(FULL_FROM_FULL, x, ARGUMENTS);
    const Across from_chroma = across_of(FULL_FROM_CHROMA, x, ARGUMENTS);
    // Rows beyond the picture draw the last row again. ITEM_ROWS is at most 4. This is no loop because Mesa does not
    // unroll one with a long body, and what it then keeps from turn to turn takes more registers than a Mali has.
#define DRAW_ROW(i)                                                                                                    \
    if (i < ITEM_ROWS)                                                                                                 \
        draw_row(from_full, from_chroma, x, LEAST(top + i, dst_size.y - 1), ARGUMENTS);
    draw_row(from_full, from_chroma, x, top, ARGUMENTS);
    DRAW_ROW(1)
    DRAW_ROW(2)
    DRAW_ROW(3)
#if DST_Y_SHIFT
    const Across chroma_from_full = across_of(CHROMA_FROM_FULL, x >> 1, ARGUMENTS);
    const Across chroma_from_chroma = across_of(CHROMA_FROM_CHROMA, x >> 1, ARGUMENTS);
#pragma unroll
    for (int i = 0; i < ITEM_ROWS; i += 2) {
        const int row = LEAST(top + i, dst_size.y - 1) >> 1;
        write_run(run_codes(1, chroma_from_full, chroma_from_chroma, x >> 1, row, ARGUMENTS), CHROMA, x, row,
                  ARGUMENTS);
    }
#endif
}
