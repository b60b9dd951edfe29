// SPDX-License-Identifier: LGPL-2.1-or-later
// The first half of directional demosaicing. Each of the four sides gives an estimate of green, which counts for less
// the more the picture changes on that side. It gives each sample's difference from green, and green.

#include "common.cl"
#include "lanes.cl"
#include "raw/demosaic.cl"

// (a, d) is one step across or down, towards the side. The change is measured in that direction, along the pixel's own
// line and the two lines beside it.
#define ESTIMATE(a, d) (NEAR(a, d) + 0.5f * (NEAR(0, 0) - NEAR(2 * (a), 2 * (d))))
#define CHANGE(a, d)                                                                                                   \
    (apart(NEAR(a, d), NEAR(-(a), -(d))) + apart(NEAR(0, 0), NEAR(2 * (a), 2 * (d))) +                                 \
     0.5f * (apart(NEAR(d, a), NEAR(2 * (a) + (d), 2 * (d) + (a))) +                                                   \
             apart(NEAR(-(d), -(a)), NEAR(2 * (a) - (d), 2 * (d) - (a)))))
#define ADD_SIDE(a, d)                                                                                                 \
    weight = 1.0f / (CHANGE(a, d) + 1.0f / 64);                                                                        \
    sum += weight * ESTIMATE(a, d);                                                                                    \
    weights += weight;

FUNCTION Pixels demosaic(NEIGHBOURHOOD, intN is_green, intN red_row)
{
    const floatN zero = (floatN)(0.0f);
    floatN weight, sum = zero, weights = zero;
    ADD_SIDE(0, -1)
    ADD_SIDE(-1, 0)
    ADD_SIDE(1, 0)
    ADD_SIDE(0, 1)
    const floatN green = is_green ? NEAR(0, 0) : sum / weights;
    return FOUR(Pixels, NEAR(0, 0) - green, green, zero, zero);
}
