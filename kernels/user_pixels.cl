// SPDX-License-Identifier: LGPL-2.1-or-later
// Shows the results of a user's pixel function to the samplers as an RGBA picture of the output's size.

float4 gstcl_call_user(Input from, int2 to, global const int *tables);

INLINE void compute_samples(Samples *samples, const Source *source, const int components, intN x, intN y)
{
    IntLanes columns, rows;
    columns.all = x;
    rows.all = y;
    UintLanes results[4];
    // The function may be long, so it is not repeated for each lane.
#pragma unroll 1
    for (int i = 0; i < LANES; i++)
        set_lane(results, i, as_uint4(gstcl_call_user(source, (int2)(columns.lane[i], rows.lane[i]), source->tables)));
#pragma unroll
    for (int c = 0; c < 4; c++)
        samples->c[c] = clamp_lanes(as_floatN(results[c].all), 1.0f);
}
