// SPDX-License-Identifier: LGPL-2.1-or-later
// The kernel in which a work-item makes one block of the picture, or of a bar.

#include "common.cl"

// The number of blocks across and down.
PARAMETER(int2, blocks)

// The host writes this function, from what chunks.cl has: see gst/nodes/convert/blocks.
FUNCTION void draw_block(int2 place, PARAMETERS);

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int2 place = (int2)((int)get_global_id(0), (int)get_global_id(1));
    if (place.x < blocks.x && place.y < blocks.y)
        draw_block(place, ARGUMENTS);
}
