// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds where samples of the output lie in the source, in which pixel centres are whole numbers.

#include "common.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

// The rows of a projective matrix, as the bits of floats. It leads from the output, counted from its centre, to the
// flat picture. The last row counts only with `has_horizon`.
PARAMETER(int4, to_flat_x)
PARAMETER(int4, to_flat_y)
PARAMETER(int4, to_flat_w)
PARAMETER(int, has_horizon)
// The left, top, right and bottom of what the crop leaves of the flat picture, as the bits of floats.
PARAMETER(int4, shown)
PARAMETER(int, may_be_cropped)
// A lens or a map leads on from the flat picture, and `to_samples` scales and shifts its result.
CONSTANT(CORRECTS)
PARAMETER(float4, to_samples)
// The pixels that may be read, all inclusive.
PARAMETER(int4, region)
// The offset of the first chroma sample from the first pixel: across and down in the output, and then in the input.
PARAMETER(float4, chroma_sites)
// How far a place may miss a boundary and still count as on it.
PARAMETER(float, slack)

#if CORRECTS
// The host chooses pinhole.cl, fisheye.cl or map.cl to define this. It takes a place in the flat picture, and returns
// the place in the input in c0 and c1. `is_run` is 1 if the lanes are neighbouring pixels, and 0 if they are chroma
// samples.
FUNCTION Pixels corrected(floatN x, floatN y, const int is_run, PARAMETERS);
#endif

// A place in the source is in c0 and c1, and the one in the flat picture in c2 and c3.
typedef Pixels Places;

// A NaN gives `low`, so that no number can lead to a read outside the region.
FUNCTION floatN between(floatN lanes, float low, float high)
{
    return at_most(at_least(lanes, low), high);
}

FUNCTION floatN by_row(int4 row, floatN x, floatN y)
{
    return x * as_float(row.x) + (y * as_float(row.y) + as_float(row.z));
}

// `chroma` is 1 for the output's chroma grid. x and y are in pixels from the output's centre.
FUNCTION Places places_at(const int chroma, floatN x, floatN y, PARAMETERS)
{
    floatN u = by_row(IN_SLOT(to_flat_x), x, y);
    floatN v = by_row(IN_SLOT(to_flat_y), x, y);
    if (has_horizon) {
        // What lies behind the camera has no place, like a hole in a map.
        const floatN depth = by_row(IN_SLOT(to_flat_w), x, y);
        const floatN inverse = depth > 0.0f ? 1.0f / depth : (floatN)(NAN);
        u *= inverse;
        v *= inverse;
    }
#if CORRECTS
    const Pixels source = corrected(u, v, !chroma, ARGUMENTS);
    return FOUR(Places, source.c0 * to_samples.x + to_samples.z, source.c1 * to_samples.y + to_samples.w, u, v);
#else
    return FOUR(Places, u, v, u, v);
#endif
}

// `chroma` is 1 for the input's chroma grid, in which these are then counted.
FUNCTION int2 grid_shifts(const int chroma)
{
    return chroma * (int2)(SRC_X_SHIFT, SRC_Y_SHIFT);
}

FUNCTION int2 grid_size(const int chroma, PARAMETERS)
{
    return ((src_size - 1) >> grid_shifts(chroma)) + 1;
}

FUNCTION float4 grid_region(const int chroma, PARAMETERS)
{
    const int4 corners = IN_SLOT(region) >> grid_shifts(chroma).xyxy;
    return (float4)((float)corners.x, (float)corners.y, (float)corners.z, (float)corners.w);
}

FUNCTION floatN column_of(const int chroma, Places places, PARAMETERS)
{
    const floatN column = chroma ? (places.c0 - chroma_sites.z) * (1.0f / (1 << SRC_X_SHIFT)) : places.c0;
    return between(column, grid_region(chroma, ARGUMENTS).x, grid_region(chroma, ARGUMENTS).z);
}

FUNCTION floatN row_of(const int chroma, Places places, PARAMETERS)
{
    const floatN row = grid_shifts(chroma).y ? (places.c1 - chroma_sites.w) * (1.0f / (1 << SRC_Y_SHIFT)) : places.c1;
    return between(row, grid_region(chroma, ARGUMENTS).y, grid_region(chroma, ARGUMENTS).w);
}

// The square of how far a place lies beyond the centres of the region's outermost pixels, or 1 if the crop hides it.
// has_source() tests the result. It is a number and not a vector of booleans, which a CPU's compiler would pack and
// unpack around each branch.
FUNCTION floatN overhang_of(Places places, PARAMETERS)
{
    const floatN across = places.c0 - column_of(0, places, ARGUMENTS);
    const floatN down = places.c1 - row_of(0, places, ARGUMENTS);
    const floatN overhang = MOST(across * across, down * down);
    if (!may_be_cropped)
        return overhang;
    const float4 crop = as_float4(IN_SLOT(shown));
    return (places.c2 >= crop.x) & (places.c3 >= crop.y) & (places.c2 <= crop.z) & (places.c3 <= crop.w) ? overhang
                                                                                                         : ALL(1.0f);
}

FUNCTION intN has_source(floatN overhang, PARAMETERS)
{
    return overhang <= (0.5f + slack) * (0.5f + slack);
}

// The first of two neighbours, which is not the last sample unless that is the only one.
FUNCTION intN first_of_two(floatN place, int samples)
{
    return TO_INTS(at_most(place, (float)MOST(samples - 2, 0)));
}
