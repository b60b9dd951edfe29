// SPDX-License-Identifier: LGPL-2.1-or-later
// Filters rows of the source along their length, for tiles.cl, and keeps the results. Each lane has a position in the
// row.

#include "common.cl"
#include "convert/read/pairs.cl"
#include "convert/read/positions.cl"
#include "convert/sample/border.cl"
#include "lanes.cl"

// The set of the pairs of grids that have four taps along the source's rows.
CONSTANT(FOUR_TAPS_ALONG)
// The words in the tables from the lanes' first positions to their second ones.
PARAMETER(int, lanes_pitch)

// The 16 lanes of each component, in halves. Subsampled chroma uses only the low half, and then the compiler drops all
// work on the other.
typedef struct {
    float8 halves[4][2];
} KeptRow;

FUNCTION void keep(KeptRow *row, const int components, const int halved, Pixels pixels)
{
#define KEEP(c, member)                                                                                                \
    if (HAS(components, c)) {                                                                                          \
        row->halves[c][0] = pixels.member.lo;                                                                          \
        if (!halved)                                                                                                   \
            row->halves[c][1] = pixels.member.hi;                                                                      \
    }
    KEEP(0, c0)
    KEEP(1, c1)
    KEEP(2, c2)
    KEEP(3, c3)
}

FUNCTION Pixels kept(const KeptRow *row, const int components, const int halved)
{
#define KEPT(c) (HAS(components, c) ? (floatN)(row->halves[c][0], row->halves[c][!halved]) : (floatN)(0.0f))
    return FOUR(Pixels, KEPT(0), KEPT(1), KEPT(2), KEPT(3));
}

FUNCTION Pixels add_position(Pixels sum, const int components, uintN positions, floatN share, int row, PARAMETERS)
{
    const floatN right = TO_FLOATS(positions & FRACTION_MASK) * (1.0f / FRACTION_MASK) * share;
    return add_pairs(sum, components, AS(intN, positions >> FRACTION_BITS), (intN)(0), (int2)(0, row), share - right,
                     right, ARGUMENTS);
}

// `at` is where the tables have the lanes' positions. `list` is the number of rows, and then those rows.
FUNCTION void filter_rows(KeptRow *rows, const int components, const int halved, const int has_four_taps, int at,
                          global const int *list, PARAMETERS)
{
    const uintN first = table_lanes(halved, at, ARGUMENTS);
    const uintN second = has_four_taps ? table_lanes(halved, at + lanes_pitch, ARGUMENTS) : first;
    const floatN share = FLOATS_IN(has_four_taps ? table_lanes(halved, at + 2 * lanes_pitch, ARGUMENTS) : NO_WORDS);
    const int count = list[0];
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        Pixels sum = add_position(NO_PIXELS, components, first, 1.0f - share, list[1 + i], ARGUMENTS);
        if (FOUR_TAPS_ALONG != 0 && has_four_taps)
            sum = add_position(sum, components, second, share, list[1 + i], ARGUMENTS);
        keep(rows + i, components, halved, sum);
    }
    // The list leaves out a neighbour that has no weight. Any number may stand in for it, but not a NaN.
    keep(rows + count, components, halved, NO_PIXELS);
}
