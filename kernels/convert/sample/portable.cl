// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable kernel. A work-item makes the pixels that share one chroma sample.

#include "common.cl"
#include "convert/sample/codes_at.cl"
#include "convert/write/bytes.cl"
#include "formats.cl"
#include "frames.cl"

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int cell_x = (int)get_global_id(0);
    const int cell_y = (int)get_global_id(1);
    if (cell_x << DST_X_SHIFT >= dst_size.x || cell_y << DST_Y_SHIFT >= dst_size.y)
        return;
    uint2 last_two = (uint2)(0u);
    for (int k = 0; k < 1 << (DST_X_SHIFT + DST_Y_SHIFT); k++) {
        const int x = (cell_x << DST_X_SHIFT) + (k & ((1 << DST_X_SHIFT) - 1));
        const int y = (cell_y << DST_Y_SHIFT) + (k >> DST_X_SHIFT);
        // A packed format has bytes for the pixels beyond an odd width. They repeat the last one.
        if (y >= dst_size.y || (x >= dst_size.x && DST_PLANES > 1))
            continue;
        const uint4 codes = codes_at(0, LEAST(x, dst_size.x - 1), y, ARGUMENTS);
        last_two = (uint2)(last_two.y, codes.x);
        if (!DST_MSB_FIRST)
            write_pixel(codes, DST_COMPONENTS & ~DST_CHROMA, x, y, ARGUMENTS);
    }
#if DST_MSB_FIRST
    write_uyvp(last_two, codes_at(1, cell_x, cell_y, ARGUMENTS), cell_x, cell_y, ARGUMENTS);
#elif DST_CHROMA
    write_pixel(codes_at(1, cell_x, cell_y, ARGUMENTS), CHROMA, cell_x, cell_y, ARGUMENTS);
#endif
}
