// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds any sample of any format, byte by byte: tiles, bit streams, groups such as v210's, and unaligned frames.

#define TILES_LINEAR 1
#define TILES_ZFLIPZ 2

INLINE intN byte_offset(const Source *source, const int p, intN column, intN y)
{
    const int stride = source->settings->src_stride[p];
#if SRC_TILES
    // The stride of a tiled plane holds its number of tiles across and down.
    const int tiles_across = stride & 0xffff;
    const intN tile_x = as_intN(as_uintN(column) / (uint)SRC_TILE_BYTES(p));
    const intN tile_y = as_intN(as_uintN(y) / (uint)SRC_TILE_ROWS(p));
#if SRC_TILES == TILES_ZFLIPZ
    // Two rows of tiles are stored together, as a Z and then a flipped Z. An odd last row is stored plainly.
    const intN upper = tile_y == ((stride >> 16) & 1 ? (stride >> 16) - 1 : -1) ? (intN)(0) : (tile_x + 2) & ~3;
    const intN tile = (tile_y & ~1) * tiles_across + tile_x + ((tile_y & 1) != 0 ? 2 + (tile_x & ~3) : upper);
#else
    const intN tile = tile_y * tiles_across + tile_x;
#endif
    return ((tile - tile_y) * SRC_TILE_ROWS(p) + y - tile_x) * SRC_TILE_BYTES(p) + column;
#else
    return y * stride + column;
#endif
}

INLINE intN gather_bytes(const Source *source, const int p, intN offsets)
{
    IntLanes lanes;
    lanes.all = offsets;
#pragma unroll
    for (int i = 0; i < LANES; i++)
        lanes.lane[i] = *source_at(source, p, lanes.lane[i]);
    return lanes.all;
}

INLINE intN fetch(const Source *source, const int c, intN x, intN y)
{
    const int p = SRC_PLANE(c);
    const intN group = as_intN(as_uintN(x) / (uint)SRC_GROUP_SAMPLES(c));
    const intN in_group = x - group * SRC_GROUP_SAMPLES(c);
    intN bit = (intN)(SRC_BIT(c));
#pragma unroll
    for (int k = 1; k < 6; k++)
        if (k < SRC_GROUP_SAMPLES(c))
            bit = in_group == k ? (intN)(SRC_GROUP_BIT(c, k)) : bit;
    bit += group * SRC_GROUP_BITS(c);

    const intN first = gather_bytes(source, p, byte_offset(source, p, (bit >> 3) ^ SRC_SWAP_MASK, y));
    if (SRC_DEPTH(c) == 8)
        return first;
    const intN last_column = ((bit + (SRC_DEPTH(c) - 1)) >> 3) ^ SRC_SWAP_MASK;
    const intN last = gather_bytes(source, p, byte_offset(source, p, last_column, y));
    const intN value =
        SRC_MSB_FIRST ? (first << 8 | last) >> (16 - SRC_DEPTH(c) - (bit & 7)) : (first | last << 8) >> (bit & 7);
    return value & (int)(0xffffffffu >> (32 - SRC_DEPTH(c)));
}

// The stored components at each lane's position.
INLINE void fetch_samples(Samples *samples, const Source *source, const int components, intN x, intN y)
{
#pragma unroll
    for (int c = 0; c < 4; c++) {
        if (!HAS(components, c))
            continue;
#if SRC_PALETTE
        // An entry is the word 0xAARRGGBB.
        samples->c[c] = convert_floatN(gather_bytes(source, 1, 4 * fetch(source, 0, x, y) + (c < 3 ? 2 - c : 3)));
#elif SRC_DEPTH(0) == 32
        IntLanes lanes;
        lanes.all = byte_offset(source, c, 4 * x, y);
#pragma unroll
        for (int i = 0; i < LANES; i++)
            lanes.lane[i] = *(global const int *)source_at(source, c, lanes.lane[i]);
        samples->c[c] = as_floatN(lanes.all);
#else
        samples->c[c] = convert_floatN(fetch(source, c, x, y));
#endif
    }
}
