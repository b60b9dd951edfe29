// SPDX-License-Identifier: LGPL-2.1-or-later
// Does the job of narrow.cl on a CPU, in tiles of 16x16 pixels. Each row of the source that a tile needs is filtered
// along its length once. A line of the tile is then a blend of two of those rows, or of four. A line is a row of the
// output, or a column in a quarter turn, where the finished tile is transposed.
//
// A band is the lines of a tile. Its entry in the tables has these words:
//
//     for each line    the first of two neighbours in the list below, and the second one's share as a float; with
//                      four taps another two such words, and then their share of the line
//     the list         the number of source rows, and those rows

#include "common.cl"
#include "convert/access/transpose.cl"
#include "convert/pass.cl"
#include "convert/read/cells.cl"
#include "convert/read/filtered_rows.cl"
#include "convert/read/positions.cl"
#include "convert/read/runs.cl"
#include "convert/sample/border.cl"
#include "convert/write/codes.cl"
#include "convert/write/runs.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

CONSTANT(ITEM_TILES)
// The set of the pairs of grids that blend four rows.
CONSTANT(FOUR_TAPS_BETWEEN)
// For each pair of grids.
PARAMETER(int4, lanes_at)
PARAMETER(int4, bands_at)
PARAMETER(int, band_words)
// In an unscaled picture, which begins at `origin` in the source, only chroma needs a filter.
PARAMETER(int, is_unscaled)
PARAMETER(int2, origin)

#if LANES != 16
#error "A tile has 16 lanes."
#endif

// Whether this grid of the output has half as many lanes, or half as many lines, as a tile has pixels.
#define HALF_LANES(chroma) ((chroma) && (TRANSPOSED ? DST_Y_SHIFT : 1))
#define HALF_LINES(chroma) ((chroma) && (TRANSPOSED ? 1 : DST_Y_SHIFT))

#define LINE_WORDS(grids) (HAS(FOUR_TAPS_BETWEEN, grids) ? 5 : 2)
#define MOST_ROWS ((FOUR_TAPS_BETWEEN ? 4 : 2) * LANES + 1)
#define BOTH_INPUTS(chroma) (INPUTS_OF(2 * (chroma)) | INPUTS_OF(2 * (chroma) + 1))
#define IS_READ_AS_IT_IS(grids) (!TRANSPOSED && (grids) == FULL_FROM_FULL && is_unscaled)

FUNCTION global const int *band_of(const int grids, int x, int top, PARAMETERS)
{
    return (global const int *)tables + PICK(IN_SLOT(bands_at), grids) +
           (uint)(TRANSPOSED ? x : top) / LANES * band_words;
}

FUNCTION void filter_band(KeptRow *rows, const int grids, int x, int top, PARAMETERS)
{
    const int chroma = IS_CHROMA_GRID(grids);
    if (INPUTS_OF(grids) && !IS_READ_AS_IT_IS(grids))
        filter_rows(rows, INPUTS_OF(grids), HALF_LANES(chroma), HAS(FOUR_TAPS_ALONG, grids),
                    PICK(IN_SLOT(lanes_at), grids) + ((TRANSPOSED ? top : x) >> HALF_LANES(chroma)),
                    band_of(grids, x, top, ARGUMENTS) + (LANES >> HALF_LINES(chroma)) * LINE_WORDS(grids), ARGUMENTS);
}

FUNCTION Pixels between_rows(const KeptRow *rows, const int grids, global const int *words)
{
    const int halved = HALF_LANES(IS_CHROMA_GRID(grids));
    return mixed(kept(rows + words[0], INPUTS_OF(grids), halved), kept(rows + words[0] + 1, INPUTS_OF(grids), halved),
                 (floatN)(as_float(words[1])));
}

FUNCTION Pixels blended_from(const KeptRow *rows, const int grids, int x, int top, int line, PARAMETERS)
{
    if (!INPUTS_OF(grids))
        return NO_PIXELS;
    if (IS_READ_AS_IT_IS(grids))
        return values_in(read_run(INPUTS_OF(grids), origin.x + x, origin.y + top + line, ARGUMENTS), INPUTS_OF(grids));
    global const int *words = band_of(grids, x, top, ARGUMENTS) + line * LINE_WORDS(grids);
    const Pixels first = between_rows(rows, grids, words);
    if (FOUR_TAPS_BETWEEN != 0 && HAS(FOUR_TAPS_BETWEEN, grids))
        return mixed(first, between_rows(rows, grids, words + 2), (floatN)(as_float(words[4])));
    return first;
}

// `chroma` is 1 for the output's chroma grid, here and below.
FUNCTION Pixels blended(const KeptRow *rows, const int chroma, int x, int top, int line, PARAMETERS)
{
    const Pixels pixels = blended_from(rows, 2 * chroma, x, top, line, ARGUMENTS);
    return SRC_CHROMA ? with_chroma(pixels, blended_from(rows, 2 * chroma + 1, x, top, line, ARGUMENTS)) : pixels;
}

// Fills `rows` for tile_row_codes(). In a quarter turn they then are the rows of the tile itself.
FUNCTION void prepare(KeptRow *rows, const int chroma, int x, int top, PARAMETERS)
{
    filter_band(rows, 2 * chroma, x, top, ARGUMENTS);
    if (SRC_CHROMA)
        filter_band(rows, 2 * chroma + 1, x, top, ARGUMENTS);
#if TRANSPOSED
    KeptRow columns[LANES];
#pragma unroll 1
    for (int i = 0; i < LANES >> HALF_LINES(chroma); i++)
        keep(columns + i, BOTH_INPUTS(chroma), HALF_LANES(chroma), blended(rows, chroma, x, top, i, ARGUMENTS));
#pragma unroll 1
    for (int c = 0; c < 4; c++)
        for (int across = 0; HAS(BOTH_INPUTS(chroma), c) && across < 2 >> HALF_LINES(chroma); across++)
            for (int down = 0; down < 2 >> HALF_LANES(chroma); down++)
                transpose_block(&rows[8 * down].halves[c][across], &columns[8 * across].halves[c][down],
                                sizeof(KeptRow) / sizeof(float8));
#endif
}

FUNCTION bool touches_picture(int x, int top, PARAMETERS)
{
    return x + LANES > IN_SLOT(picture).x && x <= IN_SLOT(picture).z && top + LANES > IN_SLOT(picture).y &&
           top <= IN_SLOT(picture).w;
}

// The codes of row i of the tile, which is counted on that grid.
FUNCTION Codes tile_row_codes(const KeptRow *rows, const int chroma, int x, int top, int i, PARAMETERS)
{
    const int y = (top >> chroma * DST_Y_SHIFT) + i;
    const bool has_border = x < IN_SLOT(picture).x || x + LANES - 1 > IN_SLOT(picture).z || top < IN_SLOT(picture).y ||
                            top + LANES - 1 > IN_SLOT(picture).w;
    Pixels pixels;
    if (RARELY(has_border && !(touches_picture(x, top, ARGUMENTS) && row_is_drawn(chroma, y, ARGUMENTS)))) {
        pixels = same_pixels(border);
    } else {
        pixels = TRANSPOSED ? kept(rows + i, BOTH_INPUTS(chroma), chroma) : blended(rows, chroma, x, top, i, ARGUMENTS);
        pixels = OPERATE(pixels);
        if (RARELY(has_border))
            pixels = with_border(pixels, chroma, x >> chroma, ARGUMENTS);
    }
    return encode(pixels, x >> chroma, y, ARGUMENTS);
}

FUNCTION void draw_tile(int x, int top, PARAMETERS)
{
    KeptRow full[MOST_ROWS], chroma[MOST_ROWS];
    if (touches_picture(x, top, ARGUMENTS)) {
        prepare(full, 0, x, top, ARGUMENTS);
        if (DST_CHROMA)
            prepare(chroma, 1, x, top, ARGUMENTS);
    }
    const int height = LEAST(LANES, dst_size.y - top);
#pragma unroll 1
    for (int i = 0; i < height; i++) {
        Codes codes = tile_row_codes(full, 0, x, top, i, ARGUMENTS);
        if (DST_CHROMA & EVERY_ROW)
            codes = with_chroma_codes(codes, tile_row_codes(chroma, 1, x, top, i, ARGUMENTS));
        write_run(codes, EVERY_ROW, x, top + i, ARGUMENTS);
    }
#if DST_Y_SHIFT
#pragma unroll 1
    for (int i = 0; 2 * i < height; i++)
        write_run(tile_row_codes(chroma, 1, x, top, i, ARGUMENTS), CHROMA, x, (top >> 1) + i, ARGUMENTS);
#endif
}

// A CPU's driver gives each work-item of a group private arrays of its own, which would crowd the cache. So the host
// puts each work-item alone in its group, and it makes several tiles along the source's rows.
kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int2 item = (int2)(get_global_id(0), get_global_id(1));
    const int2 step = TRANSPOSED ? (int2)(0, LANES) : (int2)(LANES, 0);
    int2 at = item * (LANES + (ITEM_TILES - 1) * step);
#pragma unroll 1
    for (int i = 0; i < ITEM_TILES && at.x < dst_size.x && at.y < dst_size.y; i++, at += step)
        draw_tile(at.x, at.y, ARGUMENTS);
}
