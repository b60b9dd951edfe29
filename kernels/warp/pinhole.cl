// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenCV's pinhole lens.

#include "common.cl"
#include "lanes.cl"
#include "warp/places.cl"

// k1, k2, k3 and twice p1; and k4, k5, k6 and twice p2.
PARAMETER(float4, numerator)
PARAMETER(float4, denominator)
PARAMETER(int, is_rational)
PARAMETER(int, has_prism_or_tilt)
// s1 to s4.
PARAMETER(float4, prism)
// Of the matrix that tilts the sensor: the factors of x and y on the diagonal, those in the divisor, and that of x in
// y.
PARAMETER(float4, tilt)
PARAMETER(float, tilt_shear)

FUNCTION Pixels corrected(floatN x, floatN y, const int is_run, PARAMETERS)
{
    const floatN rr = x * x + y * y;
    floatN scale = 1.0f + rr * (numerator.x + rr * (numerator.y + rr * numerator.z));
    if (is_rational)
        scale /= 1.0f + rr * (denominator.x + rr * (denominator.y + rr * denominator.z));
    // The tangential terms, rearranged so that both coordinates share most of them.
    scale += x * denominator.w + y * numerator.w;
    floatN across = x * scale + rr * (0.5f * denominator.w);
    floatN down = y * scale + rr * (0.5f * numerator.w);
    if (has_prism_or_tilt) {
        across += rr * (prism.x + rr * prism.y);
        down += rr * (prism.z + rr * prism.w);
        const floatN inverse = 1.0f / (across * tilt.z + down * tilt.w + 1.0f);
        down = (across * tilt_shear + down * tilt.y) * inverse;
        across *= tilt.x * inverse;
    }
    return FOUR(Pixels, across, down, x, y);
}
