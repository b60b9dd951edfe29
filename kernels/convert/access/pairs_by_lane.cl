// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads pairs on a CPU from any places. It is inlined, so that two rows share the work of taking the offsets out of
// their vector.

#include "common.cl"
#include "convert/access/pairs.cl"
#include "convert/read/cells.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

typedef ulong __attribute__((aligned(1))) StoredPair;

FUNCTION WordPairs load_pairs(const int c, intN at, int start, PARAMETERS)
{
    global const uchar *data = SRC_DATA(SRC_PLANE(c)) + start;
    const int cell = SRC_CELL_BYTES(c);
#define SHORT_OF_LANE(offset) (uint)(*(global const StoredShort *)(data + (uint)(offset)))
#define WORD_OF_LANE(offset) *(global const StoredWord *)(data + (uint)(offset))
    if (cell == 1)
        return split_words(FOR_LANES(SHORT_OF_LANE, at), c);
#define BOTH_OF_LANE(offset) *(global const StoredPair *)(data + (uint)(offset))
    if (cell == 4) {
        const uint16 low =
            as_uint16(((ulong8)(BOTH_OF_LANE(at.s0), BOTH_OF_LANE(at.s1), BOTH_OF_LANE(at.s2), BOTH_OF_LANE(at.s3),
                                BOTH_OF_LANE(at.s4), BOTH_OF_LANE(at.s5), BOTH_OF_LANE(at.s6), BOTH_OF_LANE(at.s7))));
        const uint16 high =
            as_uint16(((ulong8)(BOTH_OF_LANE(at.s8), BOTH_OF_LANE(at.s9), BOTH_OF_LANE(at.sa), BOTH_OF_LANE(at.sb),
                                BOTH_OF_LANE(at.sc), BOTH_OF_LANE(at.sd), BOTH_OF_LANE(at.se), BOTH_OF_LANE(at.sf))));
        return WORD_PAIRS((uintN)(low.even, high.even), (uintN)(low.odd, high.odd));
    }
    const uintN first = FOR_LANES(WORD_OF_LANE, at);
    if (cell == 2)
        return split_words(first, c);
    // A whole word at the second cell might reach past the buffer. So it is loaded a little early, and shifted.
    const int spare = 4 - SRC_WORD_BYTES(c);
    data += cell - spare;
    return WORD_PAIRS(first, FOR_LANES(WORD_OF_LANE, at) >> (uint)(8 * spare));
}
