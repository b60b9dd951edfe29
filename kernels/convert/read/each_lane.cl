// SPDX-License-Identifier: LGPL-2.1-or-later
// Interpolates on a GPU. Finishing one lane before the next takes fewer registers than working on all of them at once.

#include "common.cl"
#include "convert/read/positions.cl"
#include "lanes.cl"

// The host chooses corners.cl or texture.cl to define this.
FUNCTION float4 filtered_pixel(const int components, uint2 position, PARAMETERS);

#define LANE_PIXEL(own) filtered_pixel(components, TRANSPOSED ? (uint2)(down, own) : (uint2)(own, down), ARGUMENTS)

// `across` has each lane's position along the output's row, and `down` is the position that they all share.
FUNCTION Pixels interpolate(const int components, uintN across, uint down, PARAMETERS)
{
    const Pixels by_lane = (Pixels)(LIST_LANES(LANE_PIXEL, across));
    return by_lane.s048c159d26ae37bf;
}
