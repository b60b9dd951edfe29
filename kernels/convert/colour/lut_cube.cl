// SPDX-License-Identifier: LGPL-2.1-or-later
// A 3D LUT with tetrahedral interpolation.

#include "common.cl"
#include "convert/colour/lut.cl"
#include "lanes.cl"

// Loads each lane's entry as one float4, and then regroups the floats by component.
FUNCTION Pixels entries_at(intN index, PARAMETERS)
{
#define FOUR_ENTRIES(at) (float16)(lut[(at).x], lut[(at).y], lut[(at).z], lut[(at).w])
#if LANES == 1
    return lut[index];
#elif LANES == 4
    return (FOUR_ENTRIES(index)).s048c159d26ae37bf;
#else
    const float16 a = FOUR_ENTRIES(index.lo.lo);
    const float16 b = FOUR_ENTRIES(index.lo.hi);
    const float16 c = FOUR_ENTRIES(index.hi.lo);
    const float16 d = FOUR_ENTRIES(index.hi.hi);
#define GATHERED(swizzle) (float16)(a.swizzle, b.swizzle, c.swizzle, d.swizzle)
    return FOUR(Pixels, GATHERED(s048c), GATHERED(s159d), GATHERED(s26ae), GATHERED(s37bf));
#endif
}

FUNCTION Pixels with_corner(Pixels sum, intN index, floatN weight, PARAMETERS)
{
    const Pixels corner = entries_at(index, ARGUMENTS);
    return FOUR(Pixels, sum.c0 + corner.c0 * weight, sum.c1 + corner.c1 * weight, sum.c2 + corner.c2 * weight, sum.c3);
}

FUNCTION Pixels operate(Pixels pixels, PARAMETERS)
{
    // Each component becomes its share of the way through its cell.
    intN first = (intN)(first_entry);
#define FIND_CELL(share, member, axis, stride)                                                                         \
    floatN share = SATURATE((pixels.member - domain_start.axis) * domain_scale.axis) * (float)(side - 1);              \
    {                                                                                                                  \
        const intN cell = LEAST(TO_INTS(share), (intN)(side - 2));                                                     \
        first += cell * (stride);                                                                                      \
        share -= TO_FLOATS(cell);                                                                                      \
    }
    FIND_CELL(r, c0, x, 1)
    FIND_CELL(g, c1, y, side)
    FIND_CELL(b, c2, z, side * side)
    const intN last = first + (1 + side + side * side);

    // The two corners in between lie one step along the largest share, and one step back along the smallest.
    const floatN larger = MOST(r, g);
    const floatN smaller = LEAST(r, g);
    const floatN largest = MOST(larger, b);
    const floatN smallest = LEAST(smaller, b);
    const floatN middle = r + g + b - largest - smallest;
    const intN forward = b > larger ? (intN)(side * side) : g > r ? (intN)(side) : (intN)(1);
    const intN back = b <= smaller ? (intN)(side * side) : g <= r ? (intN)(side) : (intN)(1);

    Pixels sum = FOUR(Pixels, (floatN)(0.0f), (floatN)(0.0f), (floatN)(0.0f), pixels.c3);
    sum = with_corner(sum, first, 1.0f - largest, ARGUMENTS);
    sum = with_corner(sum, first + forward, largest - middle, ARGUMENTS);
    sum = with_corner(sum, last - back, middle - smallest, ARGUMENTS);
    return with_corner(sum, last, smallest, ARGUMENTS);
}
