// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts a mosaic that keeps its size and orientation, two rows at a time. Chroma is made by fixed weights: see
// Stencil in gst/image/filter.hpp.

#include "common.cl"
#include "convert/access/runs.cl"
#include "convert/pass.cl"
#include "convert/read/lines.cl"
#include "convert/write/codes.cl"
#include "convert/write/runs.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"
#include "raw/demosaic.cl"
#include "raw/levels.cl"

CONSTANT(ITEM_ROWS)
// The first pixel that is shown, on an even row and at a multiple of 4 columns.
PARAMETER(int2, origin)
PARAMETER(int, bands_at)
PARAMETER(int, band_count)
// The weights of three pixels across in a chroma sample, and then the share of the lower row.
PARAMETER(float4, reduce)

// A weighted sum of each pixel and its two neighbours. The even lanes are then this row's share of the chroma samples.
FUNCTION floatN reduced(floatN left, floatN own, int x, PARAMETERS)
{
    const floatN right = !EDGES ? own.NEXT_LANE : x + LANE_NUMBERS < dst_size.x - 1 ? own.NEXT_LANE : own;
    return (x + LANE_NUMBERS == 0 ? own : left) * reduce.x + own * reduce.y + right * reduce.z;
}

#define EVEN_LANES(lanes) (floatN)((lanes).even, (lanes).even)

FUNCTION Codes chroma_codes(Pixels sums, int x, int row, PARAMETERS)
{
    const Pixels chroma = FOUR(Pixels, EVEN_LANES(sums.c0), EVEN_LANES(sums.c1), EVEN_LANES(sums.c2), sums.c3);
    return encode(OPERATE(chroma), x >> 1, row, ARGUMENTS);
}

// Writes a row, and returns what 4:2:0 chroma is made from. `left` is each pixel's left neighbour.
FUNCTION Pixels write_row(Pixels pixels, Pixels left, int x, int y, PARAMETERS)
{
    Codes codes = encode(OPERATE(pixels), x, y, ARGUMENTS);
#if DST_CHROMA
    pixels.c0 = reduced(left.c0, pixels.c0, x, ARGUMENTS);
    pixels.c1 = reduced(left.c1, pixels.c1, x, ARGUMENTS);
    pixels.c2 = reduced(left.c2, pixels.c2, x, ARGUMENTS);
    if (!DST_Y_SHIFT)
        codes = with_chroma_codes(codes, chroma_codes(pixels, x, y, ARGUMENTS));
#endif
    write_run(codes, EVERY_ROW, x, y, ARGUMENTS);
    return pixels;
}

// The lines are numbered from two rows above the pair that is being made. `kind` is 0 for its upper row and 1 for its
// lower one.
#define LINE(p, number) line_at(p, origin.x + x, origin.y + y + (number)-2, number, ARGUMENTS)
#define PIXELS_IN(lines, kind, shift) demosaic(lines, shift, IS_GREEN(LANE_NUMBERS + (shift), kind), IS_RED_ROW(kind))

#if HAS_FEW_REGISTERS && (DST_CHROMA || SRC_PLANES > 1 || FOLLOWS_SCENE || (SRC_DEPTH(0) > 8 && DST_DEPTH(0) == 32))
// A small GPU has too few registers to keep lines for the second row if it also holds chroma, lines of green or gains
// from memory, or makes floats of deep samples. So each row reads its own.
FUNCTION Pixels convert_row(const int kind, int x, int y, PARAMETERS)
{
#if SRC_PLANES == 1
    const Line top = LINE(0, kind), above = LINE(0, kind + 1), level = LINE(0, kind + 2);
    const Line below = LINE(0, kind + 3), bottom = LINE(0, kind + 4);
#define LINES top, above, level, below, bottom, NO_PIXELS, NO_PIXELS, NO_PIXELS
#else
    // Six lines cannot even be kept from the pixel outside to the work-item's own, so each use reads them anew.
#define LINES                                                                                                          \
    NO_PIXELS, LINE(0, kind + 1), LINE(0, kind + 2), LINE(0, kind + 3), NO_PIXELS, LINE(1, kind + 1),                  \
        LINE(1, kind + 2), LINE(1, kind + 3)
#endif
    // The branch also keeps the compiler from working on these pixels and the next ones at once.
    Pixels outside = NO_PIXELS;
    if (DST_CHROMA != 0 && reduce.x != 0.0f)
        outside = PIXELS_IN(LINES, kind, -1);
    const Pixels pixels = PIXELS_IN(LINES, kind, 0);
    const Pixels left = (Pixels)(outside.s0, pixels.s012, outside.s4, pixels.s456, outside.s8, pixels.s89a, pixels.c3);
    return write_row(pixels, left, x, y + kind, ARGUMENTS);
}

FUNCTION void convert_band(int x, int2 band, PARAMETERS)
{
    Pixels sums = convert_row(0, x, band.x, ARGUMENTS);
    // The compiler cannot tell that the second row has the same lines, since its number comes from the band's end.
    if (band.y - 2 >= band.x)
        sums = mixed(sums, convert_row(1, x, band.y - 2, ARGUMENTS), (floatN)(reduce.w));
    if (DST_Y_SHIFT)
        write_run(chroma_codes(sums, x, band.x >> 1, ARGUMENTS), CHROMA, x, band.x >> 1, ARGUMENTS);
}
#else
FUNCTION void convert_band(int x, int2 band, PARAMETERS)
{
#define UPPER line0, line1, line2, line3, line4, green1, green2, green3
#define LOWER line1, line2, line3, line4, line5, green2, green3, green4
    int y = band.x;
    Line line0 = LINE(0, 0), line1 = LINE(0, 1), line2 = LINE(0, 2), line3 = LINE(0, 3);
    Line green1 = LINE(1, 1), green2 = LINE(1, 2);
#pragma unroll 1
    do {
        const Line line4 = LINE(0, 4), green3 = LINE(1, 3);
        const Pixels upper = write_row(PIXELS_IN(UPPER, 0, 0), PIXELS_IN(UPPER, 0, -1), x, y, ARGUMENTS);
        const Line line5 = LINE(0, 5), green4 = LINE(1, 4);
        Pixels lower = upper;
        if (y + 1 < band.y)
            lower = write_row(PIXELS_IN(LOWER, 1, 0), PIXELS_IN(LOWER, 1, -1), x, y + 1, ARGUMENTS);
#if DST_Y_SHIFT
        const Pixels sums = mixed(upper, lower, (floatN)(reduce.w));
        write_run(chroma_codes(sums, x, y >> 1, ARGUMENTS), CHROMA, x, y >> 1, ARGUMENTS);
#endif
        line0 = line2, line1 = line3, line2 = line4, line3 = line5;
        green1 = green3, green2 = green4;
        y += 2;
    } while (ITEM_ROWS > 2 && y < band.y);
}
#endif

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = BLOCK_X;
    if (x >= end_x || (int)get_global_id(1) >= band_count)
        return;
    // A band is the work-item's first row, and the one after its last. Rows that no later step reads are in no band.
    convert_band(x, ((global const int2 *)(tables + bands_at))[get_global_id(1)], ARGUMENTS);
}
