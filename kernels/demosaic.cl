// SPDX-License-Identifier: LGPL-2.1-or-later
// Bayer to R'G'B' in 0..1, by the gradient-corrected filters of Malvar, He and Cutler.

// Mirroring about the edge pixel keeps a position's colour.
INLINE intN mirror(intN at, int size)
{
    at = max(at, -at);
    at = min(at, 2 * (size - 1) - at);
    return min(max(at, -at), (intN)(size - 1));
}

INLINE floatN bayer_gain(const Settings *settings, intN x, intN y)
{
    const intN steps_from_red = ((x ^ SRC_RED_X) & 1) + ((y ^ SRC_RED_Y) & 1);
    const floatN red_or_blue =
        steps_from_red == 0 ? (floatN)(settings->bayer_gain[0]) : (floatN)(settings->bayer_gain[2]);
    return steps_from_red == 1 ? (floatN)(settings->bayer_gain[1]) : red_or_blue;
}

INLINE floatN balanced(const Source *source, intN x, intN y, floatN gain)
{
    const Settings *settings = source->settings;
    const intN raw = fetch(source, 0, mirror(x, settings->src_width), mirror(y, settings->src_height));
    return clamp_lanes((convert_floatN(raw) - settings->bayer_black) * gain, 1.0f);
}

INLINE void demosaic(Samples *samples, const Source *source, const int components, intN x, intN y)
{
    const floatN own_gain = bayer_gain(source->settings, x, y);
    const floatN beside_gain = bayer_gain(source->settings, x + 1, y);
    const floatN above_gain = bayer_gain(source->settings, x, y + 1);
    const floatN corner_gain = bayer_gain(source->settings, x + 1, y + 1);

    const floatN centre = balanced(source, x, y, own_gain);
    const floatN near_x = balanced(source, x - 1, y, beside_gain) + balanced(source, x + 1, y, beside_gain);
    const floatN near_y = balanced(source, x, y - 1, above_gain) + balanced(source, x, y + 1, above_gain);
    const floatN far_x = balanced(source, x - 2, y, own_gain) + balanced(source, x + 2, y, own_gain);
    const floatN far_y = balanced(source, x, y - 2, own_gain) + balanced(source, x, y + 2, own_gain);
    const floatN corners = balanced(source, x - 1, y - 1, corner_gain) + balanced(source, x + 1, y - 1, corner_gain) +
                           balanced(source, x - 1, y + 1, corner_gain) + balanced(source, x + 1, y + 1, corner_gain);

    const floatN green = 0.5f * centre + 0.25f * (near_x + near_y) - 0.125f * (far_x + far_y);
    const floatN from_row = 0.625f * centre + 0.5f * near_x - 0.125f * (far_x + corners) + 0.0625f * far_y;
    const floatN from_column = 0.625f * centre + 0.5f * near_y - 0.125f * (far_y + corners) + 0.0625f * far_x;
    const floatN from_corners = 0.75f * centre + 0.25f * corners - 0.1875f * (far_x + far_y);

    const intN red_column = ((x ^ SRC_RED_X) & 1) == 0;
    const intN red_row = ((y ^ SRC_RED_Y) & 1) == 0;
    const floatN red = red_row ? (red_column ? centre : from_row) : (red_column ? from_column : from_corners);
    const floatN blue = red_row ? (red_column ? from_corners : from_column) : (red_column ? from_row : centre);
    samples->c[0] = clamp_lanes(red, 1.0f);
    samples->c[1] = clamp_lanes(red_row == red_column ? green : centre, 1.0f);
    samples->c[2] = clamp_lanes(blue, 1.0f);
}
