// SPDX-License-Identifier: LGPL-2.1-or-later
// The reader of formats whose samples repeat every few whole bytes: planar, semi-planar and packed.
//
// Every reader gives the samplers three functions, which fill in the components that they are asked for:
//   read_run    a block's worth of a row, from pixel x on; what lies past pixel `last` repeats it
//   read_pairs  for each lane, the sample at its own position and the one to its right
//   read_one    a single sample
// Rows, and the columns of the last two, are counted on the components' own grid.

INLINE floatN unpack(const Words *words, const int c, const int bit)
{
    const uintN word = swap_bytes(words->word[bit / 32], SRC_SWAP_MASK);
    const uint mask = 0xffffffffu >> (32 - SRC_DEPTH(c));
    if (SRC_DEPTH(c) == 32)
        return as_floatN(word);
    return convert_floatN(as_intN((word >> (bit % 32)) & mask));
}

INLINE void read_run(Pairs *pairs, const Source *source, const int components, int x, int last, int y)
{
#pragma unroll
    for (int p = 0; p < SRC_PLANES; p++) {
        const int wanted = components & SRC_PLANE_COMPONENTS(p);
        if (!wanted)
            continue;
        const int first_cell = x >> SRC_PLANE_X_SHIFT(p);
        const int at = y * source->settings->src_stride[p] + first_cell * SRC_CELL_BYTES(p);
        const Words words = load_run(source_at(source, p, at), (last >> SRC_PLANE_X_SHIFT(p)) - first_cell + 1,
                                     SRC_CELL_BYTES(p), SRC_LANE_BYTES(p));
#pragma unroll
        for (int c = 0; c < 4; c++) {
            if (HAS(wanted, c))
                pairs->first.c[c] = unpack(&words, c, SRC_BIT(c));
            if (HAS(wanted & IN_FULL, c))
                pairs->second.c[c] = unpack(&words, c, SRC_BIT(c) + SRC_GROUP_BITS(c));
        }
    }
}

INLINE void read_pairs(Pairs *pairs, const Source *source, const int components, const IntLanes *x, const IntLanes *y)
{
#pragma unroll
    for (int p = 0; p < SRC_PLANES; p++) {
        const int wanted = components & SRC_PLANE_COMPONENTS(p);
        if (!wanted)
            continue;
        const int cell = SRC_GROUP_BITS(HAS(wanted, 0) ? 0 : HAS(wanted, 1) ? 1 : HAS(wanted, 2) ? 2 : 3) / 8;
        const Words words = gather_cells(source, p, x, y, cell);
#pragma unroll
        for (int c = 0; c < 4; c++) {
            if (HAS(wanted, c)) {
                pairs->first.c[c] = unpack(&words, c, SRC_BIT(c));
                pairs->second.c[c] = unpack(&words, c, SRC_BIT(c) + SECOND_CELL_BIT(cell));
            }
        }
    }
}

INLINE float read_one_component(const Source *source, const int c, int x, int y)
{
    global const uchar *cell =
        source_at(source, SRC_PLANE(c), y * source->settings->src_stride[SRC_PLANE(c)] + x * (SRC_GROUP_BITS(c) / 8));
    const int first = SRC_BIT(c) / 8;
    const int last = (SRC_BIT(c) + SRC_DEPTH(c) - 1) / 8;
    if (SRC_DEPTH(c) == 32)
        return *(global const float *)(cell + first);
    int value = cell[first ^ SRC_SWAP_MASK];
    if (last != first)
        value |= cell[last ^ SRC_SWAP_MASK] << 8;
    return (float)((value >> (SRC_BIT(c) % 8)) & (int)(0xffffffffu >> (32 - SRC_DEPTH(c))));
}

INLINE float4 read_one(const Source *source, const int components, int x, int y)
{
    return (float4)(HAS(components, 0) ? read_one_component(source, 0, x, y) : 0.0f,
                    HAS(components, 1) ? read_one_component(source, 1, x, y) : 0.0f,
                    HAS(components, 2) ? read_one_component(source, 2, x, y) : 0.0f,
                    HAS(components, 3) ? read_one_component(source, 3, x, y) : 0.0f);
}
