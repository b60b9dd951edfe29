// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable way to the samples of a row: one at a time, byte by byte.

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
