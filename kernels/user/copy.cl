// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies `rows` rows of `row_bytes` between two buffers. Early versions of Arm's import allow no clEnqueueCopyBuffer.

#include "common.cl"
#include "frames.cl"

PARAMETER(int, rows)
PARAMETER(int, row_bytes)

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const uint x = 16 * (uint)get_global_id(0);
    const int y = (int)get_global_id(1);
    if (y >= rows)
        return;
    global const uchar *from = SRC_DATA(0) + (src_offset.x + y * src_stride.x);
    global uchar *to = DST_DATA(0) + (dst_offset.x + y * dst_stride.x);
    if (x + 16 <= (uint)row_bytes)
        vstore16(vload16(0, from + x), 0, to + x);
    else
        for (uint i = x; i < (uint)row_bytes; i++)
            to[i] = from[i];
}
