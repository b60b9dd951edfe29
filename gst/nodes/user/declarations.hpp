// SPDX-License-Identifier: LGPL-2.1-or-later
// What the compiler says of a program's kernels.
#pragma once

#include "opencl/api.hpp"

#include <array>
#include <map>

namespace gstcl {

struct ArgumentDeclaration {
    std::string name;
    // For a pointer, this is the type that it points to.
    std::string type;
    // Private for all that is passed by value.
    cl_kernel_arg_address_qualifier space = CL_KERNEL_ARG_ADDRESS_PRIVATE;
    bool is_const = false;

    bool is_pointer() const { return space != CL_KERNEL_ARG_ADDRESS_PRIVATE; }
};

struct KernelDeclaration {
    std::vector<ArgumentDeclaration> arguments;
    // The bytes of the `local` variables in the kernel's body.
    uint64_t local_bytes = 0;
    // Its reqd_work_group_size, or zeros.
    std::array<uint64_t, 3> required_group = {};
};

// The program must have a kernel of this name that uses no local memory.
constexpr const char *empty_kernel_name = "gstcl_empty";

// A driver answers only for a program that it has compiled with -cl-kernel-arg-info, and not for a cached binary. So
// the answers are written down as text, which the program cache keeps beside the binary.
std::string write_declarations(const cl::Program &program, const cl::Device &device);
std::map<std::string, KernelDeclaration> read_declarations(const std::string &written);

} // namespace gstcl
