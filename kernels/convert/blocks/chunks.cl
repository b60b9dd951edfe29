// SPDX-License-Identifier: LGPL-2.1-or-later
// What the generated code of a block uses to load and store. A chunk is the neighbouring bytes of a row that one access
// moves.

#include "common.cl"
#include "convert/access/cut.cl"
#include "lanes.cl"

// A picture with constant taps: the byte and the row of each source plane from which its first block counts.
PARAMETER(int4, first_columns)
PARAMETER(int4, first_rows)
// A 0 that the compiler does not know of. It keeps two loads or addresses apart, where sharing one would spill.
PARAMETER(int, hidden_zero)
// A picture with sliding taps: for each pair of grids, the line that position_of() takes.
PARAMETER(int4, across0)
PARAMETER(int4, across1)
PARAMETER(int4, across3)
PARAMETER(int4, down0)
PARAMETER(int4, down1)
PARAMETER(int4, down3)
// The first and the last column of the region, and 1 over the height of the filter that makes 4:2:0 chroma.
PARAMETER(int2, region_columns)
PARAMETER(float, chroma_narrowing)
// For each source plane, the first and the last row of the region, and the bytes of a row that may be read.
PARAMETER(int4, top_rows)
PARAMETER(int4, bottom_rows)
PARAMETER(int4, source_bytes)

// The first pixel of the picture or the bar. Then, for each target plane, its first byte and row, and how many it has.
PARAMETER(int2, picture_corner)
PARAMETER(int4, picture_columns)
PARAMETER(int4, picture_rows)
PARAMETER(int4, picture_bytes)
PARAMETER(int4, picture_heights)

typedef uchar Aligned1;
typedef ushort Aligned2;
typedef uint Aligned4;
typedef uint2 Aligned8;
typedef uint4 Aligned16;
typedef uchar Unaligned1;
typedef ushort __attribute__((aligned(1))) Unaligned2;
typedef uint __attribute__((aligned(1))) Unaligned4;
typedef uint2 __attribute__((aligned(1))) Unaligned8;
typedef uint4 __attribute__((aligned(1))) Unaligned16;
typedef uint8 __attribute__((aligned(1))) Unaligned32;
typedef uint16 __attribute__((aligned(1))) Unaligned64;

FUNCTION int held(int value, int least, int most)
{
    return LEAST(MOST(value, least), most);
}

// The position of output sample `i` among the input's, with 16 bits of fraction. `line` is the first sample's position,
// the step in the same unit, 16 more bits of the step, and the step as the bits of a float.
FUNCTION int position_of(int i, int4 line)
{
    return line.x + i * line.y + (i * line.z >> 16);
}

// The weight of a sample at this distance in a bilinear filter.
FUNCTION float tent(float distance)
{
    return clamp(1.0f - fabs(distance), 0.0f, 1.0f);
}
