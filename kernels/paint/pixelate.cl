// SPDX-License-Identifier: LGPL-2.1-or-later
// Gives each block of a rectangle its mean, in two launches: the first adds up each row of cells in each block, and the
// second, with `paints` set, adds up a block's rows and paints one of them. The first dimension counts rows of cells,
// and the second blocks across.

#include "common.cl"
#include "formats.cl"
#include "frames.cl"
#include "paint/canvas.cl"

// The rectangle's first cell, and its numbers of cells across and down.
PARAMETER(int4, cells)
PARAMETER(int2, blocks)
PARAMETER(int, paints)
PARAMETER(global float4 *, sums)

// Where block i of n begins, when they share `length` cells as evenly as they can.
#define BLOCK_START(i, n, length) ((i) * (length) / (n))

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int row = (int)get_global_id(0);
    const int block = (int)get_global_id(1);
    if (row >= cells.w || block >= blocks.x)
        return;
    const int left = cells.x + BLOCK_START(block, blocks.x, cells.z);
    const int right = cells.x + BLOCK_START(block + 1, blocks.x, cells.z);
    const int block_down = ((row + 1) * blocks.y - 1) / cells.w;
    const int top = BLOCK_START(block_down, blocks.y, cells.w);
    const int bottom = BLOCK_START(block_down + 1, blocks.y, cells.w);

    float4 sum = (float4)(0.0f);
    for (int i = top; paints && i < bottom; i++)
        sum += sums[block * cells.w + i];
    const int width = LEAST(right << DST_X_SHIFT, dst_size.x) - (left << DST_X_SHIFT);
    const int height = LEAST((cells.y + bottom) << DST_Y_SHIFT, dst_size.y) - ((cells.y + top) << DST_Y_SHIFT);
    const float4 mean = sum / (float)(width * height);
    const float4 chroma_mean = sum / (float)((right - left) * (bottom - top));

    for (int x = left; x < right; x++) {
        const int2 cell = (int2)(x, cells.y + row);
        for (int k = 0; k < CELL_PIXELS; k++) {
            const int2 at = PIXEL_OF(cell, k);
            if (at.x >= dst_size.x || at.y >= dst_size.y)
                continue;
            if (paints)
                paint_pixel(mean, FULL_GRID, at, ARGUMENTS);
            else
                sum += canvas_pixel(FULL_GRID, at, ARGUMENTS);
        }
        if (DST_CHROMA && paints)
            paint_pixel(chroma_mean, CHROMA, cell, ARGUMENTS);
        else
            sum += canvas_pixel(DST_CHROMA, cell, ARGUMENTS);
    }
    if (!paints)
        sums[block * cells.w + row] = sum;
}
