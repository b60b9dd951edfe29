// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/kernel_choice.hpp"
#include "exec/source_views.hpp"
#include "exec/step_program.hpp"

namespace gstcl {

// Runs a new program's rehearsals on noise, and compares the results with what the host computes.
struct Examination {
    cl::Context context;
    cl::Device device;
    std::optional<ImageViews> views;
    KernelChoice choice;
    StepProgram subject;

    // What is wrong with the program, or nothing.
    std::string operator()(const cl::Program &program) const;
};

} // namespace gstcl
