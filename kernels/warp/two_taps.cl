// SPDX-License-Identifier: LGPL-2.1-or-later
// Blends the four samples around each place, or takes the nearest of them.

#include "common.cl"
#include "lanes.cl"
#include "warp/filter.cl"
#include "warp/neighbours.cl"
#include "warp/places.cl"

PARAMETER(int, takes_nearest)

// This filter has the same width everywhere, so it needs no strides, and any value will do.
FUNCTION Pixels strides_at(const int chroma, Places places, floatN x, floatN y, PARAMETERS)
{
    return places;
}

FUNCTION Pixels filtered_at(const int components, const int chroma, Places places, Pixels strides, PARAMETERS)
{
    const floatN x = column_of(chroma, places, ARGUMENTS);
    const floatN y = row_of(chroma, places, ARGUMENTS);
    const intN columns = first_of_two(x, grid_size(chroma, ARGUMENTS).x);
    const intN rows = first_of_two(y, grid_size(chroma, ARGUMENTS).y);
    floatN right = x - TO_FLOATS(columns);
    floatN down = y - TO_FLOATS(rows);
    if (takes_nearest) {
        right = right >= 0.5f - slack ? ALL(1.0f) : ALL(0.0f);
        down = down >= 0.5f - slack ? ALL(1.0f) : ALL(0.0f);
    }
    return among_four(components, columns, rows, grid_size(chroma, ARGUMENTS).y > 1, right, down, ARGUMENTS);
}
