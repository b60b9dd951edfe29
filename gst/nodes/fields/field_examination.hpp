// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/kernel_choice.hpp"
#include "nodes/fields/field_launches.hpp"

namespace gstcl {

// Deinterlaces noise with a new program's fast kernels, and compares the result with what the host computes.
struct FieldExamination {
    cl::Context context;
    cl::Device device;
    KernelChoice choice;
    DeviceTraits traits;
    // One that deinterlaced_format() gives.
    PixelFormat format;
    ProgramSource subject;

    // What is wrong with the program, or nothing.
    std::string operator()(const cl::Program &program) const;
};

} // namespace gstcl
