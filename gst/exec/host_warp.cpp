// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/host_warp.hpp"

#include "nodes/warp/warps.hpp"

namespace gstcl {
namespace {

constexpr double doubtful_distance = warp_slack / 4;

// The weights of consecutive samples along one axis of the input. There are none if the choice is in doubt.
struct HostTaps {
    int first = 0;
    std::vector<double> weights;
};

HostTaps host_taps(const WarpFilter &filter, Grid grid, Span region, double position, double stride)
{
    const int lowest = region.start / grid.pixels_per_sample;
    const int highest = (region.start + region.length - 1) / grid.pixels_per_sample;
    const double at = std::clamp<double>((position - grid.origin()) / grid.pixels_per_sample, lowest, highest);
    if (filter.shape == WarpFilter::Shape::Nearest) {
        const double shifted = at + 0.5 + warp_slack;
        const bool is_tie = std::abs(shifted - std::round(shifted)) < doubtful_distance;
        return {static_cast<int>(shifted), std::vector(is_tie ? 0 : 1, 1.0)};
    }
    const double width = std::clamp(stride / grid.pixels_per_sample, 1.0, filter.most_reduction) / filter.sharpness;
    const double reach = filter.lobes * width;
    // A sinc that is cut off inside a lobe ends abruptly, so rounding decides whether a tap at its end counts.
    for (const double end : {at - reach, at + reach})
        if (std::abs(end - std::round(end)) < doubtful_distance && std::abs(filter.weight(filter.lobes)) > 1e-6)
            return {};
    HostTaps taps = {static_cast<int>(std::max<double>(at - reach + 1, lowest))};
    double sum = 0;
    for (int i = taps.first; i <= std::min<double>(at + reach, highest); i++)
        sum += taps.weights.emplace_back(filter.weight((i - at) / width));
    for (double &weight : taps.weights)
        weight /= sum;
    // Extreme values of sharpen leave little to divide by.
    return std::abs(sum) < 0.05 ? HostTaps{} : taps;
}

// How far the source moves along each of its axes from one output sample to the next.
Point stride_at(const Warp &warp, Point output, Point sample_size)
{
    const Point centre = warp.source(output);
    Point squares;
    for (const Point step : {Point{sample_size.x, 0}, Point{0, sample_size.y}}) {
        const Point next = warp.source(Point{output.x + step.x, output.y + step.y});
        const Point previous = warp.source(Point{output.x - step.x, output.y - step.y});
        if (std::isnan(next.x) || std::isnan(previous.x))
            continue;
        squares.x += std::min(squared(next.x - centre.x), squared(previous.x - centre.x));
        squares.y += std::min(squared(next.y - centre.y), squared(previous.y - centre.y));
    }
    return {std::sqrt(squares.x), std::sqrt(squares.y)};
}

} // namespace

std::optional<Colour> warped_on_host(const Step &step, bool chroma, int x, int y, const ReadSample &read)
{
    const Placement &placement = step.placements.front();
    const Rect &region = placement.region;
    const int across = grid_of(step.target, chroma, false).pixels_per_sample;
    const int down = grid_of(step.target, chroma, true).pixels_per_sample;
    const Warp warp = warp_of(placement);
    const Point output = warp_output_point(step, placement, chroma, x, y);
    if (intersect({x * across, y * down, across, down}, placement.picture).empty() ||
        !has_source(warp, region, output, warp_slack + doubtful_distance))
        return step.border;
    if (!has_source(warp, region, output, warp_slack - doubtful_distance))
        return std::nullopt;

    const WarpFilter filter = warp_filter_of(step, placement);
    const Point source = warp.source(output);
    const Point stride = filter.is_wide() ? stride_at(warp, output, {1.0 * across, 1.0 * down}) : Point{};
    Colour colour = {};
    for (const bool in_chroma : {false, true}) {
        const int inputs = step.inputs({chroma, in_chroma});
        const HostTaps columns =
            host_taps(filter, warp_input_grid(step, in_chroma, false), {region.x, region.width}, source.x, stride.x);
        const HostTaps rows =
            host_taps(filter, warp_input_grid(step, in_chroma, true), {region.y, region.height}, source.y, stride.y);
        if (inputs != 0 && (columns.weights.empty() || rows.weights.empty()))
            return std::nullopt;
        for (int c = 0; c < 4; c++)
            for (int j = 0; (inputs >> c & 1) != 0 && j < std::ssize(rows.weights); j++)
                for (int i = 0; i < std::ssize(columns.weights); i++)
                    colour[c] += columns.weights[i] * rows.weights[j] * read(c, columns.first + i, rows.first + j);
    }
    return step.operate(colour);
}

} // namespace gstcl
