// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/program_source.hpp"
#include "nodes/convert/launches.hpp"

namespace gstcl {

// A small step that uses a kernel of a program, with the layouts that lead to that kernel.
struct Rehearsal {
    std::shared_ptr<const Step> step;
    DeviceTraits traits;
    FrameLayout source;
    FrameLayout target;
};

// The program for one step of a scene, and for that step at any other size, crop, flip, colorimetry and alignment.
struct StepProgram {
    ProgramSource source;
    // Between them they use every kernel.
    std::vector<Rehearsal> rehearsals;
};

// `launches` are those that the step needs now. `view_alignment` is the alignment that image views need, or 0 if the
// program is to have no kernels for the texture unit.
StepProgram program_for(const Scene &scene, size_t step, const std::vector<Launch> &launches, bool is_fast,
                        const DeviceTraits &traits, int view_alignment);

} // namespace gstcl
