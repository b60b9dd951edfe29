// SPDX-License-Identifier: LGPL-2.1-or-later
// Keeps values as they are, for a later pass.

#include "common.cl"
#include "convert/write/codes.cl"
#include "lanes.cl"

FUNCTION uintN encode_one(floatN value, const int c, int x, int y, PARAMETERS)
{
    return BITS_OF(value);
}
