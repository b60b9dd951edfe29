// SPDX-License-Identifier: LGPL-2.1-or-later
// Hands the planes to a user's raw kernel.

void gstcl_call_user(Source from, Target to, global const int *tables);

kernel void gstcl_raw(KERNEL_ARGUMENTS)
{
    if (get_global_id(0) >= (size_t)settings.dst_width || get_global_id(1) >= (size_t)settings.dst_height)
        return;
    OPEN_FRAMES(source, target, 0);
    gstcl_call_user(source, target, tables);
}
