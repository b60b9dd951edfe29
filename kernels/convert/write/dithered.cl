// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes video codes of values from 0 to 1 with an 8x8 ordered dither, in multiples of 2^dither_shift.

#include "common.cl"
#include "convert/write/codes.cl"
#include "formats.cl"
#include "lanes.cl"

PARAMETER(int, dither_shift)
// 2^-dither_shift.
PARAMETER(float, dither_scale)

// The three low bits in reverse order, two places apart.
#define SPREAD_BITS(i) (((i)&1) << 4 | ((i)&2) << 1 | ((i)&4) >> 2)

// The dither matrix's thresholds plus 1, so strictly between 1 and 2. An entry's rank is written straight into the
// mantissa of the float 1. x is a multiple of LANES, so each lane's own part of the rank is a constant.
FUNCTION floatN dither_thresholds(int x, int y)
{
    const int shared = (SPREAD_BITS(x ^ y) << 1 | SPREAD_BITS(y)) << 17 | 0x3f810000;
    return FLOATS_IN(SPREAD_BITS(LANE_NUMBERS) << 18 ^ shared);
}

FUNCTION uintN encode_one(floatN value, const int c, int x, int y, PARAMETERS)
{
    const int highest = (1 << DST_DEPTH(c)) - 1;
    const intN steps = TO_INTS(SATURATE(value) * (highest * dither_scale) + dither_thresholds(x, y)) - 1;
    return BITS_OF(LEAST(steps, (intN)(highest >> dither_shift)) << dither_shift);
}
