// SPDX-License-Identifier: LGPL-2.1-or-later
// Interpolates one pixel between the four samples around it.

#include "common.cl"
#include "convert/access/pairs_by_cell.cl"
#include "convert/read/cells.cl"
#include "convert/read/each_lane.cl"
#include "convert/read/positions.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

// In an interlaced frame the next row is two further down.
PARAMETER(int, row_step)
// No sample of the full grid takes anything from the next row.
PARAMETER(int, whole_rows)

FUNCTION uint4 corner_words(const int c, int2 first, PARAMETERS)
{
    const int p = SRC_PLANE(c);
    const int column = first.x * SRC_CELL_BYTES(c) + 4 * SRC_WORD(c);
    const int next_row = LEAST(first.y + row_step, (src_size.y - 1) >> (HAS(SRC_CHROMA, c) ? SRC_Y_SHIFT : 0));
    const uint2 upper = load_pair(AT(SRC_DATA(p), column + (PICK(src_offset, p) + first.y * PICK(src_stride, p))), c);
    // An unscaled quarter turn would otherwise load twice what it needs, from rows that are far apart.
    if (TRANSPOSED && !HAS(SRC_CHROMA, c) && whole_rows)
        return upper.xyxy;
    return (uint4)(upper,
                   load_pair(AT(SRC_DATA(p), column + (PICK(src_offset, p) + next_row * PICK(src_stride, p))), c));
}

FUNCTION float4 filtered_pixel(const int components, uint2 position, PARAMETERS)
{
    const float2 share = convert_float2(as_int2(position & FRACTION_MASK)) * (1.0f / FRACTION_MASK);
    float4 pixel = (float4)(0.0f);
    uint4 words;
#define BETWEEN_CORNERS(c, member)                                                                                     \
    if (HAS(SRC_COMPONENTS, c) && HAS(components, c)) {                                                                \
        if (!SHARES_WORD(components, c))                                                                               \
            words = corner_words(c, as_int2(position >> FRACTION_BITS), ARGUMENTS);                                    \
        const float4 corners = value_in(words, components, c);                                                         \
        const float2 rows = MIX(corners.even, corners.odd, share.x);                                                   \
        pixel.member = MIX(rows.x, rows.y, share.y);                                                                   \
    }
    BETWEEN_CORNERS(0, x)
    BETWEEN_CORNERS(1, y)
    BETWEEN_CORNERS(2, z)
    BETWEEN_CORNERS(3, w)
    return pixel;
}
