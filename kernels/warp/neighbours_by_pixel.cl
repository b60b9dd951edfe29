// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable reader of a warp. Its loops keep the code short.

#include "common.cl"
#include "convert/read/source_pixel.cl"
#include "formats.cl"
#include "frames.cl"
#include "warp/neighbours.cl"

FUNCTION float4 add_neighbours(float4 sum, const int components, int column, int row, int below, float first_weight,
                               float second_weight, PARAMETERS)
{
    const int last = (src_size.x - 1) >> (components & SRC_CHROMA ? SRC_X_SHIFT : 0);
    for (int i = 0; i < 2; i++)
        sum += (i == 0 ? first_weight : second_weight) *
               source_pixel(components, LEAST(column + i, last), row + below, ARGUMENTS);
    return sum;
}

FUNCTION float4 among_four(const int components, int column, int row, int below, float right, float down, PARAMETERS)
{
    float4 sum = (float4)(0.0f);
    for (int j = 0; j < 2; j++) {
        const float share = j == 0 ? 1.0f - down : down;
        sum = add_neighbours(sum, components, column, row, j * below, (1.0f - right) * share, right * share, ARGUMENTS);
    }
    return sum;
}
