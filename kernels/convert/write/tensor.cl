// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes a tensor's values of R, G and B from 0 to 1.

#include "common.cl"
#include "convert/write/codes.cl"
#include "formats.cl"
#include "lanes.cl"

CONSTANT(IS_SIGNED)
PARAMETER(float4, tensor_scale)
PARAMETER(float4, tensor_bias)

FUNCTION uintN encode_one(floatN value, const int c, int x, int y, PARAMETERS)
{
    value = SATURATE(value) * PICK(tensor_scale, c) + PICK(tensor_bias, c);
#if DST_DEPTH(0) == 32
    return BITS_OF(value);
#elif DST_DEPTH(0) == 16
    ushortN halves;
    STORE_HALVES(value, (half *)&halves);
    return WIDEN(halves);
#else
    // The bias holds the half that makes this a rounding, and has moved int8 to the range from 0 to 255.
    return BITS_OF(TO_INTS(clamp(value, 0.0f, 255.0f))) ^ (IS_SIGNED ? 0x80u : 0u);
#endif
}
