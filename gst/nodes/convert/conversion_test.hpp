// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block_choice.hpp"
#include "plan/planner.hpp"
#include "plan/scene.hpp"

namespace gstcl {

// The self-test of the kernels that draw this scene between planes like these. Fast kernels draw noise, and must agree
// with the portable ones. Those draw a flat picture, whose colour the host can work out.
std::function<SelfTest()> conversion_test(std::shared_ptr<const Scene> scene, const DeviceTraits &traits,
                                          const Planes &source, const Planes &target,
                                          std::shared_ptr<const BlockGrids> blocks);

} // namespace gstcl
