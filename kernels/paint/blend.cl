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

#define FRAME_HAS_ALPHA HAS(DST_COMPONENTS, 3)

#if PATCH_HAS_ALPHA
FUNCTION float4 patch_pixel(int2 at, float4 chroma, PARAMETERS)
{
    const ushort4 words =
        *(global const ushort4 *)(SRC_DATA(0) + ((at.y - origin.y) * src_stride.x + (at.x - origin.x) * 8));
    return (float4)((float)words.y, (float)words.z, (float)words.w, (float)words.x) * patch_scale + patch_bias;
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

#define PATCH_CHROMA(cell) patch_samples(DST_CHROMA, (cell) - (origin >> CELL_SHIFTS), ARGUMENTS)
#endif

// `over` is the layer's colour times its weight, and `kept` is the weight of `under`. over.w is the sum of the two
// weights.
FUNCTION float4 weighted_mean(float4 over, float4 under, float kept)
{
    return over.w > 0.0f ? (over + under * kept) * (1.0f / over.w) : under;
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int2 cell = (corners.xy >> CELL_SHIFTS) + (int2)((int)get_global_id(0), (int)get_global_id(1));
    if (cell.x > corners.z >> DST_X_SHIFT || cell.y > corners.w >> DST_Y_SHIFT)
        return;
    const float4 chroma = PATCH_CHROMA(cell);
    float4 over_sum = (float4)(0.0f);
    float kept_sum = 0.0f;
    for (int k = 0; k < CELL_PIXELS; k++) {
        const int2 at = PIXEL_OF(cell, k);
        if (!IS_WITHIN(at, corners))
            continue;
        const float4 pixel = patch_pixel(at, chroma, ARGUMENTS);
        const float4 under = canvas_pixel(FULL_GRID, at, ARGUMENTS);
        const float alpha = pixel.w * opacity;
        const float under_alpha = FRAME_HAS_ALPHA ? under.w * (1.0f / HIGHEST_CODE(3)) : 1.0f;
        const float weight = replaces && !premultiplied ? 1.0f : alpha;
        const float kept = replaces ? 0.0f : under_alpha * (1.0f - alpha);
        // Premultiplying has moved the colour towards black, whose codes need not be 0.
        float4 over = premultiplied ? (pixel - black * (1.0f - pixel.w)) * opacity : pixel * weight;
        over.w = weight + kept;
        over_sum += over;
        kept_sum += kept;

        // Without alpha in the frame, the two weights add up to 1.
        float4 blended = FRAME_HAS_ALPHA ? weighted_mean(over, under, kept) : over + under * kept;
        blended.w = (alpha + (adds ? under_alpha : kept)) * HIGHEST_CODE(3);
        paint_pixel(blended, FULL_GRID, at, ARGUMENTS);
    }
    if (DST_CHROMA)
        paint_pixel(weighted_mean(over_sum, canvas_pixel(CHROMA, cell, ARGUMENTS), kept_sum), CHROMA, cell, ARGUMENTS);
}
