// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/block_planner.hpp"

#include <algorithm>
#include <utility>

namespace gstcl {
namespace {

// Only the alignment of the planes selects code, and a pool's buffers may differ in the rest.
PlaneLayouts alignments_of(const Planes &planes)
{
    PlaneLayouts layouts;
    for (int p = 0; p < max_planes; p++)
        layouts[p] = {static_cast<uint64_t>(planes[p].offset % 16), planes[p].stride % 16};
    return layouts;
}

// All that selects a block's code, apart from the part of the source that is shown.
auto picture_code_of(const Step &step)
{
    const Placement &placement = step.placements.front();
    const auto meaning = [](const Picture &picture) {
        return std::tuple(picture.format.name, picture.size, picture.cosited_x, picture.cosited_y);
    };
    // Tensors of one name differ in the order and number of their channels.
    const Component &last = step.target.format.components.back();
    return std::tuple(meaning(step.source), meaning(step.target), last.plane, last.bits, placement.picture,
                      placement.orientation, step.filtering, step.fields, step.batch, step.is_warped(),
                      step.keeps_codes, step.inputs(false), step.inputs(true), step.has_only_matrices(),
                      step.writer.index(), step.reader.index());
}

BlockLimits limits_of(const DeviceTraits &traits)
{
    // A Mali has 64 registers, and runs twice as many threads with at most 32. Its compiler adds some to our count.
    // A desktop GPU has more, and yet is faster with the same blocks, because they make more work-items.
    constexpr int most = 52;
    return {.on_cpu = traits.kind == KernelKind::Cpu,
            .wanted_registers = traits.small_blocks ? most / 2 : most,
            .most_registers = most,
            // The texture unit is faster than sliding taps, and slower than constant ones.
            .allows_sliding_taps = traits.kind == KernelKind::Mobile && !traits.image_views};
}

// A desktop GPU merges the loads of neighbouring work-items by itself. As measured on an H200, blocks then
// lose where a work-item's stores are much longer than its loads, and where bars add launches.
bool prefers_general_kernels(const Step &step, const DeviceTraits &traits)
{
    const Placement &placement = step.placements.front();
    if (traits.kind == KernelKind::Portable)
        return true;
    const PixelFormat &to = step.target.format;
    const bool expands = to.sample_type != SampleType::Video ||
                         (to.model == ColourModel::Rgb && !placement.scales() && !step.transposed());
    return traits.kind == KernelKind::Desktop && step.source.format.is_regular() &&
           (expands || placement.picture != whole(step.target.size));
}

} // namespace

void BlockPlanner::start_settling()
{
    picture_age_ = region_age_ = 0;
    made_for_.reset();
}

void BlockPlanner::take_scene(const Scene &scene)
{
    const Placement &placement = scene.placements.front();
    const bool is_large = is_worth_blocks(placement.region.size()) || is_worth_blocks(placement.picture.size());
    std::vector<Step> steps = is_large ? steps_of(scene) : std::vector<Step>();
    const std::optional<Step> before =
        std::exchange(step_, steps.size() == 1 ? std::optional(steps.front()) : std::nullopt);
    if (!scene_)
        return;
    if (!before || !step_ || picture_code_of(*before) != picture_code_of(*step_)) {
        start_settling();
    } else if (before->placements != step_->placements) {
        region_age_ = 0;
        // A zoom keeps its code, which takes longer to write than the rest of a frame's plan.
        if (grids_ && made_for_)
            grids_ = slid_to(*grids_, *step_, alignments_[0]);
        if (!grids_)
            made_for_.reset();
    }
}

std::shared_ptr<const BlockGrids> BlockPlanner::next_frame(const std::shared_ptr<const Scene> &scene,
                                                           const DeviceTraits &traits, const Planes &source,
                                                           const Planes &target)
{
    // A layer that moves across a frame changes only its target's alignment.
    const std::array alignments = {alignments_of(source), alignments_of(target)};
    if (std::exchange(alignments_, alignments) != alignments && scene_)
        start_settling();
    if (scene != scene_)
        take_scene(*scene);
    scene_ = scene;
    BlockLimits limits = limits_of(traits);
    limits.allows_constant_taps = region_age_ == frames_to_settle;
    const bool has_settled = picture_age_ == frames_to_settle;
    region_age_ = std::min(region_age_ + 1, frames_to_settle);
    picture_age_ = std::min(picture_age_ + 1, frames_to_settle);
    if (!step_ || !has_settled || prefers_general_kernels(*step_, traits))
        return nullptr;

    if (made_for_ != limits) {
        BlockGrids grids = block_grids(*step_, alignments[0], alignments[1], limits);
        grids_ = grids.empty() ? nullptr : std::make_shared<const BlockGrids>(std::move(grids));
        made_for_ = limits;
    }
    return grids_;
}

} // namespace gstcl
