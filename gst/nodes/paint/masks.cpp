// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/masks.hpp"

#include "nodes/convert/step.hpp"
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

// One axis of the filter between one pair of grids.
struct AxisFilter {
    AxisFilter(const Step &step, const Placement &placement, GridPair pair, Direction direction)
        : grids(step.axis(placement, pair, direction)), taps(step.taps(placement, pair, direction)),
          reads_rows((direction == Direction::Down) != placement.orientation.transposed)
    {
    }

    // The output's pixels whose samples read any sample of the rectangle.
    Span reach_of(const Rect &rect) const
    {
        const auto [left, top, right, bottom] = rect.corners();
        const int first = (reads_rows ? top : left) / grids.in.pixels_per_sample;
        const int last = (reads_rows ? bottom : right) / grids.in.pixels_per_sample;
        int begin = taps.size();
        int end = 0;
        for (int i = 0; i < taps.size(); i++) {
            if (taps.firsts[i] <= last && taps.last_of(i) >= first) {
                begin = std::min(begin, i);
                end = i + 1;
            }
        }
        const int pixels = grids.out.pixels_per_sample;
        return {(grids.axis.picture.start / pixels + begin) * pixels, (end - begin) * pixels};
    }

    AxisGrids grids;
    Taps taps;
    bool reads_rows;
};

// For each rectangle of the step's source, the part of its target that depends on it.
std::vector<Rect> reach_through(const Step &step, const Placement &placement, std::vector<Rect> rects, bool interlaced)
{
    for (Rect &rect : rects) {
        if (rect.empty())
            continue;
        if (const auto *bayer = std::get_if<BayerReader>(&step.reader))
            rect = intersect(grown(rect, bayer->reach()), whole(step.source.size));
        // In interlaced 4:2:0, a row of chroma serves two rows of one field, which lie within a group of four rows.
        if (interlaced && step.source.format.y_shift() > 0)
            rect = in_whole_cells(rect, step.source, true);
    }
    if (step.is_warped()) {
        for (Rect &rect : rects)
            rect = rect.empty() ? rect : reach_through_warp(step, placement, rect);
        return rects;
    }
    std::vector<Rect> reached(rects.size());
    for (const GridPair pair : grid_pairs) {
        if (step.inputs(pair) == 0)
            continue;
        const AxisFilter across(step, placement, pair, Direction::Across);
        const AxisFilter down(step, placement, pair, Direction::Down);
        for (size_t i = 0; i < rects.size(); i++) {
            if (rects[i].empty())
                continue;
            const Span columns = across.reach_of(rects[i]);
            const Span rows = down.reach_of(rects[i]);
            if (columns.length > 0 && rows.length > 0)
                reached[i] = around_both(reached[i], intersect({columns.start, rows.start, columns.length, rows.length},
                                                               whole(step.target.size)));
        }
    }
    return reached;
}

// The cover's width and height, measured in pixels of the input. It is 0 where a warp does not tell.
Size size_in_input(const Rect &cover, const Warp &warp)
{
    const auto slope = affine_near(warp, {cover.x + cover.width / 2.0, cover.y + cover.height / 2.0});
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

std::vector<Cover> covers_of(const Scene &scene)
{
    const std::vector<Rect> &masks = scene.masks;
    std::vector<Cover> covers;
    if (masks.empty())
        return covers;
    const std::vector<Step> steps = steps_of(scene);
    for (size_t slot = 0; slot < scene.placements.size(); slot++) {
        const Placement &placement = scene.placements[slot];
        if (placement.picture.empty())
            continue;
        std::vector<Rect> rects = masks;
        for (Rect &rect : rects)
            rect = intersect(rect, whole(scene.source.size));
        // A step that is no batch serves all the slots.
        for (const Step &step : steps)
            rects = reach_through(step, step.placements[step.batch ? slot : 0], std::move(rects), scene.interlaced);
        for (size_t i = 0; i < rects.size(); i++) {
            if (rects[i].empty())
                continue;
            const Rect cover = in_whole_cells(rects[i], scene.target);
            covers.push_back({static_cast<int>(slot), cover, blocks_of(masks[i], cover, placement)});
        }
    }
    return covers;
}

} // namespace gstcl
