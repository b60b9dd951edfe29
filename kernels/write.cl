// SPDX-License-Identifier: LGPL-2.1-or-later
// The writer of every output format: code values are rounded, packed into lanes and stored.

#define SAMPLES_VIDEO 0
#define SAMPLES_FLOAT32 1
#define SAMPLES_FLOAT16 2
#define SAMPLES_UINT8 3
#define SAMPLES_INT8 4

#define PACKING_REGULAR 0
#define PACKING_IYU1 1
#define PACKING_UYVP 2

// The 8x8 Bayer matrix, scaled to lie strictly between 0 and 1.
INLINE floatN dither_threshold(intN x, int y)
{
    const intN mixed = x ^ y;
    const int from_row = (y & 1) << 4 | (y & 2) << 1 | (y & 4) >> 2;
    const intN rank = (mixed & 1) << 5 | (mixed & 2) << 2 | (mixed & 4) >> 1 | from_row;
    return convert_floatN(rank) * (1.0f / 64) + 1.0f / 128;
}

INLINE uintN encode(floatN value, const int c, intN x, int y, const Settings *settings)
{
#if DST_SAMPLES == SAMPLES_VIDEO
    int highest = (1 << DST_DEPTH(c)) - 1;
#if DITHER
    const int step = (int)settings->quantizer;
    const intN code = convert_intN(value * (1.0f / settings->quantizer) + dither_threshold(x, y)) * step;
    highest &= -step;
#else
    // The matrix's offset holds the half that makes this a rounding.
    const intN code = convert_intN(value);
#endif
    return as_uintN(max(min(code, (intN)(highest)), (intN)(0)));
#else
    if (TENSOR)
        value = clamp_lanes(value, 1.0f) * settings->tensor_scale[c] + settings->tensor_bias[c];
#if DST_SAMPLES == SAMPLES_FLOAT32
    return as_uintN(value);
#elif DST_SAMPLES == SAMPLES_FLOAT16
    ushortN halves;
    JOIN(JOIN(vstore_half, LANES), _rte)(value, 0, (half *)&halves);
    return convert_uintN(halves);
#else
    // The bias holds the half for rounding, and moves int8 to 0..255.
    return as_uintN(convert_intN(clamp_lanes(value, 255.0f))) ^ (DST_SAMPLES == SAMPLES_INT8 ? 0x80u : 0u);
#endif
#endif
}

INLINE Words pack(const uintN *first, const uintN *second, const int p)
{
    Words words = no_words();
#if DST_PACKING == PACKING_IYU1
    // U Y Y V Y Y: two lanes share a chroma pair.
    uintN chroma;
    chroma.even = first[1].lo;
    chroma.odd = first[2].lo;
    words.word[0] = chroma | first[0] << 8 | second[0] << 16;
#elif DST_PACKING == PACKING_UYVP
    words.word[0] = swap_bytes(first[1] << 22 | first[0] << 12 | first[2] << 2 | second[0] >> 8, 3);
    words.word[1] = second[0];
#else
#pragma unroll
    for (int c = 0; c < 4; c++) {
        const int next_bit = DST_BIT(c) + DST_GROUP_BITS(c);
        if (HAS(DST_PLANE_COMPONENTS(p), c))
            words.word[DST_BIT(c) / 32] |= first[c] << (DST_BIT(c) % 32);
        if (HAS(DST_PLANE_COMPONENTS(p) & DST_FULL, c))
            words.word[next_bit / 32] |= second[c] << (next_bit % 32);
    }
#pragma unroll
    for (int k = 0; k < MAX_LANE_WORDS; k++)
        words.word[k] = swap_bytes(words.word[k] | DST_UNUSED_BITS, DST_SWAP_MASK);
#endif
    return words;
}

// Writes a block's worth of row y. Subsampled components are in pixels->first, on rows that have them.
// A blank row is zero bytes, whatever the format.
INLINE void write_row(const Target *target, const Pairs *pixels, int x, int y, bool has_chroma, bool blank)
{
    const Settings *settings = target->settings;
#pragma unroll
    for (int p = 0; p < DST_PLANES; p++) {
        if (DST_PLANE_Y_SHIFT(p) && !has_chroma)
            continue;
        const int row = y >> DST_PLANE_Y_SHIFT(p);
        uintN first[4], second[4];
#pragma unroll
        for (int c = 0; c < 4; c++) {
            first[c] = second[c] = (uintN)(0u);
            if (HAS(DST_PLANE_COMPONENTS(p) & DST_FULL, c)) {
                first[c] = encode(pixels->first.c[c], c, x + 2 * LANE_NUMBERS, row, settings);
                second[c] = encode(pixels->second.c[c], c, x + 2 * LANE_NUMBERS + 1, row, settings);
            } else if (HAS(DST_PLANE_COMPONENTS(p), c)) {
                first[c] = encode(pixels->first.c[c], c, (x >> DST_X_SHIFT) + LANE_NUMBERS, row, settings);
            }
        }
        const Words words = blank ? no_words() : pack(first, second, p);
        // Planar 4:1:1 and 4:1:0 have chroma for only half the lanes.
        const int block_bytes =
            (DST_PACKING == PACKING_REGULAR && DST_PLANE_X_SHIFT(p) == 2 ? LANES / 2 : LANES) * DST_LANE_BYTES(p);
        const int column = (int)((uint)x / BLOCK_WIDTH) * block_bytes;
        store_run(target_at(target, p, row * settings->dst_stride[p] + column),
                  min(settings->dst_row_bytes[p] - column, block_bytes), &words, DST_LANE_BYTES(p));
    }
}
