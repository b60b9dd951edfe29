// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies a frame's bytes from tiles into plain rows, or back. A work-item takes 16 bytes of a row of each plane.

#include "common.cl"
#include "convert/access/address.cl"
#include "formats.cl"
#include "frames.cl"

// Whether 16 aligned bytes of a row also lie together in a tile.
CONSTANT(KEEPS_RUNS)
PARAMETER(int4, plane_rows)

FUNCTION void copy_run(const int p, int x, int y, PARAMETERS)
{
    const int end = min(x + 16, PICK(dst_row_bytes, p));
    if (y >= PICK(plane_rows, p))
        return;
    global const uchar *from = SRC_DATA(p);
    global uchar *to = DST_DATA(p);
    if (KEEPS_RUNS && end == x + 16) {
        const uchar16 run = vload16(0, from + source_address(p, x, y, src_offset, src_stride));
        vstore16(run, 0, to + target_address(p, x, y, dst_offset, dst_stride));
        return;
    }
    for (int i = x; i < end; i++)
        to[target_address(p, i, y, dst_offset, dst_stride)] = from[source_address(p, i, y, src_offset, src_stride)];
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = 16 * (int)get_global_id(0);
    const int y = (int)get_global_id(1);
    copy_run(0, x, y, ARGUMENTS);
#if SRC_PLANES > 1
    copy_run(1, x, y, ARGUMENTS);
#endif
#if SRC_PLANES > 2
    copy_run(2, x, y, ARGUMENTS);
#endif
#if SRC_PLANES > 3
    copy_run(3, x, y, ARGUMENTS);
#endif
}
