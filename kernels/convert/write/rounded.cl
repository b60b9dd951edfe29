// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes video codes of values from 0 to 1 by rounding.

#include "common.cl"
#include "convert/write/codes.cl"
#include "formats.cl"
#include "lanes.cl"

FUNCTION uintN encode_one(floatN value, const int c, int x, int y, PARAMETERS)
{
    const uint highest = (1u << DST_DEPTH(c)) - 1;
#if LANES == 1
    return (uint)(SATURATE(value) * highest + 0.5f);
#elif CLAMPS_WHILE_PACKING
    return BITS_OF(TO_INTS(value * (float)highest + 0.5f));
#else
    // Adding 2^23 leaves the rounded code in the float's low bits, with no conversion.
    return BITS_OF(SATURATE(value) * (float)highest + 0x1p23f) & highest;
#endif
}
