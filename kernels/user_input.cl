// SPDX-License-Identifier: LGPL-2.1-or-later
// What a user's pixel function may call. The tables begin with the matrix from the input's code values to R'G'B'A
// in 0..1, then the position of the first chroma sample, then the function's parameters.

typedef const Source *Input;

#define USER_CHROMA_ORIGIN 16

int2 input_size(Input input)
{
    return (int2)(input->settings->src_width, input->settings->src_height);
}

int2 output_size(Input input)
{
    return (int2)(input->settings->dst_width, input->settings->dst_height);
}

INLINE float4 fetch_one(Input input, const int components, int x, int y)
{
    Samples samples = no_samples();
    fetch_samples(&samples, input, components, (intN)(x), (intN)(y));
    return (float4)(samples.c[0].s0, samples.c[1].s0, samples.c[2].s0, samples.c[3].s0);
}

INLINE float4 interpolated_chroma(Input input, int2 position)
{
    const int2 shift = (int2)(SRC_X_SHIFT, SRC_Y_SHIFT);
    const float2 origin = as_float2(vload2(0, input->tables + USER_CHROMA_ORIGIN));
    const float2 at = (convert_float2(position) + 0.5f - origin) / convert_float2((int2)(1) << shift);
    const int2 last = (input_size(input) - 1) >> shift;
    const int2 before = convert_int2(at + 1.0f) - 1;
    const int2 low = max(before, (int2)(0));
    const int2 high = min(before + 1, last);
    const float2 part = at - convert_float2(before);
    const float4 upper = mix(fetch_one(input, CHROMA, low.x, low.y), fetch_one(input, CHROMA, high.x, low.y), part.x);
    if (!SRC_Y_SHIFT)
        return upper;
    const float4 lower = mix(fetch_one(input, CHROMA, low.x, high.y), fetch_one(input, CHROMA, high.x, high.y), part.x);
    return mix(upper, lower, part.y);
}

float4 read_pixel(Input input, int2 position)
{
    position = clamp(position, (int2)(0), input_size(input) - 1);
    float4 codes = fetch_one(input, SRC_X_SHIFT ? SRC_COMPONENTS & ~CHROMA : SRC_COMPONENTS, position.x, position.y);
    if (SRC_X_SHIFT)
        codes += interpolated_chroma(input, position);
    global const float4 *matrix = (global const float4 *)input->tables;
    const float4 colour = (float4)(codes.xyz, 1.0f);
    const float4 pixel = (float4)(dot(matrix[0], colour), dot(matrix[1], colour), dot(matrix[2], colour),
                                  matrix[3].x * codes.w + matrix[3].w);
    return clamp(pixel, (float4)(0.0f), (float4)(1.0f));
}

float4 sample_pixel(Input input, float2 position)
{
    const float2 at = clamp(position - 0.5f, (float2)(0.0f), convert_float2(input_size(input)));
    const int2 low = convert_int2(at);
    const float2 part = at - convert_float2(low);
    return mix(mix(read_pixel(input, low), read_pixel(input, low + (int2)(1, 0)), part.x),
               mix(read_pixel(input, low + (int2)(0, 1)), read_pixel(input, low + 1), part.x), part.y);
}
