// SPDX-License-Identifier: LGPL-2.1-or-later
// Which part of the output has to be painted over, so that nothing of a mask is left.
#pragma once

#include "nodes/convert/step.hpp"

#include <map>
#include <span>

namespace gstcl {

enum class MaskStyle { Fill, Pixelate, Blur };

// The most blocks that a pixelated or blurred mask has along a side.
constexpr int most_mask_blocks = 8;

// The cells of one slot of the target that any pixel of a mask contributes to, through whatever filters the scene has.
struct Cover {
    int slot = 0;
    // See runs_of().
    std::vector<Rect> runs;
    Rect bounds;
    // The numbers of blocks across and down, if the mask is pixelated or blurred.
    Size blocks;
};

// One axis of the filter between one pair of grids, seen from its input.
class AxisReach {
public:
    AxisReach(const Step &step, const Placement &placement, GridPair pair, Direction direction);

    // The output's pixels whose samples read any sample of the rectangle.
    Span of(const Rect &rect) const;

private:
    AxisGrids grids_;
    bool reads_rows_;
    bool is_reversed_;
    // For the output's samples in the input's order: the first input sample that it or any later one reads, and the
    // last that it or any earlier one does. Both lists are sorted, and so can be searched.
    std::vector<int> firsts_;
    std::vector<int> lasts_;
};

// Finds the covers of masks in one scene, which must outlive it.
class MaskReach {
public:
    explicit MaskReach(const Scene &scene) : scene_(&scene), steps_(steps_of(scene)) {}

    // One cover for each slot that shows any of these parts of the source. Unless it `follows_outline`, a cover is one
    // upright rectangle.
    std::vector<Cover> covers_of(std::span<const Rect> parts, bool follows_outline);

private:
    using Filter = std::pair<AxisReach, AxisReach>;

    std::vector<Rect> through(const Step &step, size_t slot, std::vector<Rect> parts, bool follows_outline);
    const std::vector<Filter> &filters_of(const Step &step, const Placement &placement);

    const Scene *scene_;
    std::vector<Step> steps_;
    std::map<const Placement *, std::vector<Filter>> filters_;
};

} // namespace gstcl
