// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable sampler, for every filter and orientation.
//
// The tables have an entry of floats for each column and each row of the picture: its first input sample, its number of
// taps, and their weights.

#include "common.cl"
#include "convert/pass.cl"
#include "convert/read/source_pixel.cl"
#include "convert/sample/codes_at.cl"
#include "convert/write/codes.cl"
#include "formats.cl"
#include "frames.cl"

// For each pair of grids: where its entries begin, and the words from one to the next.
PARAMETER(int4, across_at)
PARAMETER(int4, across_entry)
PARAMETER(int4, down_at)
PARAMETER(int4, down_entry)
// In an interlaced frame the next row is two further down.
PARAMETER(int, row_step)
PARAMETER(int, transposed)

FUNCTION float4 filtered(const int components, const int grids, int x, int y, PARAMETERS)
{
    float4 sum = (float4)(0.0f);
    if (!components)
        return sum;
    global const float *floats = (global const float *)tables;
    global const float *across = floats + (PICK(IN_SLOT(across_at), grids) + x * PICK(IN_SLOT(across_entry), grids));
    global const float *down = floats + (PICK(IN_SLOT(down_at), grids) + y * PICK(IN_SLOT(down_entry), grids));
    const int first_across = (int)across[0];
    const int first_down = (int)down[0];
    const int count_across = (int)across[1];
    const int count_down = (int)down[1];
    for (int j = 0; j < count_down; j++) {
        const int v = first_down + j * row_step;
        float4 line = (float4)(0.0f);
        for (int i = 0; i < count_across; i++) {
            const int u = first_across + i;
            line += across[2 + i] * source_pixel(components, transposed ? v : u, transposed ? u : v, ARGUMENTS);
        }
        sum += down[2 + j] * line;
    }
    return sum;
}

FUNCTION uint4 codes_at(const int chroma, int x, int y, PARAMETERS)
{
    const int4 picture_here = IN_SLOT(picture) >> chroma * (int4)(DST_X_SHIFT, DST_Y_SHIFT, DST_X_SHIFT, DST_Y_SHIFT);
    const int inputs = chroma ? CHROMA_INPUTS : FULL_INPUTS;
    float4 pixel = border;
    if (x >= picture_here.x && y >= picture_here.y && x <= picture_here.z && y <= picture_here.w) {
        const int i = x - picture_here.x;
        const int j = y - picture_here.y;
        pixel = filtered(inputs & ~SAMPLED_CHROMA, 2 * chroma, i, j, ARGUMENTS) +
                filtered(inputs & SAMPLED_CHROMA, 2 * chroma + 1, i, j, ARGUMENTS);
        pixel = OPERATE(pixel);
    }
    return encode(pixel, x, y, ARGUMENTS);
}
