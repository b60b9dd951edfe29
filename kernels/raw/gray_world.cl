// SPDX-License-Identifier: LGPL-2.1-or-later
// Moves the gains in scene_gains[0] towards those that make the scene's mean gray. Their fourth number is 0 until a
// frame has been measured. It takes two launches. In the first, each work-item adds up some of a grid of 2x2 cells, and
// stores its sum in a later element of scene_gains. The second, with `concludes` set, adds up those sums.

#include "common.cl"
#include "frames.cl"
#include "raw/samples.cl"

CONSTANT(GRID_SIDE)
// The work-items that share a column of the grid.
CONSTANT(BANDS)
PARAMETER(global float4 *, scene_gains)
PARAMETER(int, concludes)
// The first cell of what is measured, and its numbers of cells across and down.
PARAMETER(int4, cells)
// The corners of the masks, under which nothing is measured.
PARAMETER(int, hidden_at)
PARAMETER(int, hidden_count)
// GrayWorld in gst/nodes/raw/bayer_reader.hpp explains these.
PARAMETER(float, black)
PARAMETER(float, brightest)
PARAMETER(float, darkest)
PARAMETER(float, highest_gain)
PARAMETER(float, share)

FUNCTION bool is_hidden(int x, int y, PARAMETERS)
{
    for (int i = 0; i < hidden_count; i++) {
        const int4 corners = vload4(i, (global const int *)tables + hidden_at);
        if (x + 1 >= corners.x && y + 1 >= corners.y && x <= corners.z && y <= corners.w)
            return true;
    }
    return false;
}

// Red, green and blue above black, and 1. All are 0 for a cell that does not count.
FUNCTION float4 cell_at(int x, int y, PARAMETERS)
{
    global const uchar *red_row = RAW_ROW(0, y + RED_Y);
    global const uchar *blue_row = RAW_ROW(0, y + 1 - RED_Y);
    const float red = (float)raw_sample(red_row, x + RED_X);
    const float green = (float)raw_sample(red_row, x + 1 - RED_X);
    const float other_green = (float)raw_sample(blue_row, x + RED_X);
    const float blue = (float)raw_sample(blue_row, x + 1 - RED_X);
    if (MOST(MOST(red, blue), MOST(green, other_green)) > brightest || is_hidden(x, y, ARGUMENTS))
        return (float4)(0.0f);
    return (float4)(red - black, 0.5f * (green + other_green) - black, blue - black, 1.0f);
}

FUNCTION void conclude(PARAMETERS)
{
    float4 sum = (float4)(0.0f);
    for (int i = 1; i <= GRID_SIDE * BANDS; i++)
        sum += scene_gains[i];
    if (LEAST(LEAST(sum.x, sum.y), sum.z) <= darkest * sum.w)
        return;
    const float most = MOST(MOST(sum.x, sum.y), sum.z);
    const float4 wanted = min((float4)(most / sum.x, most / sum.y, most / sum.z, 1.0f), highest_gain);
    const float4 before = scene_gains[0];
    scene_gains[0] = before + (wanted - before) * (before.w == 0.0f ? 1.0f : share);
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int column = (int)get_global_id(0);
    const int band = (int)get_global_id(1);
    if (concludes && column == 0 && band == 0)
        conclude(ARGUMENTS);
    if (concludes || column >= GRID_SIDE || band >= BANDS)
        return;
    const int columns = LEAST(cells.z, GRID_SIDE);
    const int rows = LEAST(cells.w, GRID_SIDE);
    float4 sum = (float4)(0.0f);
    for (int row = band; column < columns && row < rows; row += BANDS)
        sum += cell_at(2 * (cells.x + (2 * column + 1) * cells.z / (2 * columns)),
                       2 * (cells.y + (2 * row + 1) * cells.w / (2 * rows)), ARGUMENTS);
    scene_gains[1 + band * GRID_SIDE + column] = sum;
}
