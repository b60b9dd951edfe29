// SPDX-License-Identifier: LGPL-2.1-or-later
// Where a byte of a plane lies in its buffer. `column` counts the bytes of a row as if the plane were linear.

#include "common.cl"
#include "formats.cl"

// As TileOrder in gst/image/pixel_format.hpp.
#define TILES_Z_FLIPPED 1
#define TILES_INTEL_4 2
#define TILES_MEDIATEK_DOWN 3
#define TILES_MEDIATEK_ACROSS 4

#if SRC_TILED || DST_TILED
// The stride of a tiled plane holds its number of tiles across and down.
FUNCTION uint tiled_address(uint column, uint row, uint stride, const uint tile_bytes, const uint tile_rows,
                            const int order)
{
    const uint tiles_across = stride & 0xffff;
    const uint tile_x = column / tile_bytes;
    const uint tile_y = row / tile_rows;
    const uint x = column % tile_bytes;
    const uint y = row % tile_rows;
    uint tile = tile_y * tiles_across + tile_x;
    if (order == TILES_Z_FLIPPED) {
        // Two rows of tiles are stored together, as a Z and then a flipped Z. An odd last row is stored plainly.
        const uint upper = (stride >> 16 & 1) != 0 && tile_y == (stride >> 16) - 1 ? 0 : (tile_x + 2) & ~3u;
        tile = (tile_y & ~1u) * tiles_across + tile_x + ((tile_y & 1) != 0 ? 2 + (tile_x & ~3u) : upper);
    }
    if (order == TILES_INTEL_4)
        return tile * 4096 + ((y & 24) * 128 + (y & 4) * 64 + (y & 3) * 16) + ((x & 64) * 8 + (x & 48) * 4 + (x & 15));
    return tile * (tile_bytes * tile_rows) + y * tile_bytes + x;
}
#endif

FUNCTION int source_address(const int p, int column, int row, int4 offsets, int4 strides)
{
#if SRC_TILED
    return PICK(offsets, p) +
           tiled_address(column, row, PICK(strides, p), SRC_TILE_BYTES(p), SRC_TILE_ROWS(p), SRC_TILE_ORDER);
#else
    return PICK(offsets, p) + row * PICK(strides, p) + column;
#endif
}

FUNCTION int target_address(const int p, int column, int row, int4 offsets, int4 strides)
{
#if DST_TILED
    return PICK(offsets, p) +
           tiled_address(column, row, PICK(strides, p), DST_TILE_BYTES(p), DST_TILE_ROWS(p), DST_TILE_ORDER);
#else
    return PICK(offsets, p) + row * PICK(strides, p) + column;
#endif
}
