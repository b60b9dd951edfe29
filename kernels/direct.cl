// SPDX-License-Identifier: LGPL-2.1-or-later
// The sampler for pictures that keep their size and orientation: it reads runs, and filters only chroma, by fixed
// weights. A work-item writes two rows.

// Two rows that straddle a pair of 4:2:0 chroma rows need only those two, so blocks start one row early if they may.
#define FIRST_ROW (IN_Y_SHIFT && !DST_Y_SHIFT ? -1 : 0)

// A run of chroma, and the samples on either side of it.
typedef struct {
    Samples run;
    float4 before, after;
} Strip;

INLINE float component_of(float4 samples, const int c)
{
    return c == 0 ? samples.x : c == 1 ? samples.y : samples.z;
}

INLINE Strip with_neighbours(const Samples *run, const Source *source, int x, int row)
{
    const Settings *settings = source->settings;
    Strip strip;
    strip.run = *run;
    strip.before = strip.after = (float4)(0.0f);
    if (PIXELS_USE_CHROMA(settings)) {
        strip.after = read_one(source, CHROMA, min(x + BLOCK_WIDTH, settings->region[RIGHT]) >> 1, row);
        if (settings->enlarge_x[0] != 0.0f)
            strip.before = read_one(source, CHROMA, max(x - 1, settings->region[LEFT]) >> 1, row);
    }
    return strip;
}

// The 4:2:0 chroma that covers pixel row y.
INLINE Strip read_strip(const Source *source, int x, int y)
{
    const Settings *settings = source->settings;
    const int row = clamp(y, settings->region[TOP], settings->region[BOTTOM]) >> 1;
    Pairs pairs = no_pairs();
    read_run(&pairs, source, CHROMA, x, settings->region[RIGHT], row);
    return with_neighbours(&pairs.first, source, x, row);
}

INLINE Strip blend_strips(const Strip *own, const Strip *other, float weight)
{
    Strip strip = *own;
#pragma unroll
    for (int c = 1; c < 3; c++)
        strip.run.c[c] += weight * (other->run.c[c] - own->run.c[c]);
    strip.before += weight * (other->before - own->before);
    strip.after += weight * (other->after - own->after);
    return strip;
}

INLINE Pairs enlarge_chroma(const Strip *strip, const Settings *settings)
{
    Pairs pairs = no_pairs();
#pragma unroll
    for (int c = 1; c < 3; c++) {
        const floatN own = strip->run.c[c];
        pairs.first.c[c] = own + settings->enlarge_x[0] * (PUSH_FRONT(component_of(strip->before, c), own) - own);
        pairs.second.c[c] = own + settings->enlarge_x[1] * (PUSH_BACK(own, component_of(strip->after, c)) - own);
    }
    return pairs;
}

INLINE Samples reduce_to_chroma(const Pairs *row, const Source *source, int x, int y)
{
    const Settings *settings = source->settings;
    float4 before = (float4)(0.0f);
    if (settings->reduce_x[0] != 0.0f)
        before = read_one(source, CHROMA_INPUTS, max(x - 1, settings->region[LEFT]), y);
    Samples samples = no_samples();
#pragma unroll
    for (int c = 0; c < 3; c++)
        samples.c[c] = settings->reduce_x[0] * PUSH_FRONT(component_of(before, c), row->second.c[c]) +
                       settings->reduce_x[1] * row->first.c[c] + settings->reduce_x[2] * row->second.c[c];
    return samples;
}

INLINE Pairs convert_row(const Pairs *row, const Strip *strip, const Samples *chroma, const Source *source)
{
    const Settings *settings = source->settings;
    Pairs pixels;
    pixels.first = pixels.second = matrix_offsets(settings);
    add_products(&pixels.first, DST_FULL, &row->first, IN_FULL, settings);
    add_products(&pixels.second, DST_FULL, &row->second, IN_FULL, settings);
    if (PIXELS_USE_CHROMA(settings)) {
        const Pairs enlarged = enlarge_chroma(strip, settings);
        add_products(&pixels.first, DST_FULL, &enlarged.first, CHROMA, settings);
        add_products(&pixels.second, DST_FULL, &enlarged.second, CHROMA, settings);
    }
    add_products(&pixels.first, DST_CHROMA, chroma, CHROMA_INPUTS, settings);
    apply_curve(&pixels.first, source->tables);
    apply_curve(&pixels.second, source->tables);
    return pixels;
}

kernel void gstcl_direct(KERNEL_ARGUMENTS)
{
    const int x = (int)get_global_id(0) * BLOCK_WIDTH;
    const int y = (int)get_global_id(1) * 2 + FIRST_ROW;
    if (x >= settings.dst_width || y >= settings.dst_height)
        return;
    OPEN_FRAMES(source, target, 0);
    const int from_x = settings.region[LEFT] + x;
    const int from_y = settings.region[TOP] + y;

    Pairs rows[2];
    Strip strips[2];
    Samples chroma[2];
#pragma unroll
    for (int r = 0; r < 2; r++) {
        const int row = clamp(from_y + r, settings.region[TOP], settings.region[BOTTOM]);
        rows[r] = no_pairs();
        read_run(&rows[r], &source, IN_Y_SHIFT ? IN_FULL : IN_COMPONENTS, from_x, settings.region[RIGHT], row);
        if (!IN_Y_SHIFT) {
            strips[r] = with_neighbours(&rows[r].first, &source, from_x, row);
            chroma[r] = DST_X_SHIFT && !IN_X_SHIFT ? reduce_to_chroma(&rows[r], &source, from_x, row) : rows[r].first;
        }
    }

#if IN_Y_SHIFT && DST_Y_SHIFT
    const Strip own = read_strip(&source, from_x, from_y);
    strips[0] = strips[1] = own;
    chroma[0] = chroma[1] = own.run;
    if (PIXELS_USE_CHROMA(&settings)) {
        const Strip above = read_strip(&source, from_x, from_y - 1);
        const Strip below = read_strip(&source, from_x, from_y + 2);
        strips[0] = blend_strips(&own, &above, settings.enlarge_y[0]);
        strips[1] = blend_strips(&own, &below, settings.enlarge_y[1]);
    }
#elif IN_Y_SHIFT
    const Strip upper = read_strip(&source, from_x, from_y);
    const Strip lower = read_strip(&source, from_x, from_y + 1);
    strips[0] = blend_strips(&upper, &lower, settings.enlarge_y[1]);
    strips[1] = blend_strips(&lower, &upper, settings.enlarge_y[0]);
    chroma[0] = strips[0].run;
    chroma[1] = strips[1].run;
#elif DST_Y_SHIFT
#pragma unroll
    for (int c = 0; c < 3; c++)
        chroma[0].c[c] += settings.reduce_y * (chroma[1].c[c] - chroma[0].c[c]);
#endif

#pragma unroll
    for (int r = 0; r < 2; r++) {
        if (y + r >= 0 && y + r < settings.dst_height) {
            const Pairs pixels = convert_row(&rows[r], &strips[r], &chroma[r], &source);
            write_row(&target, &pixels, x, y + r, r == 0, false);
        }
    }
}
