// SPDX-License-Identifier: LGPL-2.1-or-later
// Fills in a mosaic by the gradient-corrected filters of Malvar, He and Cutler.

#include "common.cl"
#include "lanes.cl"
#include "raw/demosaic.cl"

FUNCTION Pixels demosaic(NEIGHBOURHOOD, intN is_green, intN red_row)
{
    const floatN centre = NEAR(0, 0);
    const floatN near_x = NEAR(-1, 0) + NEAR(1, 0);
    const floatN near_y = NEAR(0, -1) + NEAR(0, 1);
    const floatN far_x = NEAR(-2, 0) + NEAR(2, 0);
    const floatN far_y = NEAR(0, -2) + NEAR(0, 2);
    const floatN corners = (NEAR(-1, -1) + NEAR(1, -1)) + (NEAR(-1, 1) + NEAR(1, 1));

    const floatN green = 0.25f * (near_x + near_y) + (0.5f * centre - 0.125f * (far_x + far_y));
    const floatN from_corners = 0.25f * corners + (0.75f * centre - 0.1875f * (far_x + far_y));
    const floatN at_green = 0.625f * centre - 0.125f * corners;
    const floatN from_row = 0.5f * near_x + (0.0625f * far_y + (at_green - 0.125f * far_x));
    const floatN from_column = 0.5f * near_y + (0.0625f * far_x + (at_green - 0.125f * far_y));

    // Besides green, a row has samples of either red or blue. That is its own colour, and the third is the other.
    const floatN own = SATURATE(is_green ? from_row : centre);
    const floatN other = SATURATE(is_green ? from_column : from_corners);
    return FOUR(Pixels, red_row ? own : other, SATURATE(is_green ? centre : green), red_row ? other : own,
                (floatN)(0.0f));
}
