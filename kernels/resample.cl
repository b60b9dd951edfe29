// SPDX-License-Identifier: LGPL-2.1-or-later
// The sampler for everything else. Tables of taps say which input samples make each output sample, so sizes, crops,
// flips, siting and fields are all data. render/arguments.cpp writes them.

#define FULL_GRID 0
#define CHROMA_GRID 1

typedef struct {
    IntLanes index;
    floatN weight;
} Tap;

// Along the output's rows each lane has a tap of its own.
INLINE Tap across_tap(global const int *taps, int k)
{
    global const intN *entry = (global const intN *)taps + 2 * k;
    Tap tap;
    tap.index.all = entry[0];
    tap.weight = as_floatN(entry[1]);
    return tap;
}

INLINE Tap down_tap(global const int *taps, int k)
{
    const int2 entry = ((global const int2 *)taps)[k];
    Tap tap;
    tap.index.all = (intN)(entry.x);
    tap.weight = (floatN)(as_float(entry.y));
    return tap;
}

// Filters components that share a grid, for one group of lanes on one row of the output's grid.
INLINE Samples filter(const Source *source, global const int *slot, const int components, const int out_grid, int group,
                      int row)
{
    const Settings *settings = source->settings;
    const int table = 2 * out_grid + (components & IN_CHROMA ? CHROMA_GRID : FULL_GRID);
    const int across_taps = ACROSS_TAPS(table) ? ACROSS_TAPS(table) : settings->across_taps[table];
    const int down_taps = DOWN_TAPS(table) ? DOWN_TAPS(table) : settings->down_taps[table];
    global const int *across = slot + (settings->across_at[table] + group * across_taps * 2 * LANES);
    global const int *down = slot + (settings->down_at[table] + row * down_taps * 2);

    Samples sum = no_samples();
#pragma unroll UNROLL_TAPS
    for (int i = 0; i < (TRANSPOSED ? down_taps : across_taps); i += 2) {
        const Tap left = TRANSPOSED ? down_tap(down, i) : across_tap(across, i);
        const Tap right = TRANSPOSED ? down_tap(down, i + 1) : across_tap(across, i + 1);
        Pairs columns = no_pairs();
#pragma unroll UNROLL_TAPS
        for (int j = 0; j < (TRANSPOSED ? across_taps : down_taps); j++) {
            const Tap line = TRANSPOSED ? across_tap(across, j) : down_tap(down, j);
            Pairs pairs = no_pairs();
            read_pairs(&pairs, source, components, &left.index, &line.index);
#pragma unroll
            for (int c = 0; c < 4; c++) {
                columns.first.c[c] += line.weight * pairs.first.c[c];
                columns.second.c[c] += line.weight * pairs.second.c[c];
            }
        }
#pragma unroll
        for (int c = 0; c < 4; c++) {
            sum.c[c] += left.weight * columns.first.c[c];
            sum.c[c] += right.weight * columns.second.c[c];
        }
    }
    return sum;
}

INLINE Samples border_samples(const Settings *settings)
{
    Samples samples;
#pragma unroll
    for (int c = 0; c < 4; c++)
        samples.c[c] = (floatN)(settings->border[c]);
    return samples;
}

// The output's values on one of its grids, at columns x of one row.
INLINE Samples convert(const Source *source, global const int *slot, int4 picture, const int out_grid, int group,
                       intN x, int row)
{
    const Settings *settings = source->settings;
    const int outputs = out_grid == CHROMA_GRID ? DST_CHROMA : DST_FULL;
    const int inputs = out_grid == CHROMA_GRID ? CHROMA_INPUTS : IN_COMPONENTS;
    if (out_grid == CHROMA_GRID)
        picture >>= (int4)(DST_X_SHIFT, DST_Y_SHIFT, DST_X_SHIFT, DST_Y_SHIFT);
    if (row < picture.y || row > picture.w)
        return border_samples(settings);

    Samples out = matrix_offsets(settings);
    if (inputs & IN_FULL) {
        const Samples in = filter(source, slot, inputs & IN_FULL, out_grid, group, row);
        add_products(&out, outputs, &in, inputs & IN_FULL, settings);
    }
    if (out_grid == CHROMA_GRID ? IN_CHROMA : PIXELS_USE_CHROMA(settings)) {
        const Samples in = filter(source, slot, CHROMA, out_grid, group, row);
        add_products(&out, outputs, &in, CHROMA, settings);
    }
    apply_curve(&out, source->tables);

    if (x.s0 < picture.x || x.s0 + BLOCK_WIDTH > picture.z) {
        const intN outside = (x < picture.x) | (x > picture.z);
#pragma unroll
        for (int c = 0; c < 4; c++)
            out.c[c] = outside ? (floatN)(settings->border[c]) : out.c[c];
    }
    return out;
}

kernel void gstcl_resample(KERNEL_ARGUMENTS)
{
    const int block = (int)get_global_id(0);
    const int x = block * BLOCK_WIDTH;
    const int first_row = (int)get_global_id(1) * RESAMPLE_ROWS;
    if (x >= settings.dst_width)
        return;
    const int slot_number = BATCH ? (int)get_global_id(2) : 0;
    OPEN_FRAMES(source, target, slot_number * settings.slot_bytes);
    global const int *slot = tables + (settings.first_slot + slot_number * settings.slot_words);
    // In a batch each slot's tables begin with its picture; a spare slot's is empty.
    const int4 picture = BATCH ? *(global const int4 *)slot
                               : (int4)(settings.picture[LEFT], settings.picture[TOP], settings.picture[RIGHT],
                                        settings.picture[BOTTOM]);

#pragma unroll UNROLL_ROWS
    for (int r = 0; r < RESAMPLE_ROWS; r++) {
        const int y = first_row + r;
        if (y >= settings.dst_height)
            return;
        Pairs pixels;
        pixels.first = convert(&source, slot, picture, FULL_GRID, 2 * block, x + 2 * LANE_NUMBERS, y);
        pixels.second = convert(&source, slot, picture, FULL_GRID, 2 * block + 1, x + 2 * LANE_NUMBERS + 1, y);
        const bool has_chroma = (y & ((1 << DST_Y_SHIFT) - 1)) == 0;
        if (DST_CHROMA && has_chroma) {
            const Samples chroma = convert(&source, slot, picture, CHROMA_GRID, block,
                                           (x >> DST_X_SHIFT) + LANE_NUMBERS, y >> DST_Y_SHIFT);
            pixels.first.c[1] = chroma.c[1];
            pixels.first.c[2] = chroma.c[2];
        }
        write_row(&target, &pixels, x, y, has_chroma, BATCH && picture.z < picture.x);
    }
}
