// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/signature.hpp"
#include "opencl/device.hpp"

namespace gstcl {

// A user's code, compiled for one device.
struct UserProgram {
    // Throws if the code does not build, or a function is missing or has the wrong signature.
    UserProgram(std::shared_ptr<const UserCode> code, Device &device, const WhileWaiting &while_waiting);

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
    cl::Program as_written;
    // The program with a calling kernel for each function, which takes planes at any offset. It is null if a kernel
    // uses local memory: OpenCL does not say what becomes of a called kernel's local variables, and PoCL shares them
    // between work-groups.
    cl::Program with_callers;
    Programs::Origin origin = Programs::Origin::Memory;
};

} // namespace gstcl
