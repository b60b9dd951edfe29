// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenCV's fisheye lens.

#include "common.cl"
#include "lanes.cl"
#include "warp/places.cl"

// k1 to k4.
PARAMETER(float4, distortion)

// atan(t) / t for t from 0 to 1, within 2e-8, given t squared: Abramowitz and Stegun, 4.4.49. A driver's atan() is a
// long function, and on a CPU a call for each lane.
FUNCTION floatN arc_ratio(floatN tt)
{
    const floatN high =
        0.1065626393f + tt * (-0.0752896400f + tt * (0.0429096138f + tt * (-0.0161657367f + tt * 0.0028662257f)));
    return 1.0f + tt * (-0.3333314528f + tt * (0.1999355085f + tt * (-0.1420889944f + tt * high)));
}

FUNCTION Pixels corrected(floatN x, floatN y, const int is_run, PARAMETERS)
{
    const floatN rr = x * x + y * y;
    // Beyond a radius of 1 the series is used on the radius's inverse, since atan(r) = pi / 2 - atan(1 / r).
    const floatN inverse = 1.0f / sqrt(MOST(rr, (floatN)(1.0f)));
    const floatN near = arc_ratio(LEAST(rr, inverse * inverse));
    // The angle to the axis, over the distance from it.
    const floatN ratio = rr > 1.0f ? (M_PI_2_F - near * inverse) * inverse : near;
    const floatN aa = ratio * ratio * rr;
    const floatN scale =
        ratio * (1.0f + aa * (distortion.x + aa * (distortion.y + aa * (distortion.z + aa * distortion.w))));
    return FOUR(Pixels, x * scale, y * scale, x, y);
}
