// SPDX-License-Identifier: LGPL-2.1-or-later
// The memory of a kernel's source and target.

#include "common.cl"

// The buffer of a plane. The kernel has a parameter for each of the frame's buffers, from src0 and dst0 on.
CONSTANT(SRC_DATA(p))
CONSTANT(DST_DATA(p))
// For each plane, the bytes before it in its buffer, and those from row to row.
PARAMETER(int4, src_offset)
PARAMETER(int4, src_stride)
PARAMETER(int4, dst_offset)
PARAMETER(int4, dst_stride)
// In pixels.
PARAMETER(int2, src_size)
PARAMETER(int2, dst_size)
// For each plane, where the source ends in its buffer, and how many bytes of a target's row hold samples.
PARAMETER(int4, src_end)
PARAMETER(int4, dst_row_bytes)

// The filters' taps and other tables. A parameter whose name ends in _at is the index of one.
PARAMETER(global const uint *, tables)

// In a batch the target has several pictures, `slot_bytes` apart, and the third dimension counts these slots.
CONSTANT(BATCH)
PARAMETER(int, slot_bytes)
#define SLOT ((int)get_global_id(2))

// The value of a parameter that differs from slot to slot. In a batch, the parameter only says where the tables have
// those values.
#if BATCH
#define IN_SLOT(parameter) vload4(SLOT, (global const int *)tables + (parameter).x)
#else
#define IN_SLOT(parameter) (parameter)
#endif
