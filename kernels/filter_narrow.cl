// SPDX-License-Identifier: LGPL-2.1-or-later
// Filters with a fixed number of taps. A line of the input is filtered across, and with HOLD_LINES is then kept for all
// the rows that need it: the host orders each row's taps so that a line keeps its place (plan/line_reuse.hpp).

#define MAX_TAPS 8

typedef struct {
    Tap across[2][MAX_TAPS];
    global const int4 *down;
    int line_numbers[MAX_TAPS];
    Pairs lines[MAX_TAPS];
} Filter;

INLINE void start_filter(Filter *filter, const Source *source, int slot, const int components, const int out_grid,
                         int block)
{
    const int table = table_number(components, out_grid);
    const int groups = group_count(out_grid);
    filter->down = (global const int4 *)down_taps(source, slot, table, 0, 0);
#pragma unroll
    for (int k = 0; k < MAX_TAPS; k++) {
        filter->line_numbers[k] = -1;
        filter->lines[k] = no_pairs();
#pragma unroll
        for (int group = 0; group < 2; group++)
            if (k < ACROSS_TAPS(table) && group < groups)
                filter->across[group][k] =
                    across_tap(across_taps(source, slot, table, block * groups + group, ACROSS_TAPS(table)), k);
    }
}

INLINE Pairs filter_across(const Source *source, const int components, const int table, const Tap *taps,
                           const IntLanes *line)
{
    Pairs sum = no_pairs();
    if (!TRANSPOSED && ACROSS_TAPS(table) == 2) {
        // The weights sum to 1, so only one of them has to stay in a register.
        read_pairs(&sum, source, components, &taps[0].index, line);
#pragma unroll
        for (int c = 0; c < 4; c++)
            sum.first.c[c] += taps[1].weight * (sum.second.c[c] - sum.first.c[c]);
        return sum;
    }
#pragma unroll
    for (int k = 0; k < MAX_TAPS; k += TRANSPOSED ? 1 : 2)
        if (k < ACROSS_TAPS(table) && !(TRANSPOSED && k > 0 && source->settings->single_tap[table]))
            add_across(&sum, source, components, taps[k], taps[TRANSPOSED ? k : k + 1].weight, line);
    return sum;
}

INLINE void fill_place(Filter *filter, const int place, int line_number, const Source *source, const int components,
                       const int out_grid)
{
    if (HOLD_LINES && filter->line_numbers[place] == line_number)
        return;
    filter->line_numbers[place] = line_number;
    const int table = table_number(components, out_grid);
    IntLanes line;
    line.all = (intN)(line_number);
    const Pairs even = filter_across(source, components, table, filter->across[0], &line);
    Pairs odd = no_pairs();
    if (group_count(out_grid) == 2)
        odd = filter_across(source, components, table, filter->across[1], &line);
    filter->lines[place].first = even.first;
    filter->lines[place].second = odd.first;
#if TRANSPOSED
    filter->lines[place + 1].first = even.second;
    filter->lines[place + 1].second = odd.second;
#endif
}

INLINE void add_line(Pairs *sum, int weight_bits, const Pairs *line)
{
    add_weighted(&sum->first, (floatN)(as_float(weight_bits)), &line->first);
    add_weighted(&sum->second, (floatN)(as_float(weight_bits)), &line->second);
}

INLINE Pairs filter_row(Filter *filter, const Source *source, const int components, const int out_grid, int row)
{
    const int count = DOWN_TAPS(table_number(components, out_grid));
    Pairs sum = no_pairs();
#pragma unroll
    for (int k = 0; k < MAX_TAPS; k += 2) {
        if (k >= count)
            continue;
        const int4 two_taps = filter->down[(uint)(row * (count / 2) + k / 2)];
        fill_place(filter, k, two_taps.x, source, components, out_grid);
        if (!TRANSPOSED)
            fill_place(filter, k + 1, two_taps.z, source, components, out_grid);
        add_line(&sum, two_taps.y, &filter->lines[k]);
        add_line(&sum, two_taps.w, &filter->lines[k + 1]);
    }
    return sum;
}
