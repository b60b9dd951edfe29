// SPDX-License-Identifier: LGPL-2.1-or-later
// The way to the samples of a row, whichever components they belong to. The portable kernel takes one at a time, byte
// by byte, and the fast ones LANES. A CPU loads them from anywhere. A GPU has four lanes and loads whole words, and the
// host has checked that the rows allow it.

#include "common.cl"
#include "lanes.cl"

// SampleRow in gst/nodes/fields/deinterlacing.hpp explains these.
CONSTANT(SAMPLE_BYTES)
CONSTANT(SAMPLE_DEPTH)
CONSTANT(SAMPLE_SHIFT)
CONSTANT(SAMPLE_STEP)
CONSTANT(DENSE_LANE)

#if LANES == 1
typedef int Values;
#define SAMPLE_NUMBERS 0
#define ANY_LANE(holds) (holds)

// The sample that is `k` further on.
FUNCTION Values values_at(global const uchar *at, const int k)
{
    at += k * SAMPLE_BYTES;
    return (SAMPLE_BYTES == 1 ? at[0] : at[0] | at[1] << 8) >> SAMPLE_SHIFT & ((1 << SAMPLE_DEPTH) - 1);
}

// The same component, `k` pixels further on.
FUNCTION Values neighbours_at(global const uchar *at, const int k, Values is_dense)
{
    return values_at(at, k * (is_dense ? SAMPLE_STEP / 2 : SAMPLE_STEP));
}

FUNCTION void store_values(global uchar *at, Values values)
{
    at[0] = (uchar)(values << SAMPLE_SHIFT);
    if (SAMPLE_BYTES == 2)
        at[1] = (uchar)(values << SAMPLE_SHIFT >> 8);
}
#else
// Lanes of 16 bits take half the registers, but must have room for a sum of three differences.
#if SAMPLE_DEPTH <= 12
#define VALUES JOIN(short, LANES)
#else
#define VALUES intN
#endif

#if SAMPLE_BYTES == 1
#define STORED ucharN
#else
#define STORED ushortN
#endif

typedef VALUES Values;
typedef STORED __attribute__((aligned(LANES == 4 ? 4 : 1))) Stored;
#define SAMPLE_NUMBERS CONVERT(VALUES, LANE_NUMBERS)
// A vector always searches for edges. Lanes too near the row's ends then discard the result.
#define ANY_LANE(holds) true

// The samples that are `k` further on.
FUNCTION Values values_at(global const uchar *at, const int k)
{
#if LANES == 4
    global const Stored *four = (global const Stored *)at + (k >> 2);
    const STORED stored = (k & 3) == 0   ? four[0]
                          : (k & 3) == 1 ? (STORED)(four[0].yzw, four[1].x)
                          : (k & 3) == 2 ? (STORED)(four[0].zw, four[1].xy)
                                         : (STORED)(four[0].w, four[1].xyz);
#else
    const STORED stored = *(global const Stored *)(at + k * SAMPLE_BYTES);
#endif
    return CONVERT(VALUES, stored >> SAMPLE_SHIFT & (STORED)((1 << SAMPLE_DEPTH) - 1));
}

// The same components, `k` pixels further on.
FUNCTION Values neighbours_at(global const uchar *at, const int k, Values is_dense)
{
    if (DENSE_LANE < 0)
        return values_at(at, k * SAMPLE_STEP);
    return is_dense ? values_at(at, k * SAMPLE_STEP / 2) : values_at(at, k * SAMPLE_STEP);
}

FUNCTION void store_values(global uchar *at, Values values)
{
    *(global Stored *)at = CONVERT(STORED, values) << SAMPLE_SHIFT;
}
#endif
