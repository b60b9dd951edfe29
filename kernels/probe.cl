// SPDX-License-Identifier: LGPL-2.1-or-later
// Shows whether the device and the CPU see the same memory.

kernel void gstcl_peek(global const uchar *memory, global const uint *offsets, global uchar *seen)
{
    const size_t i = get_global_id(0);
    seen[i] = memory[offsets[i]];
}

kernel void gstcl_poke(global uchar *memory, global const uint *offsets, global const uchar *values)
{
    const size_t i = get_global_id(0);
    memory[offsets[i]] = values[i];
}
