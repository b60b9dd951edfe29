// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block_choice.hpp"
#include "plan/device_traits.hpp"
#include "plan/resource.hpp"

namespace gstcl {

// A smaller picture takes so little time in a general kernel that one of its own is not worth compiling.
inline bool is_worth_blocks(Size picture)
{
    return picture.width * picture.height >= 640 * 360;
}

// Decides, frame by frame, whether one stream is drawn in blocks. Their kernels depend on the geometry, so after a
// change of that there are none until it has stood still for a while. An animation thus starts no compiler. The wait is
// counted in frames, so that two runs give the same bytes.
class BlockPlanner {
public:
    static constexpr int frames_to_settle = 30;

    // Call it once for each frame. Returns null if there are no blocks, and otherwise the same object until they
    // change.
    std::shared_ptr<const BlockGrids> next_frame(const std::shared_ptr<const Scene> &scene, const DeviceTraits &traits,
                                                 const Planes &source, const Planes &target);

private:
    void take_scene(const Scene &scene);
    void start_settling();

    std::shared_ptr<const Scene> scene_;
    // Empty if the scene is too small for blocks, or has several steps.
    std::optional<Step> step_;
    // The frames since the part of the source changed, and since anything else did that selects code.
    int region_age_ = frames_to_settle;
    int picture_age_ = frames_to_settle;
    // Of the latest frame's source and target.
    std::array<PlaneLayouts, 2> alignments_ = {};
    // What `grids_` was made for. Empty if that must be made anew.
    std::optional<BlockLimits> made_for_;
    std::shared_ptr<const BlockGrids> grids_;
};

} // namespace gstcl
