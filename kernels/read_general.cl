// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes a reader (see read_regular.cl) of any READ_SAMPLES(samples, source, components, x, y).

INLINE void read_run(Pairs *pairs, const Source *source, const int components, int x, int last, int y)
{
#ifdef READ_INNER_RUN
    if (READ_INNER_RUN(pairs, source, x, last, y))
        return;
#endif
    const intN first = x + 2 * LANE_NUMBERS;
    if (components & IN_FULL) {
        READ_SAMPLES(&pairs->first, source, components & IN_FULL, min(first, (intN)(last)), (intN)(y));
        READ_SAMPLES(&pairs->second, source, components & IN_FULL, min(first + 1, (intN)(last)), (intN)(y));
    }
    if (components & IN_CHROMA)
        READ_SAMPLES(&pairs->first, source, components & IN_CHROMA, min(first, (intN)(last)) >> 1, (intN)(y));
}

INLINE void read_pairs(Pairs *pairs, const Source *source, const int components, const IntLanes *x, const IntLanes *y)
{
    const int last = (IN_WIDTH(source->settings) - 1) >> (components & IN_CHROMA ? IN_X_SHIFT : 0);
    READ_SAMPLES(&pairs->first, source, components, x->all, y->all);
    READ_SAMPLES(&pairs->second, source, components, min(x->all + 1, (intN)(last)), y->all);
}

// The compiler drops the lanes that are not used.
INLINE float4 read_one(const Source *source, const int components, int x, int y)
{
    Samples samples = no_samples();
    READ_SAMPLES(&samples, source, components, (intN)(x), (intN)(y));
    return (float4)(samples.c[0].s0, samples.c[1].s0, samples.c[2].s0, samples.c[3].s0);
}
