// SPDX-License-Identifier: LGPL-2.1-or-later
// Interpolates with the texture unit. The host gives an image view of the plane for each kind of cell, in which a
// component is one channel.

#include "common.cl"
#include "convert/read/each_lane.cl"
#include "convert/read/positions.cl"
#include "formats.cl"

PARAMETER(read_only image2d_t, view0)
PARAMETER(read_only image2d_t, view1)
PARAMETER(read_only image2d_t, view2)
PARAMETER(read_only image2d_t, view3)

constant sampler_t filtering = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

#define CHANNEL_BITS(c) (SRC_DEPTH(c) > 8 ? 16 : 8)

FUNCTION float code_in_texel(float4 texel, const int c)
{
    const float highest = (float)((1 << CHANNEL_BITS(c)) - 1) / (1 << SRC_BIT(c) % CHANNEL_BITS(c));
    return PICK(texel, SRC_BIT(c) / CHANNEL_BITS(c)) * highest;
}

FUNCTION float4 filtered_pixel(const int components, uint2 position, PARAMETERS)
{
    const float2 at = convert_float2(position) * (1.0f / (1 << FRACTION_BITS)) + 0.5f;
    float4 pixel = (float4)(0.0f);
    float4 texel;
#define READ_TEXEL(c, member)                                                                                          \
    if (HAS(components, c)) {                                                                                          \
        if (!SHARES_PLANE(components, c))                                                                              \
            texel = read_imagef(view##c, filtering, at);                                                               \
        pixel.member = code_in_texel(texel, c);                                                                        \
    }
    READ_TEXEL(0, x)
#if HAS(SRC_COMPONENTS, 1)
    READ_TEXEL(1, y)
    READ_TEXEL(2, z)
#endif
#if HAS(SRC_COMPONENTS, 3)
    READ_TEXEL(3, w)
#endif
    return pixel;
}
