// SPDX-License-Identifier: LGPL-2.1-or-later
// Filters whose taps grow in number with the reduction. Each row starts afresh.

typedef struct {
    int slot, block;
} Filter;

// The taps of one row of one block.
typedef struct {
    global const int *across[2], *down;
    int groups, across_count, down_count;
    bool single_line;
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
    taps.across_count = settings->across_taps[table];
    taps.down_count = settings->down_taps[table];
    taps.single_line = settings->single_line[table];
    taps.across[0] = across_taps(source, filter->slot, table, filter->block * taps.groups, taps.across_count);
    taps.across[1] = taps.across[0] + (taps.groups - 1) * taps.across_count * 2 * LANES;
    taps.down = down_taps(source, filter->slot, table, row, taps.down_count);
    return taps;
}

// Each lane reads every sample under its filter.
INLINE Samples filter_group(const Source *source, const int components, const BlockTaps *taps, global const int *across)
{
    Samples sum = no_samples();
#pragma unroll 1
    for (int i = 0; i < (TRANSPOSED ? taps->down_count : taps->across_count); i += 2) {
        const Tap left = TRANSPOSED ? down_tap(taps->down, i) : across_tap(across, i);
        const Tap right = TRANSPOSED ? down_tap(taps->down, i + 1) : across_tap(across, i + 1);
        Pairs columns = no_pairs();
#pragma unroll 1
        for (int j = 0; j < (TRANSPOSED ? taps->across_count : taps->down_count); j++) {
            // An axis that is not scaled, or takes the nearest sample, has only zeros after its first tap.
            if (j == 1 && taps->single_line)
                break;
            const Tap line = TRANSPOSED ? across_tap(across, j) : down_tap(taps->down, j);
            Pairs pairs = no_pairs();
            read_pairs(&pairs, source, components, &left.index, &line.index);
            add_weighted(&columns.first, line.weight, &pairs.first);
            add_weighted(&columns.second, line.weight, &pairs.second);
        }
        add_weighted(&sum, left.weight, &columns.first);
        add_weighted(&sum, right.weight, &columns.second);
    }
    return sum;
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
    const BlockTaps taps = find_taps(filter, source, components, out_grid, row);
    Pairs result = no_pairs();
#if SEPARABLE
    if (filter_separably(&result, source, components, &taps))
        return result;
#endif
    result.first = filter_group(source, components, &taps, taps.across[0]);
    if (taps.groups == 2)
        result.second = filter_group(source, components, &taps, taps.across[1]);
    return result;
}
