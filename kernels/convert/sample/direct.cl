// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts a picture that keeps its size and orientation, two rows at a time. Chroma changes its grid by fixed weights:
// see Stencil in gst/image/filter.hpp.

#include "common.cl"
#include "convert/access/runs.cl"
#include "convert/pass.cl"
#include "convert/read/cells.cl"
#include "convert/read/runs.cl"
#include "convert/write/codes.cl"
#include "convert/write/runs.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

// The left, top, right and bottom of what is read, all inclusive.
PARAMETER(int4, region)
// The share of the second nearest chroma sample in an even and an odd pixel: across, and then down.
PARAMETER(float4, enlarge)
// The weights of three pixels across in a chroma sample, and then the share of the lower row.
PARAMETER(float4, reduce)

#define INPUTS (FULL_INPUTS | CHROMA_INPUTS)
// Whether the input's chroma is needed on the full grid, and whether the output's is made from the full grid.
#define ENLARGES (FULL_INPUTS & SRC_CHROMA)
#define REDUCES (DST_CHROMA && !SRC_CHROMA)
// Rows 2j - 1 and 2j lie between the same two rows of 4:2:0 chroma, so a work-item takes those if the output allows.
#define SHIFTS_ROWS (SRC_Y_SHIFT && !DST_Y_SHIFT && (INPUTS & CHROMA))
// Averaging two rows before they are narrowed to 4:2:0 chroma is less work. The other order takes fewer registers.
#define MIXES_ROWS_FIRST (ON_CPU && DST_Y_SHIFT)

// A run of chroma fills the low half of the lanes. This puts the sample after the run into the lanes that follow, and
// the sample before the run into the last lane, where NEAREST_OTHER expects them.
FUNCTION uintN with_neighbours(uintN own, uintN before, uintN after, int lanes_in_region)
{
    const uintN beyond = LANE_NUMBERS == LANES - 1 ? before : after;
    return LANE_NUMBERS < (EDGES ? LEAST(lanes_in_region, LANES / 2) : LANES / 2) ? own : beyond;
}

FUNCTION Pixels read_line(const int components, int x, int row, PARAMETERS)
{
    Codes words = read_run(components, x, row, ARGUMENTS);
    if (ENLARGES & components) {
        const int first = x >> 1;
        const int last = region.z >> 1;
        const Codes before = read_one(CHROMA, MOST(first - 1, region.x >> 1), row, ARGUMENTS);
        const Codes after = read_one(CHROMA, LEAST(first + LANES / 2, last), row, ARGUMENTS);
        words.c1 = with_neighbours(words.c1, before.c1, after.c1, last - first + 1);
        words.c2 = with_neighbours(words.c2, before.c2, after.c2, last - first + 1);
    }
    return values_in(words, components);
}

FUNCTION Pixels on_full_grid(Pixels line, PARAMETERS)
{
    if (ENLARGES) {
        const floatN share = (LANE_NUMBERS & 1) == 0 ? (floatN)(enlarge.x) : (floatN)(enlarge.y);
        line.c1 = MIX(line.c1.EACH_TWICE, line.c1.NEAREST_OTHER, share);
        line.c2 = MIX(line.c2.EACH_TWICE, line.c2.NEAREST_OTHER, share);
    }
    return line;
}

// Each chroma sample is a weighted sum of an even pixel and its two neighbours. `before` is the pixel left of the run.
FUNCTION floatN reduced(floatN line, floatN before, int x, PARAMETERS)
{
    const floatN own = (floatN)(line.even, line.even);
    const floatN next = (floatN)(line.odd, line.odd);
    const floatN left = LANE_NUMBERS == 0 ? before : next.PREVIOUS_LANE;
    const floatN right = !EDGES ? next : x + 2 * LANE_NUMBERS < region.z ? next : own;
    const floatN sum = left * reduce.x + own * reduce.y + right * reduce.z;
    return (floatN)(sum.lo, sum.lo);
}

FUNCTION Pixels pixel_before(int x, int row, PARAMETERS)
{
    if (!REDUCES)
        return NO_PIXELS;
    return values_in(read_one(CHROMA_INPUTS, MOST(x - 1, region.x), row, ARGUMENTS), CHROMA_INPUTS);
}

FUNCTION Pixels on_chroma_grid(Pixels line, Pixels before, int x, PARAMETERS)
{
    if (REDUCES) {
        line.c0 = reduced(line.c0, before.c0, region.x + x, ARGUMENTS);
        line.c1 = reduced(line.c1, before.c1, region.x + x, ARGUMENTS);
        line.c2 = reduced(line.c2, before.c2, region.x + x, ARGUMENTS);
        if (HAS(CHROMA_INPUTS, 3))
            line.c3 = reduced(line.c3, before.c3, region.x + x, ARGUMENTS);
    } else {
        // Luma is on another grid. The host has checked that the output's chroma does not depend on it.
        line.c0 = (floatN)(0.0f);
    }
    return line;
}

FUNCTION Codes chroma_codes(Pixels chroma, int x, int row, PARAMETERS)
{
    return encode(OPERATE(chroma), x >> 1, row, ARGUMENTS);
}

// Converts a row, and returns what 4:2:0 chroma is made from. `chroma` is the row's share of 4:2:0 chroma, if the input
// has that.
FUNCTION Pixels convert_line(Pixels chroma, int x, int y, PARAMETERS)
{
    Pixels line = read_line(SRC_Y_SHIFT ? INPUTS & ~CHROMA : INPUTS, region.x + x, region.y + y, ARGUMENTS);
    if (SRC_Y_SHIFT)
        line = with_chroma(line, chroma);
    Codes codes = encode(OPERATE(on_full_grid(line, ARGUMENTS)), x, y, ARGUMENTS);
    if (DST_CHROMA && !MIXES_ROWS_FIRST)
        line = on_chroma_grid(line, pixel_before(region.x + x, region.y + y, ARGUMENTS), x, ARGUMENTS);
    if (DST_CHROMA & EVERY_ROW)
        codes = with_chroma_codes(codes, chroma_codes(line, x, y, ARGUMENTS));
    write_run(codes, EVERY_ROW, x, y, ARGUMENTS);
    return line;
}

FUNCTION Pixels chroma_line(int x, int row, PARAMETERS)
{
    return read_line(INPUTS & CHROMA, x, LEAST(MOST(row, region.y >> 1), region.w >> 1), ARGUMENTS);
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = BLOCK_X;
    const int j = (int)get_global_id(1);
    const int y = SHIFTS_ROWS ? 2 * j - 1 : 2 * j;
    if (x >= end_x || y >= dst_size.y)
        return;
    // A row outside the picture repeats the other one, and is written again with the same codes.
    const int above = MOST(y, 0);
    const int below = LEAST(y + 1, dst_size.y - 1);
    const int from_x = region.x + x;

    Pixels upper_chroma = NO_PIXELS;
    Pixels lower_chroma = NO_PIXELS;
#if SRC_Y_SHIFT
    const int row = (region.y >> 1) + j;
    const Pixels own = chroma_line(from_x, row, ARGUMENTS);
    if (SHIFTS_ROWS) {
        const Pixels previous = chroma_line(from_x, row - 1, ARGUMENTS);
        upper_chroma = mixed(previous, own, (floatN)(enlarge.w));
        lower_chroma = mixed(own, previous, (floatN)(enlarge.z));
    } else if (ENLARGES) {
        upper_chroma = mixed(own, chroma_line(from_x, row - 1, ARGUMENTS), (floatN)(enlarge.z));
        lower_chroma = mixed(own, chroma_line(from_x, row + 1, ARGUMENTS), (floatN)(enlarge.w));
        // The last row of an odd height has no row of its own below it.
        if (below == above)
            lower_chroma = upper_chroma;
    }
#endif
    // One row is written before the other is read, which spares a small GPU's registers.
    const Pixels upper = convert_line(upper_chroma, x, above, ARGUMENTS);
    const Pixels lower = convert_line(lower_chroma, x, below, ARGUMENTS);

#if DST_Y_SHIFT && SRC_Y_SHIFT
    write_run(chroma_codes(own, x, j, ARGUMENTS), CHROMA, x, j, ARGUMENTS);
#elif DST_Y_SHIFT
    const floatN share = (floatN)(reduce.w);
    Pixels chroma = mixed(upper, lower, share);
    if (MIXES_ROWS_FIRST) {
        const Pixels before = mixed(pixel_before(from_x, region.y + above, ARGUMENTS),
                                    pixel_before(from_x, region.y + below, ARGUMENTS), share);
        chroma = on_chroma_grid(chroma, before, x, ARGUMENTS);
    }
    write_run(chroma_codes(chroma, x, j, ARGUMENTS), CHROMA, x, j, ARGUMENTS);
#endif
}
