// SPDX-License-Identifier: LGPL-2.1-or-later
// The reader of a warp, in which each lane has a column and a row of its own. All components of a call are on one grid,
// in which those are counted. The host chooses neighbours_by_lane.cl or neighbours_by_pixel.cl to define it.

#include "common.cl"
#include "lanes.cl"

// Adds each lane's sample and the next one in its row to `sum`, with a weight for each. All lanes move down by `below`
// rows.
FUNCTION Pixels add_neighbours(Pixels sum, const int components, intN columns, intN rows, int below,
                               floatN first_weight, floatN second_weight, PARAMETERS);

// Interpolates between the pairs in these rows and those `below` them.
FUNCTION Pixels among_four(const int components, intN columns, intN rows, int below, floatN right, floatN down,
                           PARAMETERS);
