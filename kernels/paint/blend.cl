// SPDX-License-Identifier: LGPL-2.1-or-later
// Blends a patch into the frame.

#include "common.cl"
#include "formats.cl"
#include "frames.cl"
#include "paint/canvas.cl"

// With this, the patch has four 16-bit words for each pixel, alpha first, which `patch_scale` and `patch_bias` turn
// into the frame's codes. Otherwise it has the frame's format, and its planes lie in one buffer.
CONSTANT(PATCH_HAS_ALPHA)
PARAMETER(float4, patch_scale)
PARAMETER(float4, patch_bias)
// Where the patch begins, and the left, top, right and bottom of the pixels that change, all inclusive.
PARAMETER(int2, origin)
PARAMETER(int4, corners)
PARAMETER(float, opacity)
PARAMETER(int, premultiplied)
PARAMETER(float4, black)
// The operators `source` and `add`. Without either it is `over`.
PARAMETER(int, replaces)
PARAMETER(int, adds)
// The layer covers whole cells, and the frame has a plane of 8-bit luma, in which a cell's two pixels are aligned.
CONSTANT(IN_PAIRS)

#define FRAME_HAS_ALPHA HAS(DST_COMPONENTS, 3)

#if PATCH_HAS_ALPHA
FUNCTION global const uchar *patch_at(int2 at, PARAMETERS)
{
    return SRC_DATA(0) + ((at.y - origin.y) * src_stride.x + (at.x - origin.x) * 8);
}

FUNCTION float4 patch_values(ushort4 words, PARAMETERS)
{
    return (float4)((float)words.y, (float)words.z, (float)words.w, (float)words.x) * patch_scale + patch_bias;
}

FUNCTION float4 patch_pixel(int2 at, float4 chroma, PARAMETERS)
{
    return patch_values(*(global const ushort4 *)patch_at(at, ARGUMENTS), ARGUMENTS);
}

FUNCTION float8 patch_pair(int2 at, float4 chroma, PARAMETERS)
{
    // Mesa would load a ushort8 in two halves.
    const ushort8 words = as_ushort8(*(global const uint4 *)patch_at(at, ARGUMENTS));
    return (float8)(patch_values(words.lo, ARGUMENTS), patch_values(words.hi, ARGUMENTS));
}

#define PATCH_CHROMA(cell) ((float4)(0.0f))
#else
FUNCTION float4 patch_samples(const int components, int2 at, PARAMETERS)
{
#define PATCH_ROW(p) (SRC_DATA(0) + (PICK(src_offset, p) + at.y * PICK(src_stride, p)))
#define PATCH_VALUE(c) (HAS(components, c) ? value_of(code_in_row(PATCH_ROW(DST_PLANE(c)), c, at.x)) : 0.0f)
    return (float4)(PATCH_VALUE(0), PATCH_VALUE(1), PATCH_VALUE(2), PATCH_VALUE(3));
}

FUNCTION float4 patch_pixel(int2 at, float4 chroma, PARAMETERS)
{
    float4 pixel = patch_samples(FULL_GRID, at - origin, ARGUMENTS) + chroma;
    pixel.w = FRAME_HAS_ALPHA ? pixel.w * (1.0f / HIGHEST_CODE(3)) : 1.0f;
    return pixel;
}

FUNCTION float8 patch_pair(int2 at, float4 chroma, PARAMETERS)
{
    at -= origin;
    const float2 luma = convert_float2(*(global const uchar2 *)(PATCH_ROW(0) + at.x));
    return (float8)(luma.x, chroma.yz, 1.0f, luma.y, chroma.yz, 1.0f);
}

#define PATCH_CHROMA(cell) patch_samples(DST_CHROMA, (cell) - (origin >> CELL_SHIFTS), ARGUMENTS)
#endif

// `over` is the layer's colour times its weight, and `kept` is the weight of `under`. over.w is the sum of the two
// weights.
FUNCTION float4 weighted_mean(float4 over, float4 under, float kept)
{
    return over.w > 0.0f ? (over + under * kept) * (1.0f / over.w) : under;
}

// Returns the pixel's new codes, and adds its share of the cell's chroma to the two sums.
FUNCTION float4 blended(float4 pixel, float4 under, float4 *over_sum, float *kept_sum, PARAMETERS)
{
    const float alpha = pixel.w * opacity;
    const float under_alpha = FRAME_HAS_ALPHA ? under.w * (1.0f / HIGHEST_CODE(3)) : 1.0f;
    const float weight = replaces && !premultiplied ? 1.0f : alpha;
    const float kept = replaces ? 0.0f : under_alpha * (1.0f - alpha);
    // Premultiplying has moved the colour towards black, whose codes need not be 0.
    float4 over = premultiplied ? (pixel - black * (1.0f - pixel.w)) * opacity : pixel * weight;
    over.w = weight + kept;
    *over_sum += over;
    *kept_sum += kept;

    // Without alpha in the frame, the two weights add up to 1.
    float4 codes = FRAME_HAS_ALPHA ? weighted_mean(over, under, kept) : over + under * kept;
    codes.w = (alpha + (adds ? under_alpha : kept)) * HIGHEST_CODE(3);
    return codes;
}

#if IN_PAIRS
// A small GPU pays for each load and store, and this halves them.
FUNCTION void blend_pair(int2 at, float4 chroma, float4 *over_sum, float *kept_sum, PARAMETERS)
{
    global uchar2 *luma = (global uchar2 *)(DST_DATA(0) + (dst_offset.x + at.y * dst_stride.x + at.x));
    const float2 under = convert_float2(*luma);
    const float8 pair = patch_pair(at, chroma, ARGUMENTS);
    const float left = blended(pair.lo, (float4)(under.x), over_sum, kept_sum, ARGUMENTS).x;
    const float right = blended(pair.hi, (float4)(under.y), over_sum, kept_sum, ARGUMENTS).x;
    *luma = (uchar2)((uchar)code_of(left, 0), (uchar)code_of(right, 0));
}
#endif

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int2 cell = (corners.xy >> CELL_SHIFTS) + (int2)((int)get_global_id(0), (int)get_global_id(1));
    if (cell.x > corners.z >> DST_X_SHIFT || cell.y > corners.w >> DST_Y_SHIFT)
        return;
    const float4 chroma = PATCH_CHROMA(cell);
    float4 over_sum = (float4)(0.0f);
    float kept_sum = 0.0f;
#if IN_PAIRS
    blend_pair(PIXEL_OF(cell, 0), chroma, &over_sum, &kept_sum, ARGUMENTS);
    if (DST_Y_SHIFT)
        blend_pair(PIXEL_OF(cell, 2), chroma, &over_sum, &kept_sum, ARGUMENTS);
#else
    for (int k = 0; k < CELL_PIXELS; k++) {
        const int2 at = PIXEL_OF(cell, k);
        if (!IS_WITHIN(at, corners))
            continue;
        const float4 pixel = patch_pixel(at, chroma, ARGUMENTS);
        const float4 under = canvas_pixel(FULL_GRID, at, ARGUMENTS);
        paint_pixel(blended(pixel, under, &over_sum, &kept_sum, ARGUMENTS), FULL_GRID, at, ARGUMENTS);
    }
#endif
    if (DST_CHROMA)
        paint_pixel(weighted_mean(over_sum, canvas_pixel(CHROMA, cell, ARGUMENTS), kept_sum), CHROMA, cell, ARGUMENTS);
}
