// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/raw.
#pragma once

#include "nodes/convert/launches.hpp"

namespace gstcl {

void add_bayer_reader(const PassBuilder &builder, const BayerReader &reader);
Extent add_mosaic_sampler(const PassBuilder &builder, const MosaicSampler &sampler);

// What StepMemory::scene_gains holds before the first frame: the gains, and room for the sums that they come from.
std::vector<Float4> initial_scene_gains();

// These are for a step with white-balance-mode=gray-world. Their launches come before the step's own.
KernelSpec draft_gray_world(const Step &step, Tables &tables);
std::vector<Launch> gray_world_launches(const KernelSpec &drafted, const StepMemory &memory, bool on_cpu);

} // namespace gstcl
