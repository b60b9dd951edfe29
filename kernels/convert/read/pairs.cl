// SPDX-License-Identifier: LGPL-2.1-or-later
// Reads pairs of neighbours at any places. All components of a call are on one grid, in which the places are
// counted.

#include "common.cl"
#include "convert/access/pairs.cl"
#include "convert/read/cells.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

// Adds each lane's pair to `sum`, with a weight for its first sample and one for its second. `moved` takes all lanes
// that many samples along and rows down. To move along, the rows must have room beyond their ends.
FUNCTION Pixels add_pairs(Pixels sum, const int components, intN columns, intN rows, int2 moved, floatN first_weight,
                          floatN second_weight, PARAMETERS)
{
    WordPairs words;
#define ADD_PAIRS(c, member)                                                                                           \
    if (HAS(SRC_COMPONENTS, c) && HAS(components, c)) {                                                                \
        const int stride = PICK(src_stride, SRC_PLANE(c));                                                             \
        const int start = PICK(src_offset, SRC_PLANE(c)) + 4 * SRC_WORD(c) + moved.x * SRC_CELL_BYTES(c);              \
        if (!SHARES_WORD(components, c))                                                                               \
            words = load_pairs(c, rows * stride + columns * SRC_CELL_BYTES(c), start + moved.y * stride, ARGUMENTS);   \
        sum.member = value_in(words.c0, components, c) * first_weight +                                                \
                     (value_in(words.c1, components, c) * second_weight + sum.member);                                 \
    }
    ADD_PAIRS(0, c0)
    ADD_PAIRS(1, c1)
    ADD_PAIRS(2, c2)
    ADD_PAIRS(3, c3)
    return sum;
}
