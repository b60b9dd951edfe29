// SPDX-License-Identifier: LGPL-2.1-or-later
// Looks places up in a map, as PixelMap::at() in gst/image does.

#include "common.cl"
#include "lanes.cl"
#include "warp/places.cl"

// An x and a y for each of the map's pixels.
PARAMETER(global const float2 *, map)
PARAMETER(int2, map_size)
// Neighbouring entries that are further apart than this lie across a seam.
PARAMETER(float, longest_step)
// Each pixel of the output lies on an entry, and its neighbour on the next one.
PARAMETER(int, follows_entries)

// From the nearest entry to another. It is 0 if the other is a hole or lies across a seam.
FUNCTION float2 step_towards(float2 entry, float2 nearest, float longest)
{
    const float2 step = entry - nearest;
    return fabs(step.x) + fabs(step.y) <= longest ? step : (float2)(0.0f);
}

FUNCTION float2 looked_up(float x, float y, PARAMETERS)
{
    // These comparisons turn a NaN into 0.
    const int left = (int)LEAST(MOST(x, 0.0f), (float)MOST(map_size.x - 2, 0));
    const int top = (int)LEAST(MOST(y, 0.0f), (float)MOST(map_size.y - 2, 0));
    const float right_share = x - (float)left;
    const float lower_share = y - (float)top;
    global const float2 *upper = map + (top * map_size.x + left);
    global const float2 *lower = upper + (map_size.y > 1 ? map_size.x : 0);
    const int next = map_size.x > 1;
    const float2 a = upper[0], b = upper[next], c = lower[0], d = lower[next];
    const bool is_right = right_share >= 0.5f - slack;
    const float2 nearest = lower_share >= 0.5f - slack ? (is_right ? d : c) : (is_right ? b : a);
#define STEP_ALONG(first, second)                                                                                      \
    (step_towards(first, nearest, longest_step) * (1.0f - right_share) +                                               \
     step_towards(second, nearest, longest_step) * right_share)
    return nearest + (STEP_ALONG(a, b) * (1.0f - lower_share) + STEP_ALONG(c, d) * lower_share);
}

#if LANES == 16
typedef union {
    floatN all;
    float each[LANES];
} Lanes;

// A loop in a function that is not inlined, because sixteen inlined look-ups take a CPU's compiler seconds.
RARE Pixels each_looked_up(floatN x, floatN y, PARAMETERS)
{
    Lanes across = {x};
    Lanes down = {y};
    for (int i = 0; i < LANES; i++) {
        const float2 place = looked_up(across.each[i], down.each[i], ARGUMENTS);
        across.each[i] = place.x;
        down.each[i] = place.y;
    }
    return FOUR(Pixels, across.all, down.all, x, y);
}
#endif

FUNCTION Pixels corrected(floatN x, floatN y, const int is_run, PARAMETERS)
{
#if LANES == 1
    return (float4)(looked_up(x, y, ARGUMENTS), x, y);
#else
    // If the pixels lie exactly on neighbouring entries, all inside the map, two vector loads replace the look-ups.
    if (is_run && follows_entries && x.s0 > -0.5f && x.s0 < (float)(map_size.x - LANES) + 0.5f && y.s0 > -0.5f &&
        y.s0 < (float)map_size.y - 0.5f) {
        global const float *entries =
            (global const float *)(map + ((int)(y.s0 + 0.5f) * map_size.x + (int)(x.s0 + 0.5f)));
        const floatN low = JOIN(vload, LANES)(0, entries);
        const floatN high = JOIN(vload, LANES)(1, entries);
        return FOUR(Pixels, (floatN)(low.even, high.even), (floatN)(low.odd, high.odd), x, y);
    }
#if LANES == 16
    return each_looked_up(x, y, ARGUMENTS);
#else
    const float8 places = (float8)(looked_up(x.s0, y.s0, ARGUMENTS), looked_up(x.s1, y.s1, ARGUMENTS),
                                   looked_up(x.s2, y.s2, ARGUMENTS), looked_up(x.s3, y.s3, ARGUMENTS));
    return FOUR(Pixels, places.even, places.odd, x, y);
#endif
#endif
}
