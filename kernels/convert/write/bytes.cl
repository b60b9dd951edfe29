// SPDX-License-Identifier: LGPL-2.1-or-later
// Writes codes in any format and at any alignment, byte by byte.

#include "common.cl"
#include "convert/access/address.cl"
#include "formats.cl"
#include "frames.cl"

// The target is a buffer of the plugin's own, with floats for a later pass.
CONSTANT(FOR_LATER_PASS)

FUNCTION void put_bytes(uint bits, const int count, const int p, int column, int row, PARAMETERS)
{
    global uchar *slot = DST_DATA(p) + (BATCH ? SLOT * slot_bytes : 0);
#define BYTE_OF_TARGET(i) slot[target_address(p, (column + (i)) ^ DST_SWAP_MASK, row, dst_offset, dst_stride)]
    BYTE_OF_TARGET(0) = (uchar)bits;
    if (count > 1)
        BYTE_OF_TARGET(1) = (uchar)(bits >> 8);
    if (count > 2)
        BYTE_OF_TARGET(2) = (uchar)(bits >> 16);
    if (count > 3)
        BYTE_OF_TARGET(3) = (uchar)(bits >> 24);
}

// For a component that has its 1, 2 or 4 bytes to itself.
FUNCTION void write_sample(uint code, const int components, const int c, int x, int y, PARAMETERS)
{
    if (!HAS(components, c))
        return;
    const int bytes = DST_DEPTH(c) > 16 ? 4 : DST_DEPTH(c) > 8 ? 2 : 1;
    const int group = (int)((uint)x / DST_GROUP_SAMPLES(c));
    const int bit = DST_GROUP_BIT(c, x - group * DST_GROUP_SAMPLES(c));
    const int column = group * DST_CELL_BYTES(c) + bit / (8 * bytes) * bytes;
#if FOR_LATER_PASS
    // The plugin's own buffers are aligned.
    *(global uint *)(DST_DATA(c) + (PICK(dst_offset, c) + y * PICK(dst_stride, c) + column)) = code;
#else
    put_bytes(code << bit % (8 * bytes), bytes, DST_PLANE(c), column, y, ARGUMENTS);
#endif
}

// The position is counted in the components' own grid.
FUNCTION void write_pixel(uint4 codes, const int components, int x, int y, PARAMETERS)
{
#if DST_PLANES == 1 && !DST_CHROMA && DST_CELL_BYTES(0) <= 4
    // The components may share bytes, as in RGB16.
#define PLACED(c, member) (HAS(DST_COMPONENTS, c) ? codes.member << DST_BIT(c) : 0u)
    put_bytes(PLACED(0, x) | PLACED(1, y) | PLACED(2, z) | PLACED(3, w) | DST_UNUSED_BITS, DST_CELL_BYTES(0), 0,
              x * DST_CELL_BYTES(0), y, ARGUMENTS);
#else
    write_sample(codes.x, components, 0, x, y, ARGUMENTS);
    write_sample(codes.y, components, 1, x, y, ARGUMENTS);
    write_sample(codes.z, components, 2, x, y, ARGUMENTS);
    write_sample(codes.w, components, 3, x, y, ARGUMENTS);
#endif
}

// UYVP is the only bit stream that can be written: U, Y, V and Y of 10 bits each, from the top bit down.
FUNCTION void write_uyvp(uint2 luma, uint4 chroma, int cell, int y, PARAMETERS)
{
    const uint bits = chroma.y << 22 | luma.x << 12 | chroma.z << 2 | luma.y >> 8;
    put_bytes(as_uint(as_uchar4(bits).wzyx), 4, 0, 5 * cell, y, ARGUMENTS);
    put_bytes(luma.y, 1, 0, 5 * cell + 4, y, ARGUMENTS);
}
