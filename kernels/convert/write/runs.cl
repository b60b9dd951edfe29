// SPDX-License-Identifier: LGPL-2.1-or-later
// Writes the codes of neighbouring pixels, with one store for each plane.

#include "common.cl"
#include "convert/access/runs.cl"
#include "convert/pass.cl"
#include "convert/write/cells.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

#define DST_RUN_BYTES(c) (DST_CELL_BYTES(c) * LANES >> DST_X_SHIFT_OF(c))

// A part of the sequence a0 b0 c0 a1 b1 c1 and so on. The swizzle names the pixel that each lane comes from.
#define INTERLEAVED(a, b, c, third, swizzle)                                                                           \
    ((LANE_NUMBERS + third * LANES) % 3 == 0   ? a.swizzle                                                             \
     : (LANE_NUMBERS + third * LANES) % 3 == 1 ? b.swizzle                                                             \
                                               : c.swizzle)

// The three channels of a tensor, each of 2 or 4 bytes.
FUNCTION Run interleave_channels(uintN a, uintN b, uintN c)
{
    const uintN first = INTERLEAVED(a, b, c, 0, FIRST_THIRD);
    const uintN second = INTERLEAVED(a, b, c, 1, SECOND_THIRD);
    const uintN last = INTERLEAVED(a, b, c, 2, LAST_THIRD);
    if (DST_DEPTH(0) == 32)
        return RUN(first, second, last);
    return RUN((uintN)(AS(uintH, CONVERT(ushortN, first)), AS(uintH, CONVERT(ushortN, second))),
               (uintN)(AS(uintH, CONVERT(ushortN, last)), (uintH)(0u)), NO_WORDS);
}

FUNCTION uintN alternating(uintH even, uintH odd)
{
    uintN words;
    words.even = even;
    words.odd = odd;
    return words;
}

// The components are in one plane and on one grid.
FUNCTION Run pack(CODE_PARAMETERS, const int components)
{
    const int cell = DST_CELL_BYTES(FIRST_OF(components));
    const uintN words = cell_words(CODE_ARGUMENTS, components, 0);
    if (cell == 1)
        return SHORT_RUN((uintN)(AS(uintQ, CONVERT(ucharN, words)), (uintQ)(0u), (uintH)(0u)));
    if (cell == 2)
        return SHORT_RUN((uintN)(AS(uintH, CONVERT(ushortN, words)), (uintH)(0u)));
#if ON_CPU
#define TWELVE_BYTES(four) as_uint4(as_uchar16(words.four).s01245689acde0000).xyz
    if (cell == 3)
        return SHORT_RUN(
            (uintN)(TWELVE_BYTES(s0123), TWELVE_BYTES(s4567), TWELVE_BYTES(s89ab), TWELVE_BYTES(scdef), (uint4)(0u)));
#else
    if (cell == 3) {
        // A word has the rest of one cell and the start of the next.
        const uintN shift = BITS_OF(LANE_NUMBERS % 3 * 8);
        return SHORT_RUN(words.CELL_OF_WORD >> shift | words.NEXT_LANE.CELL_OF_WORD << (24u - shift));
    }
#endif
    if (cell == 4)
        return SHORT_RUN(words);
    if (cell == 8) {
        const uintN high = cell_words(CODE_ARGUMENTS, components, 1);
        return RUN(alternating(words.lo, high.lo), alternating(words.hi, high.hi), NO_WORDS);
    }
    return interleave_channels(DST_BIT(0) == 0 ? code0 : code2, code1, DST_BIT(0) == 0 ? code2 : code0);
}

FUNCTION void write_plane(CODE_PARAMETERS, const int p, int x, int row, PARAMETERS)
{
    const int full = DST_IN_PLANE(p) & ~DST_CHROMA;
    const int chroma = DST_IN_PLANE(p) & DST_CHROMA;
    const int c = FIRST_OF(DST_IN_PLANE(p));
    Run run = pack(CODE_ARGUMENTS, full != 0 ? full : chroma);
    if (full != 0 && chroma != 0)
        PART(run, 0) |= PART(pack(CODE_ARGUMENTS, chroma), 0);
    const int column = (x >> DST_X_SHIFT_OF(c)) * DST_CELL_BYTES(c);
    const int at = PICK(dst_offset, p) + row * PICK(dst_stride, p) + column + (BATCH ? SLOT * slot_bytes : 0);
    store_run(AT(DST_DATA(p), at), DST_RUN_BYTES(c), PICK(dst_row_bytes, p) - column, run);
}

// Both write the planes that hold these components from pixel x on. The row is counted in those planes.
FUNCTION void write_components(CODE_PARAMETERS, const int components, int x, int row, PARAMETERS)
{
#define WRITE_PLANE(p)                                                                                                 \
    if (p < DST_PLANES && (DST_IN_PLANE(p) & components) != 0)                                                         \
        write_plane(CODE_ARGUMENTS, p, x, row, ARGUMENTS);
    WRITE_PLANE(0)
    WRITE_PLANE(1)
    WRITE_PLANE(2)
    WRITE_PLANE(3)
}

FUNCTION void write_run(Codes codes, const int components, int x, int row, PARAMETERS)
{
    write_components(codes.c0, codes.c1, codes.c2, codes.c3, components, x, row, ARGUMENTS);
}

// The components that have a row for each row of pixels.
#define EVERY_ROW (DST_Y_SHIFT ? DST_COMPONENTS & ~CHROMA : DST_COMPONENTS)

// The first pixel of this work-item.
#define BLOCK_X (first_x + (int)get_global_id(0) * LANES)
