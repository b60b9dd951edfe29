// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenCV's pinhole lens.

#include "common.cl"
#include "lanes.cl"
#include "warp/places.cl"

// k1, k2, k3 and twice p1; and k4, k5, k6 and twice p2.
PARAMETER(float4, numerator)
PARAMETER(float4, denominator)
PARAMETER(int, is_rational)

FUNCTION Pixels corrected(floatN x, floatN y, const int is_run, PARAMETERS)
{
    const floatN rr = x * x + y * y;
    floatN scale = 1.0f + rr * (numerator.x + rr * (numerator.y + rr * numerator.z));
    if (is_rational)
        scale /= 1.0f + rr * (denominator.x + rr * (denominator.y + rr * denominator.z));
    // The tangential terms, rearranged so that both coordinates share most of them.
    scale += x * denominator.w + y * numerator.w;
    return FOUR(Pixels, x * scale + rr * (0.5f * denominator.w), y * scale + rr * (0.5f * numerator.w), x, y);
}
