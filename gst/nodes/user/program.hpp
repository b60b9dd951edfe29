// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/work_size.hpp"
#include "opencl/kernel_cache.hpp"

namespace gstcl {

// A user's code, compiled for one device.
struct UserProgram {
    // Returns a built program, or throws.
    using Build = std::function<BuiltProgram(ProgramSource)>;

    // A program, and the limits of its kernel for each of the signatures.
    struct Form {
        cl::Program program;
        std::vector<GroupLimits> limits;
    };

    // Throws if the code does not build, or a function is missing or has the wrong signature.
    UserProgram(std::shared_ptr<const UserCode> code, const cl::Device &device, const Build &build);

    bool is_pixel_function() const { return signatures.front().is_pixel_function; }
    bool has(Role role) const;
    // Bit n is set if a function takes plane n of that side. A picture counts as plane 0.
    unsigned planes_of(Side side) const;
    bool writes_output() const { return planes_of(Side::Output) != 0; }
    // Throws if a raw kernel names a plane that the formats lack.
    void check_planes(int input_planes, int output_planes) const;

    std::shared_ptr<const UserCode> code;
    std::vector<Signature> signatures;
    // The program with the raw kernels as the user wrote them. They take no offsets, so they can be launched only on
    // planes that begin at the start of a buffer.
    Form as_written;
    // The program with a calling kernel for each function, which takes planes at any offset. It is null if a kernel
    // uses local memory: OpenCL does not say what becomes of a called kernel's local variables, and PoCL shares them
    // between work-groups.
    Form with_callers;
    size_t sub_buffer_alignment = 1;
};

} // namespace gstcl
