// SPDX-License-Identifier: LGPL-2.1-or-later
// The matrix between the two formats' code values, and the transfer curve that may follow it.

// Luma alone needs the input's chroma only if the matrix changes, which must not cost a new program.
#define PIXELS_USE_CHROMA(settings) (IN_CHROMA && (HAS(DST_FULL, 1) || (settings)->luma_uses_chroma))

INLINE Samples matrix_offsets(const Settings *settings)
{
    Samples samples;
#pragma unroll
    for (int c = 0; c < 4; c++)
        samples.c[c] = (floatN)(settings->matrix[4 * c + 3]);
    return samples;
}

// Adds what some of the input's components give to some of the output's.
INLINE void add_products(Samples *out, const int outputs, const Samples *in, const int inputs, const Settings *settings)
{
#pragma unroll
    for (int c = 0; c < 3; c++) {
#pragma unroll
        for (int k = 0; k < 3; k++)
            if (HAS(outputs, c) && HAS(inputs, k))
                out->c[c] += settings->matrix[4 * c + k] * in->c[k];
    }
    if (HAS(outputs & inputs, 3))
        out->c[3] += settings->matrix[4 * 3] * in->c[3];
}

// The tables begin with the curve. It is indexed by the fourth root, because transfer functions are steep near 0.
INLINE void apply_curve(Samples *samples, global const int *tables)
{
#if CURVE_STEPS
#pragma unroll
    for (int c = 0; c < 3; c++) {
        const floatN at = sqrt(sqrt(clamp_lanes(samples->c[c], 1.0f))) * (float)CURVE_STEPS;
        IntLanes step, low, high;
        step.all = min(convert_intN(at), (intN)(CURVE_STEPS - 1));
#pragma unroll
        for (int i = 0; i < LANES; i++) {
            low.lane[i] = tables[step.lane[i]];
            high.lane[i] = tables[step.lane[i] + 1];
        }
        samples->c[c] = mix(as_floatN(low.all), as_floatN(high.all), at - convert_floatN(step.all));
    }
#endif
}
