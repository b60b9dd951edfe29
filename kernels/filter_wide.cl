// SPDX-License-Identifier: LGPL-2.1-or-later
// Filters whose number of taps is data. SHARING_ROWS rows are made at once: the host gives them all the same list of
// lines (plan/line_reuse.hpp), so that each sample is read only once for them.

typedef struct {
    int slot, block;
    // This row and those that were made with it.
    Pairs rows[SHARING_ROWS];
} Filter;

// The taps of one row of one block.
typedef struct {
    global const int *across[2], *down;
    int groups, across_count, down_count;
} BlockTaps;

INLINE void start_filter(Filter *filter, const Source *source, int slot, const int components, const int out_grid,
                         int block)
{
    filter->slot = slot;
    filter->block = block;
}

INLINE BlockTaps find_taps(const Filter *filter, const Source *source, const int components, const int out_grid,
                           int row)
{
    const Settings *settings = source->settings;
    const int table = table_number(components, out_grid);
    BlockTaps taps;
    taps.groups = group_count(out_grid);
    taps.across_count = TRANSPOSED && settings->single_tap[table] ? 1 : settings->across_taps[table];
    taps.down_count = settings->down_taps[table];
    taps.across[0] =
        across_taps(source, filter->slot, table, filter->block * taps.groups, settings->across_taps[table]);
    taps.across[1] = taps.across[0] + (taps.groups - 1) * settings->across_taps[table] * 2 * LANES;
    taps.down = down_taps(source, filter->slot, table, row, taps.down_count);
    return taps;
}

// Adds what the input's columns at one place across give to each row.
INLINE void add_columns(Pairs *rows, const int count, const Source *source, const int components, const BlockTaps *taps,
                        int place)
{
    Tap across[2];
    floatN next_weights[2];
#pragma unroll
    for (int group = 0; group < 2; group++) {
        across[group] = across_tap(taps->across[group], place);
        next_weights[group] = across_tap(taps->across[group], TRANSPOSED ? place : place + 1).weight;
    }
#pragma unroll 1
    for (int k = 0; k < taps->down_count; k += TRANSPOSED ? 2 : 1) {
        const Tap line = down_tap(taps->down, k);
        Pairs even = no_pairs(), odd = no_pairs();
        add_across(&even, source, components, across[0], next_weights[0], &line.index);
        if (taps->groups == 2)
            add_across(&odd, source, components, across[1], next_weights[1], &line.index);
#pragma unroll
        for (int r = 0; r < SHARING_ROWS; r++) {
            if (r >= count)
                continue;
            const floatN weight = down_tap(taps->down, r * taps->down_count + k).weight;
            add_weighted(&rows[r].first, weight, &even.first);
            add_weighted(&rows[r].second, weight, &odd.first);
#if TRANSPOSED
            const floatN next_weight = down_tap(taps->down, r * taps->down_count + k + 1).weight;
            add_weighted(&rows[r].first, next_weight, &even.second);
            add_weighted(&rows[r].second, next_weight, &odd.second);
#endif
        }
    }
}

// The lines are the inner loop because neighbouring work-items have the same taps down, while their taps across lie a
// cache line or more apart. A GPU serves such scattered loads one at a time.
INLINE void filter_rows(Pairs *rows, const int count, const Source *source, const int components, const BlockTaps *taps)
{
#pragma unroll
    for (int r = 0; r < SHARING_ROWS; r++)
        rows[r] = no_pairs();
#pragma unroll 1
    for (int place = 0; place < taps->across_count; place += TRANSPOSED ? 1 : 2)
        add_columns(rows, count, source, components, taps, place);
}

#if SEPARABLE

// A wide filter's lanes share most of their samples. Where private memory is cheap, the block's columns are therefore
// filtered once, by runs, into a line, and the lanes then filter along that.
#define LINE_LENGTH 256

typedef union {
    float sample[LINE_LENGTH];
    float8 halves[LINE_LENGTH / 8];
    float16 runs[LINE_LENGTH / 16];
} Line;

INLINE void filter_columns(Line *lines, const Source *source, const int components, const BlockTaps *taps, int first,
                           int last)
{
    const int shift = components & IN_CHROMA ? 1 : 0;
    for (int run = 0; first + (run * BLOCK_WIDTH >> shift) <= last; run++) {
        Pairs sum = no_pairs();
        for (int j = 0; j < taps->down_count; j++) {
            const Tap line = down_tap(taps->down, j);
            Pairs pairs = no_pairs();
            read_run(&pairs, source, components, (first << shift) + run * BLOCK_WIDTH, IN_WIDTH(source->settings) - 1,
                     line.index.lane[0]);
            add_weighted(&sum.first, line.weight, &pairs.first);
            add_weighted(&sum.second, line.weight, &pairs.second);
        }
#pragma unroll
        for (int c = 0; c < 4; c++) {
            if (HAS(components & IN_CHROMA, c))
                lines[c].halves[run] = sum.first.c[c];
            else if (HAS(components, c))
                lines[c].runs[run] = ((float16)(sum.first.c[c], sum.second.c[c])).s08192a3b4c5d6e7f;
        }
    }
}

INLINE Samples filter_line(const Line *lines, const int components, global const int *across, int count, int first)
{
    Samples sum = no_samples();
    for (int i = 0; i < count; i += 2) {
        global const uint *index = (global const uint *)across + 2 * LANES * i;
        const floatN left = across_tap(across, i).weight;
        const floatN right = across_tap(across, i + 1).weight;
#pragma unroll
        for (int c = 0; c < 4; c++) {
            if (!HAS(components, c))
                continue;
            const float *line = lines[c].sample - first;
            const float16 pairs =
                (float16)(vload2(0, line + index[0]), vload2(0, line + index[1]), vload2(0, line + index[2]),
                          vload2(0, line + index[3]), vload2(0, line + index[4]), vload2(0, line + index[5]),
                          vload2(0, line + index[6]), vload2(0, line + index[7]));
            sum.c[c] += left * pairs.even + right * pairs.odd;
        }
    }
    return sum;
}

// False if the reduction is too great for a line.
INLINE bool filter_separably(Pairs *result, const Source *source, const int components, const BlockTaps *taps)
{
    // Taps run one way or the other along a block, so its first and last pixels bound them.
    const int last_pair = 2 * LANES * (taps->across_count - 2);
    const int first = min(taps->across[0][0], taps->across[1][LANES - 1]) & ~1;
    const int last = max(taps->across[0][last_pair], taps->across[1][last_pair + LANES - 1]) + 1;
    if (last - first >= LINE_LENGTH || last > (IN_WIDTH(source->settings) - 1) >> (components & IN_CHROMA ? 1 : 0))
        return false;
    Line lines[4];
    filter_columns(lines, source, components, taps, first, last);
    result->first = filter_line(lines, components, taps->across[0], taps->across_count, first);
    if (taps->groups == 2)
        result->second = filter_line(lines, components, taps->across[1], taps->across_count, first);
    return true;
}

#endif

INLINE Pairs filter_row(Filter *filter, const Source *source, const int components, const int out_grid, int row)
{
    const int count = ((SHARING_ROWS - 1) >> (out_grid == CHROMA_GRID ? DST_Y_SHIFT : 0)) + 1;
    if ((row & (count - 1)) != 0) {
#pragma unroll
        for (int r = 1; r < SHARING_ROWS; r++)
            filter->rows[r - 1] = filter->rows[r];
        return filter->rows[0];
    }
    const BlockTaps taps = find_taps(filter, source, components, out_grid, row);
#if SEPARABLE
    Pairs result = no_pairs();
    if (filter_separably(&result, source, components, &taps))
        return result;
#endif
    filter_rows(filter->rows, count, source, components, &taps);
    return filter->rows[0];
}
