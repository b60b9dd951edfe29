// SPDX-License-Identifier: LGPL-2.1-or-later
// A pixel function, for any format: it tints the picture and darkens it towards the corners.
//   clkernel location=vignette.cl parameters="p,strength=0.8,tint=<1.0,0.9,0.7>"
float4 process(Input input, int2 position, float strength, float3 tint)
{
    float2 place = (convert_float2(position) + 0.5f) / convert_float2(output_size(input));
    float4 pixel = sample_pixel(input, place * convert_float2(input_size(input)));
    float2 from_centre = place - 0.5f;
    float light = 1.0f - 2.0f * strength * dot(from_centre, from_centre);
    return (float4)(pixel.xyz * tint * light, pixel.w);
}
