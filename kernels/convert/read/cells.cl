// SPDX-License-Identifier: LGPL-2.1-or-later
// What the fast readers share. A cell is the bytes after which a component repeats: 1, 2, 3, 4, 6 or 8 of them. The
// readers find the word of the cell that holds a component, and this file takes the component out of that word.

#include "common.cl"
#include "convert/access/runs.cl"
#include "formats.cl"
#include "lanes.cl"

#define SRC_WORD(c) (SRC_BIT(c) / 32)
#define SRC_WORD_BYTES(c) LEAST(SRC_CELL_BYTES(c) - 4 * SRC_WORD(c), 4)

// Whether a component is in the word that was just read for the one before it.
#define SHARES_WORD(components, c)                                                                                     \
    (SHARES_PLANE(components, c) && SRC_WORD(c) == SRC_WORD((c)-1) && SRC_CELL_BYTES(c) == SRC_CELL_BYTES((c)-1))

typedef ushort __attribute__((aligned(LEAST(ALIGNMENT, 2)))) StoredShort;
typedef uint __attribute__((aligned(LEAST(ALIGNMENT, 4)))) StoredWord;

FUNCTION uint load_word(global const uchar *at, const int c)
{
    global const StoredShort *shorts = (global const StoredShort *)at;
    if (SRC_WORD_BYTES(c) == 1)
        return at[0];
    if (SRC_WORD_BYTES(c) == 2)
        return shorts[0];
    if (SRC_WORD_BYTES(c) == 3)
        return at[0] | at[1] << 8 | at[2] << 16;
    return SRC_CELL_BYTES(c) == 6 ? shorts[0] | (uint)shorts[1] << 16 : *(global const StoredWord *)at;
}

FUNCTION uintN code_in(uintN words, const int c)
{
    return (words >> (uint)(SRC_BIT(c) % 32)) & (0xffffffffu >> (32 - SRC_DEPTH(c)));
}

FUNCTION floatN value_in(uintN words, const int components, const int c)
{
    if (!HAS(components, c))
        return (floatN)(0.0f);
    return SRC_DEPTH(c) == 32 ? FLOATS_IN(words) : values_of_codes(code_in(words, c));
}

FUNCTION Pixels values_in(Codes words, const int components)
{
    return FOUR(Pixels, value_in(words.c0, components, 0), value_in(words.c1, components, 1),
                value_in(words.c2, components, 2), value_in(words.c3, components, 3));
}
