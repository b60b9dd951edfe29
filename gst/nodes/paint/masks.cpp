// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/masks.hpp"

#include "image/shape.hpp"
#include "nodes/paint/canvas.hpp"
#include "nodes/warp/warps.hpp"
#include "support/rounding.hpp"

#include <algorithm>
#include <cmath>

namespace gstcl {
namespace {

// The shortest side of a pixelated block, in input pixels. A small mask gets fewer blocks instead of finer ones.
constexpr int smallest_block = 16;

Rect grown(const Rect &rect, int by)
{
    return {rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

// The cover's width and height, measured in pixels of the input. It is 0 where a warp does not tell.
Size size_in_input(const Rect &cover, const Warp &warp)
{
    const auto slope = WayBack(warp).affine_near({cover.x + cover.width / 2.0, cover.y + cover.height / 2.0});
    if (!slope)
        return {};
    const auto &m = slope->m;
    return rounded({0, 0, cover.width * std::hypot(m[0], m[3]), cover.height * std::hypot(m[1], m[4])}).size();
}

Size blocks_of(const Rect &mask, const Rect &cover, const Placement &placement)
{
    const int side = std::max(smallest_block, divide_up(std::max(mask.width, mask.height), most_mask_blocks));
    // A warp may turn the mask, so that its sides say nothing of the cover's.
    const Size size = placement.warp ? size_in_input(cover, *placement.warp)
                                     : oriented(intersect(mask, placement.region).size(), placement.orientation);
    const auto count = [side](int length) { return std::clamp(length / side, 1, most_mask_blocks); };
    return {count(size.width), count(size.height)};
}

} // namespace

AxisReach::AxisReach(const Step &step, const Placement &placement, GridPair pair, Direction direction)
    : grids_(step.axis(placement, pair, direction)),
      reads_rows_((direction == Direction::Down) != placement.orientation.transposed),
      is_reversed_(direction == Direction::Down ? placement.orientation.mirrored_down
                                                : placement.orientation.mirrored_across)
{
    const Taps taps = step.taps(placement, pair, direction);
    for (int k = 0; k < taps.size(); k++) {
        const int i = is_reversed_ ? taps.size() - 1 - k : k;
        firsts_.push_back(taps.firsts[i]);
        lasts_.push_back(k == 0 ? taps.last_of(i) : std::max(lasts_.back(), taps.last_of(i)));
    }
    for (int k = taps.size() - 2; k >= 0; k--)
        firsts_[k] = std::min(firsts_[k], firsts_[k + 1]);
}

Span AxisReach::of(const Rect &rect) const
{
    const auto [left, top, right, bottom] = rect.corners();
    const int first = (reads_rows_ ? top : left) / grids_.in.pixels_per_sample;
    const int last = (reads_rows_ ? bottom : right) / grids_.in.pixels_per_sample;
    const int begin = static_cast<int>(std::ranges::lower_bound(lasts_, first) - lasts_.begin());
    const int end = static_cast<int>(std::ranges::upper_bound(firsts_, last) - firsts_.begin());
    const int start = is_reversed_ ? static_cast<int>(firsts_.size()) - end : begin;
    const int pixels = grids_.out.pixels_per_sample;
    return {(grids_.axis.picture.start / pixels + start) * pixels, (end - begin) * pixels};
}

const std::vector<MaskReach::Filter> &MaskReach::filters_of(const Step &step, const Placement &placement)
{
    if (const auto known = filters_.find(&placement); known != filters_.end())
        return known->second;
    std::vector<Filter> filters;
    for (const GridPair pair : grid_pairs)
        if (step.inputs(pair) != 0)
            filters.emplace_back(AxisReach(step, placement, pair, Direction::Across),
                                 AxisReach(step, placement, pair, Direction::Down));
    return filters_[&placement] = std::move(filters);
}

// The parts of the step's target that depend on these parts of its source.
std::vector<Rect> MaskReach::through(const Step &step, size_t slot, std::vector<Rect> parts, bool follows_outline)
{
    // A step that is no batch serves all the slots.
    const Placement &placement = step.placements[step.batch ? slot : 0];
    for (Rect &part : parts) {
        if (const auto *bayer = std::get_if<BayerReader>(&step.reader))
            part = intersect(grown(part, bayer->reach()), whole(step.source.size));
        // In interlaced 4:2:0, a row of chroma serves two rows of one field, which lie within a group of four rows.
        if (scene_->interlaced && step.source.format.y_shift() > 0)
            part = in_whole_cells(part, step.source, true);
    }
    if (step.is_warped() && follows_outline)
        return reach_through_warp(step, placement, runs_of(parts));
    for (Rect &part : parts) {
        Rect reached;
        if (step.is_warped()) {
            reached = reach_through_warp(step, placement, part);
        } else {
            for (const auto &[across, down] : filters_of(step, placement)) {
                const Span columns = across.of(part);
                const Span rows = down.of(part);
                reached = around_both(reached, {columns.start, rows.start, columns.length, rows.length});
            }
        }
        part = reached.empty() ? Rect{} : intersect(reached, whole(step.target.size));
    }
    std::erase_if(parts, [](const Rect &part) { return part.empty(); });
    return parts;
}

std::vector<Cover> MaskReach::covers_of(std::span<const Rect> parts, bool follows_outline)
{
    const Picture &target = scene_->target;
    std::vector<Cover> covers;
    for (size_t slot = 0; slot < scene_->placements.size(); slot++) {
        const Placement &placement = scene_->placements[slot];
        if (placement.picture.empty())
            continue;
        std::vector<Rect> reached(parts.begin(), parts.end());
        for (const Step &step : steps_)
            reached = through(step, slot, std::move(reached), follows_outline);
        if (reached.empty())
            continue;
        const Size blocks = blocks_of(around_all(parts), in_whole_cells(around_all(reached), target), placement);
        for (Rect &part : reached)
            part = Canvas{&target}.cells_of(part);
        covers.push_back({static_cast<int>(slot), runs_of(reached), around_all(reached), blocks});
    }
    return covers;
}

} // namespace gstcl
