// SPDX-License-Identifier: LGPL-2.1-or-later
// Paints all of a frame's masks. The host has cut them into small pieces that share no cell, and has sorted those into
// blocks.

#include "common.cl"
#include "formats.cl"
#include "frames.cl"
#include "paint/canvas.cl"

// The pieces and then the blocks, as gst/nodes/paint/mask_table.hpp describes them.
PARAMETER(global const int4 *, entries)
PARAMETER(int, piece_count)
// The most cells that a piece has across.
CONSTANT(PIECE_WIDTH)
// The sum of each piece, and then the mean of each block.
PARAMETER(global float4 *, sums)
PARAMETER(float4, colour)
PARAMETER(int, item_count)

// What this launch does. To pixelate or blur takes three launches, and to fill only the last.
PARAMETER(int, job)
// A work-item adds up one piece, or averages one block.
#define ADD_UP 0
#define AVERAGE 1
// A work-item paints one column of one piece.
#define FILL 2
#define PIXELATE 3
#define BLUR 4

#define ENTRIES_PER_PIECE 3

// `cells` is the first cell, and the numbers of cells across and down.
FUNCTION float4 sum_of_piece(int4 cells, PARAMETERS)
{
    float4 sum = (float4)(0.0f);
    for (int y = cells.y; y < cells.y + cells.w; y++) {
        for (int x = cells.x; x < cells.x + cells.z; x++) {
            const int2 cell = (int2)(x, y);
            for (int k = 0; k < CELL_PIXELS; k++) {
                const int2 at = PIXEL_OF(cell, k);
                if (at.x < dst_size.x && at.y < dst_size.y)
                    sum += canvas_pixel(FULL_GRID, at, ARGUMENTS);
            }
            sum += canvas_pixel(DST_CHROMA, cell, ARGUMENTS);
        }
    }
    return sum;
}

// `block` is its first piece, and its numbers of pieces, pixels and cells.
FUNCTION float4 mean_of_block(int4 block, PARAMETERS)
{
    float4 sum = (float4)(0.0f);
    for (int i = block.x; i < block.x + block.y; i++)
        sum += sums[i];
    const float chroma_samples = (float)(DST_CHROMA ? block.w : block.z);
    const float4 mean = sum / (float4)((float)block.z, chroma_samples, chroma_samples, (float)block.z);
    // The mean is rounded as a pixelated block shows it, so that a blur tells nothing more.
#define AS_SHOWN(c) (HAS(DST_COMPONENTS, c) ? value_of(code_of(PICK(mean, c), c)) : 0.0f)
    return (float4)(AS_SHOWN(0), AS_SHOWN(1), AS_SHOWN(2), AS_SHOWN(3));
}

// The quadratic B-spline through the means of three blocks in a row. `t` runs from 0 to 1 across the middle one.
FUNCTION float4 spline(float4 before, float4 middle, float4 after, float t)
{
    return middle + (before - middle) * (0.5f * (1.0f - t) * (1.0f - t)) + (after - middle) * (0.5f * t * t);
}

FUNCTION float4 spline_across(int block, float t, PARAMETERS)
{
    global const float4 *means = sums + piece_count;
    return spline(means[block - 1], means[block], means[block + 1], t);
}

// Paints `count` samples downwards from `at`. It and `block_area` count the samples of the components' own grid.
// `block` is the number of the block, and the difference to that of the one below it.
FUNCTION void paint_column(const int components, int2 at, int count, int2 block, int4 block_area, PARAMETERS)
{
    float4 middle = job == FILL ? colour : sums[piece_count + block.x];
    float4 above = middle;
    float4 below = middle;
    if (job == BLUR) {
        const float across = ((float)(at.x - block_area.x) + 0.5f) / (float)block_area.z;
        above = spline_across(block.x - block.y, across, ARGUMENTS);
        middle = spline_across(block.x, across, ARGUMENTS);
        below = spline_across(block.x + block.y, across, ARGUMENTS);
    }
    const float row_share = 1.0f / (float)block_area.w;
    for (int y = at.y; y < at.y + count; y++) {
        const float down = ((float)(y - block_area.y) + 0.5f) * row_share;
        paint_pixel(job == BLUR ? spline(above, middle, below, down) : middle, components, (int2)(at.x, y), ARGUMENTS);
    }
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int item = (int)get_global_id(1) * (int)get_global_size(0) + (int)get_global_id(0);
    if (item >= item_count)
        return;
    if (job == AVERAGE) {
        sums[piece_count + item] = mean_of_block(entries[ENTRIES_PER_PIECE * piece_count + item], ARGUMENTS);
        return;
    }
    global const int4 *piece = entries + ENTRIES_PER_PIECE * (job == ADD_UP ? item : item / PIECE_WIDTH);
    const int4 cells = piece[0];
    const int4 links = piece[1];
    dst_offset += (int4)(links.x);
    if (job == ADD_UP) {
        sums[item] = sum_of_piece(cells, ARGUMENTS);
        return;
    }
    const int2 cell = (int2)(cells.x + item % PIECE_WIDTH, cells.y);
    if (cell.x >= cells.x + cells.z)
        return;
    const int2 first = cell << CELL_SHIFTS;
    const int rows = LEAST(cells.w << DST_Y_SHIFT, dst_size.y - first.y);
    for (int x = first.x; x < LEAST(first.x + (1 << DST_X_SHIFT), dst_size.x); x++)
        paint_column(FULL_GRID, (int2)(x, first.y), rows, links.yz, piece[2] << (int4)(CELL_SHIFTS, CELL_SHIFTS),
                     ARGUMENTS);
    if (DST_CHROMA)
        paint_column(CHROMA, cell, cells.w, links.yz, piece[2], ARGUMENTS);
}
