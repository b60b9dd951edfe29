// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/warp/warps.hpp"

#include "image/shape.hpp"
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

// What the samples of one grid of a warped picture read of one grid of its source.
class GridReach {
public:
    GridReach(const Step &step, const Placement &placement, GridPair pair)
        : step_(step), placement_(placement), pair_(pair), warp_(warp_of(placement)),
          filter_(warp_filter_of(step, placement)), in_across_(warp_input_grid(step, pair.in_chroma, false)),
          in_down_(warp_input_grid(step, pair.in_chroma, true)),
          across_(grid_of(step.target, pair.out_chroma, false).pixels_per_sample),
          down_(grid_of(step.target, pair.out_chroma, true).pixels_per_sample)
    {
    }

    Rect all_samples() const
    {
        const auto [left, top, right, bottom] = placement_.picture.corners();
        return {left / across_, top / down_, right / across_ - left / across_ + 1, bottom / down_ - top / down_ + 1};
    }

    Rect pixels_of(const Rect &samples) const
    {
        return intersect({samples.x * across_, samples.y * down_, samples.width * across_, samples.height * down_},
                         whole(step_.target.size));
    }

    // Bounds on the places that these samples read. Empty if they read nothing of the box.
    std::optional<Extents> read_by(const Rect &samples, const Rect &box) const
    {
        const auto [left, top, right, bottom] = samples.corners();
        const Point first = warp_output_point(step_, placement_, pair_.out_chroma, left, top);
        const Point last = warp_output_point(step_, placement_, pair_.out_chroma, right, bottom);
        // A wide filter's width depends on the distance to the nearer of two neighbours. So including the next sample
        // to the right and below is enough to bound it.
        const double neighbours = filter_.is_wide() ? 1 : 0;
        const Extents points = {Interval(first.x, last.x + neighbours * across_).grown(warp_slack),
                                Interval(first.y, last.y + neighbours * down_).grown(warp_slack)};
        const Extents sources = warp_.source(points);
        const Point reach = {reach_in_pixels(filter_, in_across_, sources.x.length()),
                             reach_in_pixels(filter_, in_down_, sources.y.length())};
        if (!may_show(warp_, points, sources, area_of(box), reach))
            return std::nullopt;
        return Extents{sources.x.grown(reach.x), sources.y.grown(reach.y)};
    }

private:
    const Step &step_;
    const Placement &placement_;
    GridPair pair_;
    Warp warp_;
    WarpFilter filter_;
    Grid in_across_;
    Grid in_down_;
    int across_;
    int down_;
};

// The searches below halve the output down to parts of this many samples a side.
constexpr int finest_search = 2;

Share share_of_places(const Extents &places, std::span<const Rect> runs, const Rect &around_runs)
{
    if (!std::isfinite(places.x.length() + places.y.length()))
        return Share::Some;
    // With a pixel more all round, places beyond the runs count as not held by them.
    const Rect bounds = {around_runs.x - 1, around_runs.y - 1, around_runs.width + 2, around_runs.height + 2};
    return share_of(enclosing({places.x.low, places.y.low, places.x.length(), places.y.length()}, bounds), runs);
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
    for (const GridPair pair : grid_pairs) {
        if (step.inputs(pair) == 0)
            continue;
        const GridReach grid(step, placement, pair);
        const auto reads_rect = [&](const Rect &part) { return grid.read_by(part, rect).has_value(); };
        reached = around_both(reached, grid.pixels_of(around_passing(grid.all_samples(), finest_search, reads_rect)));
    }
    return reached;
}

std::vector<Rect> reach_through_warp(const Step &step, const Placement &placement, std::span<const Rect> runs)
{
    const Rect around_runs = around_all(runs);
    std::vector<Rect> reached;
    for (const GridPair pair : grid_pairs) {
        if (step.inputs(pair) == 0 || runs.empty())
            continue;
        const GridReach grid(step, placement, pair);
        for (std::vector<Rect> parts = {grid.all_samples()}; !parts.empty();) {
            const Rect part = parts.back();
            parts.pop_back();
            const std::optional<Extents> places = grid.read_by(part, around_runs);
            const Share share = places ? share_of_places(*places, runs, around_runs) : Share::None;
            if (share == Share::Some && std::max(part.width, part.height) > finest_search)
                std::ranges::copy(bisected(part), std::back_inserter(parts));
            else if (share != Share::None)
                reached.push_back(grid.pixels_of(part));
        }
    }
    return reached;
}

} // namespace gstcl
