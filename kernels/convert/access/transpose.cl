// SPDX-License-Identifier: LGPL-2.1-or-later
// Transposes 8x8 floats in three rounds of shuffles, each of which is one instruction on x86.

#include "common.cl"

#define PAIRED(a, b, swizzle) ((float16)(a, b)).swizzle

// Makes columns i and i + 4 of four rows, for i from 0 to 3.
FUNCTION void transpose_four(float8 *columns, const float8 *rows, const int pitch)
{
    const float8 upper_left = PAIRED(rows[0], rows[pitch], s08194c5d);
    const float8 upper_right = PAIRED(rows[0], rows[pitch], s2a3b6e7f);
    const float8 lower_left = PAIRED(rows[2 * pitch], rows[3 * pitch], s08194c5d);
    const float8 lower_right = PAIRED(rows[2 * pitch], rows[3 * pitch], s2a3b6e7f);
    columns[0] = PAIRED(upper_left, lower_left, s018945cd);
    columns[1] = PAIRED(upper_left, lower_left, s23ab67ef);
    columns[2] = PAIRED(upper_right, lower_right, s018945cd);
    columns[3] = PAIRED(upper_right, lower_right, s23ab67ef);
}

// The rows of both blocks are `pitch` vectors apart.
FUNCTION void transpose_block(float8 *to, const float8 *from, const int pitch)
{
    float8 upper[4], lower[4];
    transpose_four(upper, from, pitch);
    transpose_four(lower, from + 4 * pitch, pitch);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        to[i * pitch] = (float8)(upper[i].lo, lower[i].lo);
        to[(i + 4) * pitch] = (float8)(upper[i].hi, lower[i].hi);
    }
}
