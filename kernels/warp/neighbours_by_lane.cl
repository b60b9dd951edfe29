// SPDX-License-Identifier: LGPL-2.1-or-later
// The fast reader of a warp.

#include "common.cl"
#include "convert/read/pairs.cl"
#include "lanes.cl"
#include "warp/neighbours.cl"

FUNCTION Pixels add_neighbours(Pixels sum, const int components, intN columns, intN rows, int below,
                               floatN first_weight, floatN second_weight, PARAMETERS)
{
    return add_pairs(sum, components, columns, rows, (int2)(0, below), first_weight, second_weight, ARGUMENTS);
}

FUNCTION Pixels among_four(const int components, intN columns, intN rows, int below, floatN right, floatN down,
                           PARAMETERS)
{
    const floatN left = 1.0f - right;
    return mixed(add_neighbours(NO_PIXELS, components, columns, rows, 0, left, right, ARGUMENTS),
                 add_neighbours(NO_PIXELS, components, columns, rows, below, left, right, ARGUMENTS), down);
}
