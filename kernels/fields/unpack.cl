// SPDX-License-Identifier: LGPL-2.1-or-later
// Gives each component a plane of its own, with the codes unchanged. A work-item moves the samples that have one place
// in their own grids.

#include "common.cl"
#include "convert/read/bytes.cl"
#include "formats.cl"
#include "frames.cl"

// The samples across and down in each plane of the target.
PARAMETER(int4, widths)
PARAMETER(int4, heights)

FUNCTION void unpack_sample(const int c, int x, int y, PARAMETERS)
{
    if (!HAS(DST_COMPONENTS, c) || x >= PICK(widths, c) || y >= PICK(heights, c))
        return;
    const int code = (int)stored_value(DST_COMPONENTS, c, x, y, ARGUMENTS);
    global uchar *at = DST_DATA(0) + (PICK(dst_offset, c) + y * PICK(dst_stride, c) + x * DST_CELL_BYTES(c));
    if (DST_CELL_BYTES(c) == 1)
        *at = (uchar)code;
    else
        *(global ushort *)at = (ushort)code;
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = (int)get_global_id(0), y = (int)get_global_id(1);
    unpack_sample(0, x, y, ARGUMENTS);
    unpack_sample(1, x, y, ARGUMENTS);
    unpack_sample(2, x, y, ARGUMENTS);
    unpack_sample(3, x, y, ARGUMENTS);
}
