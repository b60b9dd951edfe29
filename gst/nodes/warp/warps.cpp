// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/warp/warps.hpp"

#include "image/warp_search.hpp"

#include <numbers>

namespace gstcl {
namespace {

using FilterShape = WarpFilter::Shape;

// A map may put neighbouring pixels any distance apart. Limiting the reduction to this many times that of the whole
// picture keeps the work in step with the numbers of pixels.
constexpr double most_local_reduction = 8;

WarpFilter cubic_filter(Cubic cubic)
{
    const auto [b, c] = cubic;
    return {.shape = FilterShape::Cubic,
            .lobes = 2,
            .inner = {1 - b / 3, 0, 2 * b + c - 3, 2 - 1.5 * b - c},
            .outer = {4 * b / 3 + 4 * c, -2 * b - 8 * c, b + 5 * c, -b / 6 - c}};
}

WarpFilter filter_for_method(const Filtering &filtering)
{
    if (const auto cubic = cubic_of(filtering.method, filtering))
        return cubic_filter(*cubic);
    switch (filtering.method) {
    case Method::Nearest:
        return {FilterShape::Nearest};
    case Method::Bilinear2:
    case Method::PillowBilinear:
    case Method::OpencvArea:
        return {.shape = FilterShape::Cubic, .inner = {1, -1, 0, 0}};
    case Method::FourTap:
        return {FilterShape::Sinc, 2};
    case Method::Sinc:
        return {FilterShape::Sinc, filtering.envelope};
    case Method::Lanczos:
        return {.shape = FilterShape::Sinc,
                .lobes = filtering.envelope,
                .sharpen = filtering.sharpen,
                .window = 1 / filtering.envelope};
    default:
        return {FilterShape::Tent};
    }
}

// How far the filter reaches around a position, in input pixels. `spread` bounds the distance from that position to
// those of the neighbouring output samples, which decides the filter's width.
double reach_in_pixels(const WarpFilter &filter, Grid in, double spread)
{
    // The kernel's positions have single precision.
    constexpr double rounding = 0.125;
    const double sample = in.pixels_per_sample;
    const double reduction = std::fmin(std::max(std::numbers::sqrt2 * spread / sample, 1.0), filter.most_reduction);
    // A position beyond the last sample moves onto it, and so at most to the other end of that sample's pixels.
    return filter.lobes * reduction / filter.sharpness * sample + (sample - 1) + rounding;
}

// The position of a sample of the output. A chroma sample that hangs over the picture's edge moves onto the centre of
// the outermost pixel.
Point warp_output_point(const Step &step, const Placement &placement, bool chroma, int x, int y)
{
    const auto along = [&](bool vertical, int sample, int start, int length) {
        const Grid grid = grid_of(step.target, chroma, vertical);
        return std::clamp(sample * grid.pixels_per_sample + grid.origin(), start + 0.5, start + length - 0.5);
    };
    const Rect &picture = placement.picture;
    return {along(false, x, picture.x, picture.width), along(true, y, picture.y, picture.height)};
}

Rect reach_on_grids(const Step &step, const Placement &placement, GridPair pair, const Rect &rect)
{
    const Warp warp = warp_of(placement);
    const WarpFilter filter = warp_filter_of(step, placement);
    const int across = grid_of(step.target, pair.out_chroma, false).pixels_per_sample;
    const int down = grid_of(step.target, pair.out_chroma, true).pixels_per_sample;
    const Grid in_across = warp_input_grid(step, pair.in_chroma, false);
    const Grid in_down = warp_input_grid(step, pair.in_chroma, true);
    const auto [left, top, right, bottom] = placement.picture.corners();
    const Rect samples = {left / across, top / down, right / across - left / across + 1,
                          bottom / down - top / down + 1};

    const Rect found = around_passing(samples, 2, [&](const Rect &part) {
        const Point first = warp_output_point(step, placement, pair.out_chroma, part.x, part.y);
        const Point last =
            warp_output_point(step, placement, pair.out_chroma, part.x + part.width - 1, part.y + part.height - 1);
        // A wide filter's width depends on the distance to the nearer of two neighbours. So including the next sample
        // to the right and below is enough to bound it.
        const double neighbours = filter.is_wide() ? 1 : 0;
        const Extents points = {Interval(first.x, last.x + neighbours * across).grown(warp_slack),
                                Interval(first.y, last.y + neighbours * down).grown(warp_slack)};
        const Extents sources = warp.source(points);
        return may_show(warp, points, sources, area_of(rect),
                        {reach_in_pixels(filter, in_across, sources.x.length()),
                         reach_in_pixels(filter, in_down, sources.y.length())});
    });
    return {found.x * across, found.y * down, found.width * across, found.height * down};
}

} // namespace

WarpFilter warp_filter_of(const Step &step, const Placement &placement)
{
    const Method method = step.filtering.method;
    WarpFilter filter = filter_for_method(step.filtering);
    if (!filter.is_wide() || method == Method::FourTap)
        return filter;
    if (method != Method::PillowBilinear && method != Method::PillowBicubic && method != Method::OpencvArea)
        filter.sharpness = step.filtering.sharpness;
    const auto pixels = [](const Rect &rect) { return std::max(1.0, 1.0 * rect.width * rect.height); };
    filter.most_reduction =
        most_local_reduction * std::sqrt(std::max(1.0, pixels(placement.region) / pixels(placement.picture)));
    return filter;
}

Grid warp_input_grid(const Step &step, bool chroma, bool vertical)
{
    Grid grid = grid_of(step.sampled, chroma, vertical);
    // The nearest sample is then the one that covers the pixel.
    grid.cosited = grid.cosited && step.filtering.method != Method::Nearest;
    return grid;
}

Rect reach_through_warp(const Step &step, const Placement &placement, const Rect &rect)
{
    Rect reached;
    for (const GridPair pair : grid_pairs)
        if (step.inputs(pair) != 0)
            reached = around_both(reached, reach_on_grids(step, placement, pair, rect));
    return intersect(reached, whole(step.target.size));
}

} // namespace gstcl
