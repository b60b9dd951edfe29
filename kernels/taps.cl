// SPDX-License-Identifier: LGPL-2.1-or-later
// Tables of taps say what input samples make each output sample. Sizes, crops, flips, siting and fields are thus all
// data. render/tap_tables.cpp writes the tables.
//
// A filter joins one of the input's grids to one of the output's. Each kind gives the sampler a type and two functions:
//   Filter        what it keeps from row to row
//   start_filter  prepares it for a block
//   filter_row    the block's next row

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

INLINE int table_number(const int components, const int out_grid)
{
    return 2 * out_grid + (components & IN_CHROMA ? CHROMA_GRID : FULL_GRID);
}

// On the full grid a block has two groups of lanes: its even and its odd pixels.
INLINE int group_count(const int out_grid)
{
    return out_grid == FULL_GRID ? 2 : 1;
}

INLINE global const int *across_taps(const Source *source, int slot, const int table, int group, int count)
{
    return source->tables + (uint)(slot + source->settings->across_at[table] + group * count * 2 * LANES);
}

INLINE global const int *down_taps(const Source *source, int slot, const int table, int row, int count)
{
    return source->tables + (uint)(slot + source->settings->down_at[table] + row * count * 2);
}

INLINE void add_weighted(Samples *sum, floatN weight, const Samples *samples)
{
#pragma unroll
    for (int c = 0; c < 4; c++)
        sum->c[c] += weight * samples->c[c];
}

// Adds one read along the output's rows to sum->first. That is two taps of one line, or after a quarter turn one tap of
// two lines, since a line is then one of the input's columns; the second line's sum is sum->second.
INLINE void add_across(Pairs *sum, const Source *source, const int components, Tap tap, floatN next_weight,
                       const IntLanes *line)
{
    Pairs pairs = no_pairs();
    read_pairs(&pairs, source, components, TRANSPOSED ? line : &tap.index, TRANSPOSED ? &tap.index : line);
    add_weighted(&sum->first, tap.weight, &pairs.first);
    add_weighted(TRANSPOSED ? &sum->second : &sum->first, TRANSPOSED ? tap.weight : next_weight, &pairs.second);
}
