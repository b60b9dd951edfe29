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

INLINE floatN balance(const Settings *settings, intN raw, floatN gain)
{
    return clamp_lanes((convert_floatN(raw) - settings->bayer_black) * gain, 1.0f);
}

// The sums of a pixel's neighbours that the filters weigh alike. Near is one pixel away, and far two.
typedef struct {
    floatN centre, near_x, near_y, far_x, far_y, corners;
} Neighbours;

INLINE void interpolate(Samples *samples, Neighbours n, intN x, intN y)
{
    const floatN green = 0.5f * n.centre + 0.25f * (n.near_x + n.near_y) - 0.125f * (n.far_x + n.far_y);
    const floatN from_row = 0.625f * n.centre + 0.5f * n.near_x - 0.125f * (n.far_x + n.corners) + 0.0625f * n.far_y;
    const floatN from_column = 0.625f * n.centre + 0.5f * n.near_y - 0.125f * (n.far_y + n.corners) + 0.0625f * n.far_x;
    const floatN from_corners = 0.75f * n.centre + 0.25f * n.corners - 0.1875f * (n.far_x + n.far_y);

    const intN red_column = ((x ^ SRC_RED_X) & 1) == 0;
    const intN red_row = ((y ^ SRC_RED_Y) & 1) == 0;
    const floatN red = red_row ? (red_column ? n.centre : from_row) : (red_column ? from_column : from_corners);
    const floatN blue = red_row ? (red_column ? from_corners : from_column) : (red_column ? from_row : n.centre);
    samples->c[0] = clamp_lanes(red, 1.0f);
    samples->c[1] = clamp_lanes(red_row == red_column ? green : n.centre, 1.0f);
    samples->c[2] = clamp_lanes(blue, 1.0f);
}

INLINE floatN balanced(const Source *source, intN x, intN y, floatN gain)
{
    const Settings *settings = source->settings;
    return balance(settings, fetch(source, 0, mirror(x, settings->src_width), mirror(y, settings->src_height)), gain);
}

INLINE void demosaic(Samples *samples, const Source *source, const int components, intN x, intN y)
{
    const floatN own_gain = bayer_gain(source->settings, x, y);
    const floatN beside_gain = bayer_gain(source->settings, x + 1, y);
    const floatN above_gain = bayer_gain(source->settings, x, y + 1);
    const floatN corner_gain = bayer_gain(source->settings, x + 1, y + 1);
    Neighbours n;
    n.centre = balanced(source, x, y, own_gain);
    n.near_x = balanced(source, x - 1, y, beside_gain) + balanced(source, x + 1, y, beside_gain);
    n.near_y = balanced(source, x, y - 1, above_gain) + balanced(source, x, y + 1, above_gain);
    n.far_x = balanced(source, x - 2, y, own_gain) + balanced(source, x + 2, y, own_gain);
    n.far_y = balanced(source, x, y - 2, own_gain) + balanced(source, x, y + 2, own_gain);
    n.corners = balanced(source, x - 1, y - 1, corner_gain) + balanced(source, x + 1, y - 1, corner_gain) +
                balanced(source, x - 1, y + 1, corner_gain) + balanced(source, x + 1, y + 1, corner_gain);
    interpolate(samples, n, x, y);
}

typedef struct {
    floatN first, second;
} RawPairs;

INLINE RawPairs balanced_run(const Source *source, int x, int y, floatN first_gain, floatN second_gain)
{
    const int bits = SRC_GROUP_BITS(0);
    const Words words =
        load_whole_run(source_at(source, 0, y * source->settings->src_stride[0] + x * (bits / 8)), bits / 4);
    const intN word = as_intN(swap_bytes(words.word[0], SRC_SWAP_MASK));
    RawPairs pairs;
    pairs.first = balance(source->settings, word & ((1 << SRC_DEPTH(0)) - 1), first_gain);
    pairs.second = balance(source->settings, (word >> bits) & ((1 << SRC_DEPTH(0)) - 1), second_gain);
    return pairs;
}

// The rows `distance` above and below, added up.
INLINE RawPairs balanced_runs(const Source *source, int x, int y, int distance, floatN first_gain, floatN second_gain)
{
    const RawPairs above = balanced_run(source, x, y - distance, first_gain, second_gain);
    RawPairs sum = balanced_run(source, x, y + distance, first_gain, second_gain);
    sum.first += above.first;
    sum.second += above.second;
    return sum;
}

// Away from the edges a run's neighbours are runs too, which take vector loads. False if it is not away from them.
#define READ_INNER_RUN demosaic_inner_run
INLINE bool demosaic_inner_run(Pairs *pairs, const Source *source, int x, int last, int y)
{
    const Settings *settings = source->settings;
    if (x < 2 || x + BLOCK_WIDTH + 1 > last || y < 2 || y + 2 >= settings->src_height)
        return false;
    const floatN even[2] = {bayer_gain(settings, (intN)(x), (intN)(y)), bayer_gain(settings, (intN)(x + 1), (intN)(y))};
    const floatN odd[2] = {bayer_gain(settings, (intN)(x), (intN)(y + 1)),
                           bayer_gain(settings, (intN)(x + 1), (intN)(y + 1))};
    const RawPairs left = balanced_run(source, x - 2, y, even[0], even[1]);
    const RawPairs own = balanced_run(source, x, y, even[0], even[1]);
    const RawPairs right = balanced_run(source, x + 2, y, even[0], even[1]);
    const RawPairs near_left = balanced_runs(source, x - 2, y, 1, odd[0], odd[1]);
    const RawPairs near = balanced_runs(source, x, y, 1, odd[0], odd[1]);
    const RawPairs near_right = balanced_runs(source, x + 2, y, 1, odd[0], odd[1]);
    const RawPairs far = balanced_runs(source, x, y, 2, even[0], even[1]);

    const Neighbours first = {own.first, left.second + own.second,      near.first, left.first + right.first,
                              far.first, near_left.second + near.second};
    const Neighbours second = {own.second, own.first + right.first,      near.second, left.second + right.second,
                               far.second, near.first + near_right.first};
    interpolate(&pairs->first, first, (intN)(x), (intN)(y));
    interpolate(&pairs->second, second, (intN)(x + 1), (intN)(y));
    return true;
}
