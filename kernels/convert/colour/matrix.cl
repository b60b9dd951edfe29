// SPDX-License-Identifier: LGPL-2.1-or-later
// An affine map of the three colour components, and another of alpha. Each row has three factors and an offset.

#include "common.cl"
#include "lanes.cl"

// Whether any component feeds any other, or only the two of chroma feed each other.
CONSTANT(MIXES)
CONSTANT(MIXES_CHROMA)
CONSTANT(KEEPS_ALPHA)
PARAMETER(float4, row_x)
PARAMETER(float4, row_y)
PARAMETER(float4, row_z)
PARAMETER(float2, alpha)

FUNCTION Pixels operate(Pixels in, PARAMETERS)
{
    Pixels out;
#if MIXES
    out.c0 = in.c0 * row_x.x + (in.c1 * row_x.y + (in.c2 * row_x.z + row_x.w));
    out.c1 = in.c0 * row_y.x + (in.c1 * row_y.y + (in.c2 * row_y.z + row_y.w));
    out.c2 = in.c0 * row_z.x + (in.c1 * row_z.y + (in.c2 * row_z.z + row_z.w));
#elif MIXES_CHROMA
    out.c0 = in.c0 * row_x.x + row_x.w;
    out.c1 = in.c1 * row_y.y + (in.c2 * row_y.z + row_y.w);
    out.c2 = in.c1 * row_z.y + (in.c2 * row_z.z + row_z.w);
#else
    out.c0 = in.c0 * row_x.x + row_x.w;
    out.c1 = in.c1 * row_y.y + row_y.w;
    out.c2 = in.c2 * row_z.z + row_z.w;
#endif
    out.c3 = KEEPS_ALPHA ? in.c3 * alpha.x + alpha.y : (floatN)(alpha.y);
    return out;
}
