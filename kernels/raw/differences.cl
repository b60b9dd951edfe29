// SPDX-License-Identifier: LGPL-2.1-or-later
// The second half of directional demosaicing. NEAR() is a sample's difference from green, and GREEN() is green. A
// missing colour takes the differences of its nearest samples, and most from those whose green is like the pixel's.

#include "common.cl"
#include "lanes.cl"
#include "raw/demosaic.cl"

#define UNLIKENESS(a, d) (apart(GREEN(a, d), GREEN(0, 0)) + 1.0f / 16)

// The mean of two values with the weights 1 / a and 1 / b, which takes only one division.
FUNCTION floatN mean_of_two(floatN first, floatN a, floatN second, floatN b)
{
    return (first * b + second * a) / (a + b);
}

FUNCTION Pixels demosaic(NEIGHBOURHOOD, intN is_green, intN red_row)
{
    const floatN from_row = mean_of_two(NEAR(-1, 0), UNLIKENESS(-1, 0), NEAR(1, 0), UNLIKENESS(1, 0));
    const floatN from_column = mean_of_two(NEAR(0, -1), UNLIKENESS(0, -1), NEAR(0, 1), UNLIKENESS(0, 1));
    const floatN a = 1.0f / UNLIKENESS(-1, -1), b = 1.0f / UNLIKENESS(1, -1);
    const floatN c = 1.0f / UNLIKENESS(-1, 1), d = 1.0f / UNLIKENESS(1, 1);
    const floatN from_corners =
        (a * NEAR(-1, -1) + b * NEAR(1, -1) + c * NEAR(-1, 1) + d * NEAR(1, 1)) / (a + b + c + d);

    // Besides green, a row has samples of either red or blue. That is its own colour, and the third is the other.
    const floatN own = SATURATE(GREEN(0, 0) + (is_green ? from_row : NEAR(0, 0)));
    const floatN other = SATURATE(GREEN(0, 0) + (is_green ? from_column : from_corners));
    return FOUR(Pixels, red_row ? own : other, SATURATE(GREEN(0, 0)), red_row ? other : own, (floatN)(0.0f));
}
