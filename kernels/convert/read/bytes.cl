// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds any sample of any format, byte by byte: tiles, bit streams, groups such as v210's, and unaligned frames.

#include "common.cl"
#include "convert/access/address.cl"
#include "formats.cl"
#include "frames.cl"

FUNCTION uint byte_at(const int p, int column, int y, PARAMETERS)
{
    return SRC_DATA(p)[source_address(p, column, y, src_offset, src_stride)];
}

#if SRC_TILE_ORDER == TILES_MEDIATEK_DOWN || SRC_TILE_ORDER == TILES_MEDIATEK_ACROSS
// Four rows of 16 samples take 80 bytes: 16 with the two low bits of each sample, and then 64 with the high bits.
FUNCTION uint code_at(const int c, int x, int y, PARAMETERS)
{
    const int p = SRC_PLANE(c);
    const int sample = p == 0 ? x : 2 * x + c - 1;
    const int column = sample & 15;
    const int row = y & 3;
    global const uchar *rows = SRC_DATA(p) + source_address(p, (sample >> 4) * 20, y - row, src_offset, src_stride);
    const int low_at = SRC_TILE_ORDER == TILES_MEDIATEK_DOWN ? 4 * column + row : 16 * row + column;
    return (uint)rows[16 + 16 * row + column] << 2 | ((uint)rows[low_at >> 2] >> 2 * (low_at & 3) & 3);
}
#else
FUNCTION uint code_at(const int c, int x, int y, PARAMETERS)
{
    const int p = SRC_PLANE(c);
    const int group = (int)((uint)x / SRC_GROUP_SAMPLES(c));
    const int bit = group * SRC_GROUP_BITS(c) + SRC_GROUP_BIT(c, x - group * SRC_GROUP_SAMPLES(c));
    const uint first = byte_at(p, (bit >> 3) ^ SRC_SWAP_MASK, y, ARGUMENTS);
    if (SRC_DEPTH(c) == 8)
        return first;
    const uint last = byte_at(p, ((bit + SRC_DEPTH(c) - 1) >> 3) ^ SRC_SWAP_MASK, y, ARGUMENTS);
    const uint bits =
        SRC_MSB_FIRST ? (first << 8 | last) >> (16 - SRC_DEPTH(c) - (bit & 7)) : (first | last << 8) >> (bit & 7);
    return bits & (0xffffffffu >> (32 - SRC_DEPTH(c)));
}
#endif

FUNCTION float stored_value(const int components, const int c, int x, int y, PARAMETERS)
{
    if (!HAS(components, c))
        return 0.0f;
#if SRC_PALETTE
    // An entry is the word 0xAARRGGBB.
    return (float)byte_at(1, 4 * (int)code_at(0, x, y, ARGUMENTS) + (c < 3 ? 2 - c : 3), 0, ARGUMENTS);
#elif SRC_DEPTH(0) == 32
    return *(global const float *)(SRC_DATA(c) + (PICK(src_offset, c) + y * PICK(src_stride, c) + 4 * x));
#else
    return (float)code_at(c, x, y, ARGUMENTS);
#endif
}
