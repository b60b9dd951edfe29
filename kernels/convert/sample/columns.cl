// SPDX-License-Identifier: LGPL-2.1-or-later
// The first pass of a wide filter: filters one plane down its columns into 16-bit samples. It needs to know nothing of
// the format but the size of a sample, since every sample of a row is treated alike.
//
// A work-item makes two rows, which share most of their input. Their entry in the table is the first input row, the
// number of rows, and two weights for each.

#include "common.cl"
#include "convert/access/runs.cl"
#include "convert/pass.cl"
#include "frames.cl"
#include "lanes.cl"

CONSTANT(SAMPLE_BYTES)
// The bits of a sample that are in use.
CONSTANT(SAMPLE_MASK)
PARAMETER(int, plane)
PARAMETER(int, row_pairs)
PARAMETER(int, taps_at)
PARAMETER(int, entry_words)
// What a sample of 0 becomes, which leaves room for a filter to undershoot.
PARAMETER(float, zero_level)

#if LANES != 16
#error "A run is 16 samples."
#endif

FUNCTION floatN samples_at(global const uchar *data, int at, int end, PARAMETERS)
{
    const Run run = load_run(AT(data, at), SAMPLE_BYTES * LANES, end - at);
    const uintN codes =
        SAMPLE_BYTES == 1 ? WIDEN(AS(ucharN, PART(run, 0).lo.lo)) : WIDEN(AS(ushortN, PART(run, 0).lo)) & SAMPLE_MASK;
    return values_of_codes(codes);
}

// The weights have scaled the sums to the range from 0 to 1. The rows have room for whole runs.
FUNCTION void store_sums(global uchar *at, floatN sums)
{
    // Adding 2^23 leaves the rounded code in the float's low bits.
    *(global Half *)at = AS(uintH, CONVERT(ushortN, BITS_OF(SATURATE(sums) * 65535.0f + 0x1p23f)));
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = first_x + (int)get_global_id(0) * LANES;
    const int j = (int)get_global_id(1);
    if (x >= end_x || j >= row_pairs)
        return;
    global const uint2 *entry = (global const uint2 *)AT(tables, taps_at + j * entry_words);
    const int2 rows = as_int2(entry[0]);
    int at = PICK(src_offset, plane) + rows.x * PICK(src_stride, plane) + SAMPLE_BYTES * x;
    floatN upper = (floatN)(zero_level);
    floatN lower = upper;
#pragma unroll 1
    for (int k = 1; k <= rows.y; k++) {
        const floatN samples = samples_at(SRC_DATA(plane), at, PICK(src_end, plane), ARGUMENTS);
#if ON_CPU
        // A CPU copies a number to all lanes for free, but only when it loads that number alone.
        const float2 weights = (float2)(((global const float *)entry)[2 * k], ((global const float *)entry)[2 * k + 1]);
#else
        const float2 weights = as_float2(entry[k]);
#endif
        upper += samples * weights.x;
        lower += samples * weights.y;
        at += PICK(src_stride, plane);
    }
    const int to = PICK(dst_offset, plane) + 2 * j * PICK(dst_stride, plane) + 2 * x;
    store_sums(AT(DST_DATA(0), to), upper);
    store_sums(AT(DST_DATA(0), to + PICK(dst_stride, plane)), lower);
}
