// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads each lane's pair by itself, as a vector of two where the cells allow. That reads nothing else, and a compiler
// whose GPU has unaligned loads can make one load of it.

#include "common.cl"
#include "convert/access/pairs.cl"
#include "convert/access/runs.cl"
#include "convert/read/cells.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

// Whether a cell is an aligned uchar, ushort or uint.
#define IS_PLAIN(cell) ((cell) <= ALIGNMENT && (cell) <= 4 && (cell) != 3)

FUNCTION uint2 load_pair(global const uchar *at, const int c)
{
    const int cell = SRC_CELL_BYTES(c);
#if !IS_PLAIN(SRC_CELL_BYTES(0)) || !IS_PLAIN(SRC_CELL_BYTES(1))
    if (!IS_PLAIN(cell))
        return (uint2)(load_word(at, c), load_word(at + cell, c));
#endif
    if (cell == 1)
        return convert_uint2(vload2(0, at));
    if (cell == 2)
        return convert_uint2(vload2(0, (global const ushort *)at));
    return vload2(0, (global const uint *)at);
}

FUNCTION WordPairs load_pairs(const int c, intN at, int start, PARAMETERS)
{
    global const uchar *data = SRC_DATA(SRC_PLANE(c));
    at += start;
#define BOTH_CELLS(offset) *(global const StoredWord *)AT(data, offset)
#define PAIR_AT(offset) load_pair(AT(data, offset), c)
    if (EVEN_COLUMNS && SRC_CELL_BYTES(c) == 2)
        return split_words(FOR_LANES(BOTH_CELLS, at), c);
    const uint8 pairs = (uint8)(LIST_LANES(PAIR_AT, at));
    return WORD_PAIRS(pairs.even, pairs.odd);
}
