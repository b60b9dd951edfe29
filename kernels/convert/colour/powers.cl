// SPDX-License-Identifier: LGPL-2.1-or-later
// Logarithms and powers. OpenCL's own are slow, and on a small GPU they need tables in memory.

#include "common.cl"
#include "lanes.cl"

#define LN_2 0.69314718f

#if LANES > 1 && !ON_CPU
#define HAS_FAST_POWERS 1
#define LOG2(lanes) native_log2(lanes)
#define EXP2(lanes) native_exp2(lanes)
#else
// A CPU's library spends most of its time on cases that do not arise here. Both series are good to single precision.
#define LOG2(lanes) series_log2(lanes)
#define EXP2(lanes) series_exp2(lanes)

FUNCTION floatN series_log2(floatN x)
{
    // The mantissa is taken from the root of 1/2 to the root of 2, where the series of atanh converges quickly.
    const uint root_of_half = 0x3f3504f3u;
    const uintN bits = BITS_OF(x) + (0x3f800000u - root_of_half);
    const floatN mantissa = FLOATS_IN((bits & 0x7fffffu) + root_of_half);
    const floatN s = (mantissa - 1.0f) / (mantissa + 1.0f);
    const floatN s2 = s * s;
    const floatN series = 2 / LN_2 + s2 * (2 / LN_2 / 3 + s2 * (2 / LN_2 / 5 + s2 * (2 / LN_2 / 7)));
    return s * series + (TO_FLOATS(bits >> 23) - 127.0f);
}

// For x from -127 to 127.
FUNCTION floatN series_exp2(floatN x)
{
    const intN exponent = TO_INTS(x + 127.5f);
    const floatN t = (x - TO_FLOATS(exponent - 127)) * LN_2;
    const floatN t2 = t * t;
    const floatN tail = (1.0f / 24 + t * (1.0f / 120)) + t2 * (1.0f / 720);
    return ((1.0f + t) + t2 * ((0.5f + t * (1.0f / 6)) + t2 * tail)) * FLOATS_IN(exponent << 23);
}
#endif

FUNCTION floatN power(floatN x, float exponent)
{
    return EXP2(LOG2(x) * exponent);
}
