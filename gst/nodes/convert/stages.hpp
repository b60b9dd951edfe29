// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/pass.hpp"
#include "plan/lasting_resources.hpp"
#include "plan/plan.hpp"

namespace gstcl {

// What the host's side of a stage works on. Each add_...() below includes a stage's files from kernels/ in the spec,
// and gives them the definitions and values that they use.
struct PassBuilder {
    const Pass &pass;
    KernelKind kind;
    // The samples in a vector, or 1 in the portable kernel.
    int lanes;
    KernelSpec &spec;
    Tables &tables;
    LastingResources &lasting;
    // Kernels that measure the step's source before its passes run. They get the source's planes and the tables.
    Nodes &measurements;

    const Step &step() const { return *pass.step; }
};

void add_reader(const PassBuilder &builder);
void add_operations(const PassBuilder &builder);
// The part of the writer that makes codes of values.
void add_encoding(const PassBuilder &builder);
void add_writer(const PassBuilder &builder);
void add_warp(const PassBuilder &builder);

// How much work a pass has. Across, it is counted in pixels or samples; down and for the slots, in work-items.
struct Extent {
    int first_x = 0;
    int end_x = 0;
    // The pixels or samples that a work-item makes across.
    int item_width = 1;
    int items_down = 0;
    int slots = 1;
    // A work-item is at the edge unless this many more pixels follow its own.
    int reach = 0;
};

Extent add_block_sampler(const PassBuilder &builder, const BlockSampler &sampler);

// Adds all the stages of a pass, of which the sampler is the last.
Extent add_stages(const PassBuilder &builder);

template <typename Four>
Float4 to_floats(const Four &values)
{
    return {static_cast<float>(values[0]), static_cast<float>(values[1]), static_cast<float>(values[2]),
            static_cast<float>(values[3])};
}

} // namespace gstcl
