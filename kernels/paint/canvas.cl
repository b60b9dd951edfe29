// SPDX-License-Identifier: LGPL-2.1-or-later
// What the kernels share that change a frame in place. They take every format that can be written, sample by sample.
// Values are the format's codes, or a tensor's own numbers, with 128 added to those of int8.
//
// A cell is the pixels that share one chroma sample. Only one work-item touches each cell.

#include "common.cl"
#include "convert/write/bytes.cl"
#include "formats.cl"
#include "frames.cl"

CONSTANT(HOLDS_FLOATS)
CONSTANT(IS_SIGNED)

#define FULL_GRID (DST_COMPONENTS & ~DST_CHROMA)
#define CELL_SHIFTS ((int2)(DST_X_SHIFT, DST_Y_SHIFT))
#define CELL_PIXELS (1 << (DST_X_SHIFT + DST_Y_SHIFT))
#define PIXEL_OF(cell, k) (((cell) << CELL_SHIFTS) + (int2)((k) & ((1 << DST_X_SHIFT) - 1), (k) >> DST_X_SHIFT))
#define IS_WITHIN(at, corners) (at.x >= corners.x && at.y >= corners.y && at.x <= corners.z && at.y <= corners.w)
#define HIGHEST_CODE(c) ((float)(0xffffffffu >> (32 - DST_DEPTH(c))))

FUNCTION uint code_in_row(global const uchar *row, const int c, int x)
{
    const int group = (int)((uint)x / DST_GROUP_SAMPLES(c));
    const int bit = group * DST_GROUP_BITS(c) + DST_GROUP_BIT(c, x - group * DST_GROUP_SAMPLES(c));
    const int at = bit >> 3;
    const uint first = row[at ^ DST_SWAP_MASK];
    if (DST_DEPTH(c) == 8)
        return first;
    if (DST_DEPTH(c) == 32)
        return first | (uint)row[at + 1] << 8 | (uint)row[at + 2] << 16 | (uint)row[at + 3] << 24;
    const uint last = row[((bit + DST_DEPTH(c) - 1) >> 3) ^ DST_SWAP_MASK];
    const uint bits =
        DST_MSB_FIRST ? (first << 8 | last) >> (16 - DST_DEPTH(c) - (bit & 7)) : (first | last << 8) >> (bit & 7);
    return bits & (0xffffffffu >> (32 - DST_DEPTH(c)));
}

FUNCTION float value_of(uint code)
{
#if HOLDS_FLOATS && DST_DEPTH(0) == 32
    return as_float(code);
#elif HOLDS_FLOATS
    // The half's exponent and mantissa move to their places in a float, whose exponent has a larger bias.
    return as_float((code & 0x8000u) << 16 | (code & 0x7fffu) << 13) * 0x1p112f;
#else
    return (float)(int)(code ^ (IS_SIGNED ? 0x80u : 0u));
#endif
}

FUNCTION uint code_of(float value, const int c)
{
#if HOLDS_FLOATS && DST_DEPTH(0) == 32
    return as_uint(value);
#elif HOLDS_FLOATS
    ushort bits;
    vstore_half_rte(value, 0, (half *)&bits);
    return bits;
#else
    return (uint)(int)(LEAST(MOST(value, 0.0f), HIGHEST_CODE(c)) + 0.5f) ^ (IS_SIGNED ? 0x80u : 0u);
#endif
}

FUNCTION uint canvas_code(const int c, int x, int y, PARAMETERS)
{
    const int p = DST_PLANE(c);
    return code_in_row(DST_DATA(p) + (PICK(dst_offset, p) + y * PICK(dst_stride, p)), c, x);
}

// In these two the position is counted in the components' own grid. Components that are not read are 0.
FUNCTION float4 canvas_pixel(const int components, int2 at, PARAMETERS)
{
#define CANVAS_VALUE(c) (HAS(components, c) ? value_of(canvas_code(c, at.x, at.y, ARGUMENTS)) : 0.0f)
    return (float4)(CANVAS_VALUE(0), CANVAS_VALUE(1), CANVAS_VALUE(2), CANVAS_VALUE(3));
}

FUNCTION void put_pixel(float4 pixel, const int components, int2 at, PARAMETERS)
{
    const uint4 codes = (uint4)(code_of(pixel.x, 0), code_of(pixel.y, 1), code_of(pixel.z, 2), code_of(pixel.w, 3));
#if DST_MSB_FIRST
    // The samples of a cell share bytes, so those that stay are written again.
    const bool is_chroma = components == CHROMA;
    const int cell = is_chroma ? at.x : at.x >> 1;
#define LUMA(x) (!is_chroma && at.s0 == (x) ? codes.s0 : canvas_code(0, x, at.y, ARGUMENTS))
#define CHROMA_CODE(c) (is_chroma ? PICK(codes, c) : canvas_code(c, cell, at.y, ARGUMENTS))
    write_uyvp((uint2)(LUMA(2 * cell), LUMA(2 * cell + 1)), (uint4)(0u, CHROMA_CODE(1), CHROMA_CODE(2), 0u), cell, at.y,
               ARGUMENTS);
#else
    write_pixel(codes, components, at.x, at.y, ARGUMENTS);
#endif
}

// With an odd width, a packed row ends in bytes for a pixel that does not exist. They hold a copy of the last pixel, so
// they are painted with it: otherwise they would give away what a mask hides.
FUNCTION void paint_pixel(float4 pixel, const int components, int2 at, PARAMETERS)
{
    put_pixel(pixel, components, at, ARGUMENTS);
    if (DST_PLANES == 1 && DST_CHROMA && components != CHROMA && at.x == dst_size.x - 1)
        for (at.x++; (at.x & ((1 << DST_X_SHIFT) - 1)) != 0; at.x++)
            put_pixel(pixel, components, at, ARGUMENTS);
}
