// SPDX-License-Identifier: LGPL-2.1-or-later
// What the ways to load pairs share. A pair is a cell and the next one in its row.

#include "common.cl"
#include "formats.cl"
#include "lanes.cl"

// Every pair begins in an even column.
CONSTANT(EVEN_COLUMNS)

// Each lane's first word is in c0, and its second in c1.
typedef Codes WordPairs;
#define WORD_PAIRS(first, second) FOUR(WordPairs, first, second, NO_WORDS, NO_WORDS)

// The host chooses one of the files pairs_by_*.cl to define this. `start` is the bytes from the buffer's start that all
// lanes share, and `at` each lane's further bytes to the component's word. For pairs_by_permute.cl all lanes must lie
// in one row.
FUNCTION WordPairs load_pairs(const int c, intN at, int start, PARAMETERS);

// The two cells together are no more than a word.
#define PAIR_FITS_WORD(c) (SRC_CELL_BYTES(c) <= 2)

FUNCTION WordPairs split_words(uintN words, const int c)
{
    return WORD_PAIRS(words, words >> (uint)(8 * SRC_CELL_BYTES(c) % 32));
}
