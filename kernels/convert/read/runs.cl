// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads neighbouring pixels of a row, with one load for each plane.

#include "common.cl"
#include "convert/access/runs.cl"
#include "convert/read/cells.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

#define SRC_RUN_BYTES(c) (SRC_CELL_BYTES(c) * LANES >> SRC_X_SHIFT_OF(c))

FUNCTION uintN words_in_run(Run run, const int c)
{
    if (SRC_CELL_BYTES(c) == 1)
        return WIDEN(AS(ucharN, PART(run, 0).lo.lo));
    if (SRC_CELL_BYTES(c) == 2)
        return WIDEN(AS(ushortN, PART(run, 0).lo));
    if (SRC_CELL_BYTES(c) == 3) {
        // Cell i begins at byte 3i, and may go on in the next word.
        const uintN shift = BITS_OF(24 * LANE_NUMBERS & 31);
        return PART(run, 0).WORD_OF_CELL >> shift | PART(run, 0).NEXT_LANE.WORD_OF_CELL << (24u - shift) << 8;
    }
    if (SRC_CELL_BYTES(c) == 4)
        return PART(run, 0);
    return SRC_WORD(c) == 0 ? (uintN)(PART(run, 0).even, PART(run, 1).even)
                            : (uintN)(PART(run, 0).odd, PART(run, 1).odd);
}

FUNCTION int row_start(const int c, int row, PARAMETERS)
{
    return PICK(src_offset, SRC_PLANE(c)) + row * PICK(src_stride, SRC_PLANE(c));
}

FUNCTION Run run_of(const int c, int x, int row, PARAMETERS)
{
    const int at = row_start(c, row, ARGUMENTS) + (x >> SRC_X_SHIFT_OF(c)) * SRC_CELL_BYTES(c);
    return load_run(AT(SRC_DATA(SRC_PLANE(c)), at), SRC_RUN_BYTES(c), PICK(src_end, SRC_PLANE(c)) - at);
}

// The words of these components from pixel x on. The row is counted in their own planes.
FUNCTION Codes read_run(const int components, int x, int row, PARAMETERS)
{
    Codes words = NO_CODES;
    Run run;
#define READ_RUN(c, member)                                                                                            \
    if (HAS(SRC_COMPONENTS, c) && HAS(components, c)) {                                                                \
        if (!SHARES_PLANE(components, c))                                                                              \
            run = run_of(c, x, row, ARGUMENTS);                                                                        \
        words.member = words_in_run(run, c);                                                                           \
    }
    READ_RUN(0, c0)
    READ_RUN(1, c1)
    READ_RUN(2, c2)
    READ_RUN(3, c3)
    return words;
}

// The words of one sample, in every lane. Both coordinates are counted in the components' own planes.
FUNCTION Codes read_one(const int components, int column, int row, PARAMETERS)
{
    Codes words = NO_CODES;
    uint word;
#define READ_ONE(c, member)                                                                                            \
    if (HAS(SRC_COMPONENTS, c) && HAS(components, c)) {                                                                \
        const int at = row_start(c, row, ARGUMENTS) + column * SRC_CELL_BYTES(c) + 4 * SRC_WORD(c);                    \
        if (!SHARES_WORD(components, c))                                                                               \
            word = load_word(AT(SRC_DATA(SRC_PLANE(c)), at), c);                                                       \
        words.member = (uintN)(word);                                                                                  \
    }
    READ_ONE(0, c0)
    READ_ONE(1, c1)
    READ_ONE(2, c2)
    READ_ONE(3, c3)
    return words;
}
