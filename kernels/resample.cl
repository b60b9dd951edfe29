// SPDX-License-Identifier: LGPL-2.1-or-later
// The sampler for all that the direct one cannot do: scaling, turning, borders and batches.

INLINE Samples border_samples(const Settings *settings)
{
    Samples samples;
#pragma unroll
    for (int c = 0; c < 4; c++)
        samples.c[c] = (floatN)(settings->border[c]);
    return samples;
}

// By the output's grid, and then the input's.
typedef struct {
    Filter full_from_full, full_from_chroma, chroma_from_full, chroma_from_chroma;
    int slot, block;
} Filters;

// A filter that only a change of matrix needs keeps nothing between rows, or it would take registers from every job.
#define KEEPS_FULL_FROM_CHROMA (IN_CHROMA && HAS(DST_FULL, 1))

INLINE void start_filters(Filters *filters, const Source *source, int slot, int block)
{
    filters->slot = slot;
    filters->block = block;
    start_filter(&filters->full_from_full, source, slot, IN_FULL, FULL_GRID, block);
    if (KEEPS_FULL_FROM_CHROMA)
        start_filter(&filters->full_from_chroma, source, slot, CHROMA, FULL_GRID, block);
    if (CHROMA_INPUTS & IN_FULL)
        start_filter(&filters->chroma_from_full, source, slot, CHROMA_INPUTS & IN_FULL, CHROMA_GRID, block);
    if (CHROMA_INPUTS & IN_CHROMA)
        start_filter(&filters->chroma_from_chroma, source, slot, CHROMA, CHROMA_GRID, block);
}

// Adds what some of the input's components give on one of the output's grids.
INLINE void add_filtered(Pairs *pixels, Filter *filter, const Source *source, const int inputs, const int out_grid,
                         int row)
{
    const Pairs in = filter_row(filter, source, inputs, out_grid, row);
    add_products(&pixels->first, out_grid == FULL_GRID ? DST_FULL : DST_CHROMA, &in.first, inputs, source->settings);
    if (out_grid == FULL_GRID)
        add_products(&pixels->second, DST_FULL, &in.second, inputs, source->settings);
}

// In a function of its own the lines are on the stack once, and not once for each work-item of a group.
#if SEPARABLE
#define ROW_FUNCTION static __attribute__((noinline))
#else
#define ROW_FUNCTION INLINE
#endif

ROW_FUNCTION Pairs resample_row(Filters *filters, const Source *source, int y, bool has_chroma)
{
    Pairs pixels;
    pixels.first = pixels.second = matrix_offsets(source->settings);
    add_filtered(&pixels, &filters->full_from_full, source, IN_FULL, FULL_GRID, y);
    if (PIXELS_USE_CHROMA(source->settings)) {
        if (!KEEPS_FULL_FROM_CHROMA)
            start_filter(&filters->full_from_chroma, source, filters->slot, CHROMA, FULL_GRID, filters->block);
        add_filtered(&pixels, &filters->full_from_chroma, source, CHROMA, FULL_GRID, y);
    }
    if (has_chroma && (CHROMA_INPUTS & IN_FULL))
        add_filtered(&pixels, &filters->chroma_from_full, source, CHROMA_INPUTS & IN_FULL, CHROMA_GRID,
                     y >> DST_Y_SHIFT);
    if (has_chroma && (CHROMA_INPUTS & IN_CHROMA))
        add_filtered(&pixels, &filters->chroma_from_chroma, source, CHROMA, CHROMA_GRID, y >> DST_Y_SHIFT);
    apply_curve(&pixels.first, source->tables);
    apply_curve(&pixels.second, source->tables);
    return pixels;
}

INLINE floatN or_border(floatN value, float border, intN x, int y, int4 picture)
{
    return y < picture.y || y > picture.w      ? (floatN)(border)
           : (x < picture.x) | (x > picture.z) ? (floatN)(border)
                                               : value;
}

RARE void draw_border(Pairs *pixels, float4 border, int4 picture, int x, int y)
{
    const float colour[4] = {border.x, border.y, border.z, border.w};
    const int4 chroma_picture = picture >> (int4)(DST_X_SHIFT, DST_Y_SHIFT, DST_X_SHIFT, DST_Y_SHIFT);
#pragma unroll
    for (int c = 0; c < 4; c++) {
        if (HAS(DST_CHROMA, c)) {
            pixels->first.c[c] = or_border(pixels->first.c[c], colour[c], (x >> DST_X_SHIFT) + LANE_NUMBERS,
                                           y >> DST_Y_SHIFT, chroma_picture);
        } else if (HAS(DST_FULL, c)) {
            pixels->first.c[c] = or_border(pixels->first.c[c], colour[c], x + 2 * LANE_NUMBERS, y, picture);
            pixels->second.c[c] = or_border(pixels->second.c[c], colour[c], x + 2 * LANE_NUMBERS + 1, y, picture);
        }
    }
}

kernel void gstcl_resample(KERNEL_ARGUMENTS)
{
    const int block = (int)get_global_id(0);
    const int x = block * BLOCK_WIDTH;
    const int first_row = (int)get_global_id(1) * settings.item_rows;
    if (x >= settings.dst_width || first_row >= settings.dst_height)
        return;
    const int slot_number = BATCH ? (int)get_global_id(2) : 0;
    OPEN_FRAMES(source, target, slot_number * settings.slot_bytes);
    const int slot = settings.first_slot + slot_number * settings.slot_words;
    // In a batch each slot's tables begin with its picture; a spare slot's is empty.
    const int4 picture = BATCH ? *(global const int4 *)(tables + slot)
                               : (int4)(settings.picture[LEFT], settings.picture[TOP], settings.picture[RIGHT],
                                        settings.picture[BOTTOM]);
    const int last_x = min(x + BLOCK_WIDTH, settings.dst_width) - 1;
    const int last_y = min(first_row + settings.item_rows, settings.dst_height) - 1;
    const int chroma_rows = 1 << DST_Y_SHIFT;

    if (last_x < picture.x || x > picture.z || (last_y | (chroma_rows - 1)) < picture.y || first_row > picture.w) {
        Pairs pixels;
        pixels.first = pixels.second = border_samples(&settings);
#pragma unroll 1
        for (int y = first_row; y <= last_y; y++)
            write_row(&target, &pixels, x, y, (y & (chroma_rows - 1)) == 0, BATCH && picture.z < picture.x);
        return;
    }

    const bool has_border = x < picture.x || last_x > picture.z || first_row < picture.y || last_y > picture.w;
    Filters filters;
    start_filters(&filters, &source, slot, block);
#pragma unroll 1
    for (int y = first_row; y <= last_y; y++) {
        const bool has_chroma = (y & (chroma_rows - 1)) == 0;
        Pairs pixels = resample_row(&filters, &source, y, has_chroma);
        if (has_border) {
            // A copy, so that only it has to be in memory.
            Pairs edge = pixels;
            draw_border(&edge, (float4)(settings.border[0], settings.border[1], settings.border[2], settings.border[3]),
                        picture, x, y);
            pixels = edge;
        }
        write_row(&target, &pixels, x, y, has_chroma, false);
    }
}
