// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/scene.hpp"

namespace gstcl {

// The most blocks that a pixelated mask has along a side.
constexpr int most_mask_blocks = 8;

// The part of one slot of the target that has to be painted over, so that nothing of a mask is left.
struct Cover {
    int slot = 0;
    Rect rect;
    // The numbers of blocks across and down, if the mask is pixelated.
    Size blocks;
};

// One cover for each of the scene's masks, in each slot that shows it. A cover holds every sample of the target that
// any masked pixel contributes to, through whatever filters the scene has.
std::vector<Cover> covers_of(const Scene &scene);

} // namespace gstcl
