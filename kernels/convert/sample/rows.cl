// SPDX-License-Identifier: LGPL-2.1-or-later
// The second pass of a wide filter: filters what columns.cl made along its rows.
//
// A block is the LANES output samples of one work-item. For each block that touches the picture, the table has the
// first input column of each lane, which is even. Then, for each pair of taps, it has a word for each lane with the two
// weights as signed 16-bit numbers.

#include "common.cl"
#include "convert/pass.cl"
#include "convert/read/pairs.cl"
#include "convert/sample/border.cl"
#include "convert/write/codes.cl"
#include "convert/write/runs.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

// 1 or 2. Two rows share their taps, which saves work and takes registers.
CONSTANT(ITEM_ROWS)
// For each pair of grids: its table, its number of pairs of taps, and its first row in the source.
PARAMETER(int4, across_at)
PARAMETER(int4, pair_count)
PARAMETER(int4, first_row)
// These turn a sum back into the codes of the original format.
PARAMETER(float, sum_scale)
PARAMETER(float, sum_bias)

FUNCTION Pixels as_codes(Pixels sum, PARAMETERS)
{
    return FOUR(Pixels, sum.c0 * sum_scale + sum_bias, sum.c1 * sum_scale + sum_bias, sum.c2 * sum_scale + sum_bias,
                sum.c3 * sum_scale + sum_bias);
}

// Returns row y of the output's grid, and puts row y + 1 into `below`.
FUNCTION Pixels two_filtered_rows(const int grids, int block, int y, Pixels *below, PARAMETERS)
{
    const int inputs = INPUTS_OF(grids);
    Pixels upper_sum = NO_PIXELS;
    Pixels lower_sum = NO_PIXELS;
    *below = NO_PIXELS;
    if (!inputs)
        return NO_PIXELS;
    const int chroma = IS_CHROMA_GRID(grids);
    const int top = IN_SLOT(picture).y >> chroma * DST_Y_SHIFT;
    const int last = (IN_SLOT(picture).w >> chroma * DST_Y_SHIFT) - top;
    const int upper = PICK(first_row, grids) + LEAST(MOST(y - top, 0), last);
    const int lower = PICK(first_row, grids) + LEAST(MOST(y + 1 - top, 0), last);

    const int pairs = PICK(pair_count, grids);
    int at = PICK(across_at, grids) + block * (pairs + 1) * (LANES >> chroma);
    const intN columns = AS(intN, table_lanes(chroma, at, ARGUMENTS));
#pragma unroll 1
    for (int k = 0; k < pairs; k++) {
        at += LANES >> chroma;
        const intN weights = AS(intN, table_lanes(chroma, at, ARGUMENTS));
        const floatN first = TO_FLOATS(weights << 16 >> 16);
        const floatN second = TO_FLOATS(weights >> 16);
        upper_sum = add_pairs(upper_sum, inputs, columns, (intN)(0), (int2)(2 * k, upper), first, second, ARGUMENTS);
        if (ITEM_ROWS == 2)
            lower_sum =
                add_pairs(lower_sum, inputs, columns, (intN)(0), (int2)(2 * k, lower), first, second, ARGUMENTS);
    }
    *below = as_codes(lower_sum, ARGUMENTS);
    return as_codes(upper_sum, ARGUMENTS);
}

// The same two rows as codes. `chroma` is 1 for the output's chroma grid, in which y is then counted.
FUNCTION Codes two_rows_of_codes(const int chroma, int x, int y, Codes *below, PARAMETERS)
{
    Pixels upper = same_pixels(border);
    Pixels lower = upper;
    const bool upper_is_drawn = row_is_drawn(chroma, y, ARGUMENTS);
    const bool lower_is_drawn = ITEM_ROWS == 2 && row_is_drawn(chroma, y + 1, ARGUMENTS);
    if (x + LANES > IN_SLOT(picture).x && x <= IN_SLOT(picture).z && (upper_is_drawn || lower_is_drawn)) {
        const int block = (int)((uint)x / LANES - (uint)IN_SLOT(picture).x / LANES);
        Pixels full_below, chroma_below;
        const Pixels from_full = two_filtered_rows(2 * chroma, block, y, &full_below, ARGUMENTS);
        const Pixels from_chroma = two_filtered_rows(2 * chroma + 1, block, y, &chroma_below, ARGUMENTS);
        // A row that is not drawn gets a position at which every lane is border. A branch in its place makes the
        // compiler of PoCL 6 abort the process.
        upper = with_border(OPERATE(SRC_CHROMA ? with_chroma(from_full, from_chroma) : from_full), chroma,
                            upper_is_drawn ? x >> chroma : -LANES, ARGUMENTS);
        lower = with_border(OPERATE(SRC_CHROMA ? with_chroma(full_below, chroma_below) : full_below), chroma,
                            lower_is_drawn ? x >> chroma : -LANES, ARGUMENTS);
    }
    *below = encode(lower, x >> chroma, y + 1, ARGUMENTS);
    return encode(upper, x >> chroma, y, ARGUMENTS);
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = BLOCK_X;
    const int y = ITEM_ROWS * (int)get_global_id(1);
    if (x >= end_x || y >= dst_size.y)
        return;
    Codes lower, chroma_below;
    Codes upper = two_rows_of_codes(0, x, y, &lower, ARGUMENTS);
#if DST_CHROMA & EVERY_ROW
    upper = with_chroma_codes(upper, two_rows_of_codes(1, x, y, &chroma_below, ARGUMENTS));
    lower = with_chroma_codes(lower, chroma_below);
#endif
    write_run(upper, EVERY_ROW, x, y, ARGUMENTS);
    if (ITEM_ROWS == 2 && y + 1 < dst_size.y)
        write_run(lower, EVERY_ROW, x, y + 1, ARGUMENTS);
#if DST_Y_SHIFT
    // Every other work-item makes as many rows of 4:2:0 chroma.
    if ((y & ITEM_ROWS) == 0) {
        write_run(two_rows_of_codes(1, x, y >> 1, &chroma_below, ARGUMENTS), CHROMA, x, y >> 1, ARGUMENTS);
        if (ITEM_ROWS == 2 && y + 2 < dst_size.y)
            write_run(chroma_below, CHROMA, x, (y >> 1) + 1, ARGUMENTS);
    }
#endif
}
