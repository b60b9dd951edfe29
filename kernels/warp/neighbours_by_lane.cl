// SPDX-License-Identifier: LGPL-2.1-or-later
// The fast reader of a warp.

#include "common.cl"
#include "convert/access/pairs.cl"
#include "convert/read/cells.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"
#include "warp/neighbours.cl"

FUNCTION Pixels add_neighbours(Pixels sum, const int components, intN columns, intN rows, int below,
                               floatN first_weight, floatN second_weight, PARAMETERS)
{
    WordPairs words;
#define ADD_NEIGHBOURS(c, member)                                                                                      \
    if (HAS(SRC_COMPONENTS, c) && HAS(components, c)) {                                                                \
        const int stride = PICK(src_stride, SRC_PLANE(c));                                                             \
        if (!SHARES_WORD(components, c))                                                                               \
            words = load_pairs(c, rows * stride + columns * SRC_CELL_BYTES(c),                                         \
                               PICK(src_offset, SRC_PLANE(c)) + 4 * SRC_WORD(c) + below * stride, ARGUMENTS);          \
        sum.member = value_in(words.c0, components, c) * first_weight +                                                \
                     (value_in(words.c1, components, c) * second_weight + sum.member);                                 \
    }
    ADD_NEIGHBOURS(0, c0)
    ADD_NEIGHBOURS(1, c1)
    ADD_NEIGHBOURS(2, c2)
    ADD_NEIGHBOURS(3, c3)
    return sum;
}

FUNCTION Pixels among_four(const int components, intN columns, intN rows, int below, floatN right, floatN down,
                           PARAMETERS)
{
    const floatN left = 1.0f - right;
    return mixed(add_neighbours(NO_PIXELS, components, columns, rows, 0, left, right, ARGUMENTS),
                 add_neighbours(NO_PIXELS, components, columns, rows, below, left, right, ARGUMENTS), down);
}
