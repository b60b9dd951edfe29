// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds one sample of a mosaic, byte by byte.

#include "common.cl"
#include "formats.cl"
#include "frames.cl"

// Where red lies in each 2x2 pixels.
CONSTANT(RED_X)
CONSTANT(RED_Y)

// Mirroring about the edge pixel keeps a position's colour.
FUNCTION int mirrored(int at, int size)
{
    at = MOST(at, -at);
    at = LEAST(at, 2 * (size - 1) - at);
    return LEAST(MOST(at, -at), size - 1);
}

// Where sample x begins, in bits. In MIPI's packing that is its top 8 bits, and the others lie at LOW_BIT().
#define GROUP_START(x) ((x) / SRC_GROUP_SAMPLES(0) * SRC_GROUP_BITS(0))
#define FIRST_BIT(x) (GROUP_START(x) + (x) % SRC_GROUP_SAMPLES(0) * (SRC_LOW_BITS_LAST ? 8 : SRC_DEPTH(0)))
#define LOW_BIT(x) (GROUP_START(x) + 8 * SRC_GROUP_SAMPLES(0) + (x) % SRC_GROUP_SAMPLES(0) * LOW_BITS)
#define LOW_BITS (SRC_DEPTH(0) - 8)
#define ONES(count) (0xffffffffu >> (32 - (count)))

// The code, or the bits of a float.
FUNCTION uint raw_sample(global const uchar *row, uint x)
{
    global const uchar *at = row + FIRST_BIT(x) / 8;
#if SRC_DEPTH(0) == 32
    return *(global const uint *)at;
#elif SRC_DEPTH(0) == 8
    return at[0];
#elif SRC_LOW_BITS_LAST
    return (uint)at[0] << LOW_BITS | ((uint)row[LOW_BIT(x) / 8] >> LOW_BIT(x) % 8 & ONES(LOW_BITS));
#else
    return ((uint)at[SRC_SWAP_MASK] | (uint)at[1 - SRC_SWAP_MASK] << 8) >> FIRST_BIT(x) % 8 & ONES(SRC_DEPTH(0));
#endif
}

#define RAW_ROW(p, y) (SRC_DATA(p) + (PICK(src_offset, p) + (y)*PICK(src_stride, p)))
