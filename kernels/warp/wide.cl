// SPDX-License-Identifier: LGPL-2.1-or-later
// A filter that grows wider wherever the warp shrinks the picture. See WarpFilter in gst/nodes/warp/warps.hpp. The last
// number of `to_flat_x` is its most_reduction.

#include "common.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"
#include "warp/filter.cl"
#include "warp/neighbours.cl"
#include "warp/places.cl"

PARAMETER(int, is_sinc)
// Its lobes, 1 / sharpness, sharpen and window.
PARAMETER(float4, filter)
PARAMETER(float4, inner)
PARAMETER(float4, outer)

FUNCTION floatN cubic(float4 k, floatN d)
{
    return k.x + d * (k.y + d * (k.z + d * k.w));
}

// The square of the smaller of two distances. Taking the smaller ignores a jump across a map's seam. If either is NaN,
// as beside a hole, the result is 0.
FUNCTION floatN least_square(floatN a, floatN b)
{
    a *= a;
    b *= b;
    return a <= b ? a : b < a ? b : ALL(0.0f);
}

// A place without a source gets 0, so that it does not make the other lanes' loops longer.
FUNCTION Pixels strides_at(const int chroma, Places places, floatN x, floatN y, PARAMETERS)
{
    floatN across = ALL(0.0f), down = across, earlier_x = across, earlier_y = across;
#pragma unroll 1
    for (int side = 0; side < 4; side++) {
        const float sign = side & 1 ? 1.0f : -1.0f;
        const Places other = places_at(chroma, x + (side < 2 ? sign * (1 << chroma * DST_X_SHIFT) : 0.0f),
                                       y + (side < 2 ? 0.0f : sign * (1 << chroma * DST_Y_SHIFT)), ARGUMENTS);
        // The sides are left, right, above and below. Left and above only store their distances, and add 0.
        across += least_square(earlier_x, other.c0 - places.c0);
        down += least_square(earlier_y, other.c1 - places.c1);
        earlier_x = side & 1 ? ALL(0.0f) : other.c0 - places.c0;
        earlier_y = side & 1 ? ALL(0.0f) : other.c1 - places.c1;
    }
    const intN drawn = has_source(overhang_of(places, ARGUMENTS), ARGUMENTS);
    return FOUR(Pixels, drawn ? sqrt(across) : ALL(0.0f), drawn ? sqrt(down) : ALL(0.0f), across, down);
}

// sin(pi x) / (pi x), by the sine's power series around the nearest whole number.
FUNCTION floatN sinc(floatN x)
{
    const intN whole = TO_INTS(x + 0.5f);
    const floatN rest = x - TO_FLOATS(whole);
    const floatN s = rest * rest * (M_PI_F * M_PI_F);
    const floatN near =
        1.0f + s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880 - s * (1.0f / 39916800)))));
    return whole == 0 ? near : near * ((whole & 1) != 0 ? -rest : rest) / x;
}

// `span` has the place in c0, the first and the last sample in c1 and c2, and one over the width in c3.
FUNCTION floatN weight_of(floatN sample, Pixels span, PARAMETERS)
{
    const floatN d = FLOATS_IN(BITS_OF((sample - span.c0) * span.c3) & 0x7fffffffu);
    floatN weight;
    if (is_sinc)
        weight = (sinc(d) - filter.z) * sinc(d * filter.w);
    else
        weight = d < 1.0f ? cubic(inner, d) : cubic(outer, d);
    return (sample >= span.c1) & (sample <= span.c2) ? weight : ALL(0.0f);
}

FUNCTION Pixels span_around(floatN place, floatN reduction, float first, float last, PARAMETERS)
{
    const floatN width = between(reduction, 1.0f, as_float4(IN_SLOT(to_flat_x)).w) * filter.y;
    return FOUR(Pixels, place, TO_FLOATS(TO_INTS(at_least(place - width * filter.x + 1.0f, first))),
                TO_FLOATS(TO_INTS(at_most(place + width * filter.x, last))), 1.0f / width);
}

// The most samples that any lane has.
FUNCTION int longest(Pixels span)
{
#if LANES == 16
    const float16 all = span.c2 - span.c1;
    const float8 eight = MOST(all.lo, all.hi);
    const float4 four = MOST(eight.lo, eight.hi);
#else
    const float4 four = (float4)(span.c2 - span.c1);
#endif
    const float2 two = MOST(four.lo, four.hi);
    return (int)MOST(two.x, two.y) + 1;
}

FUNCTION Pixels filtered_at(const int components, const int chroma, Places places, Pixels strides, PARAMETERS)
{
    const Pixels across =
        span_around(column_of(chroma, places, ARGUMENTS), strides.c0 * (1.0f / (1 << grid_shifts(chroma).x)),
                    grid_region(chroma, ARGUMENTS).x, grid_region(chroma, ARGUMENTS).z, ARGUMENTS);
    const Pixels down =
        span_around(row_of(chroma, places, ARGUMENTS), strides.c1 * (1.0f / (1 << grid_shifts(chroma).y)),
                    grid_region(chroma, ARGUMENTS).y, grid_region(chroma, ARGUMENTS).w, ARGUMENTS);
    const int column_count = longest(across);
    const int row_count = longest(down);
    Pixels sum = FOUR(Pixels, ALL(0.0f), ALL(0.0f), ALL(0.0f), ALL(0.0f));
    floatN total = ALL(0.0f);
#pragma unroll 1
    for (int i = 0; i < column_count; i += 2) {
        // At the end of a row the pair moves back, and what it then reads again has no weight.
        const floatN wanted = across.c1 + (float)i;
        const intN columns = first_of_two(wanted, grid_size(chroma, ARGUMENTS).x);
        const floatN left = TO_FLOATS(columns);
        const floatN first = left >= wanted ? weight_of(left, across, ARGUMENTS) : ALL(0.0f);
        const floatN second = left + 1.0f >= wanted ? weight_of(left + 1.0f, across, ARGUMENTS) : ALL(0.0f);
#pragma unroll 1
        for (int j = 0; j < row_count; j++) {
            const floatN row = down.c1 + (float)j;
            const floatN weight = weight_of(row, down, ARGUMENTS);
            sum = add_neighbours(sum, components, columns, TO_INTS(LEAST(row, down.c2)), 0, first * weight,
                                 second * weight, ARGUMENTS);
            total += (first + second) * weight;
        }
    }
    // Extreme values of sharpen leave nothing to divide by.
    const floatN share = total * total > 1e-12f ? 1.0f / total : ALL(0.0f);
    return FOUR(Pixels, sum.c0 * share, sum.c1 * share, sum.c2 * share, sum.c3 * share);
}
