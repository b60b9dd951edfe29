// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/numbers.hpp"
#include "nodes/user/program.hpp"
#include "nodes/user/work_size.hpp"

namespace gstcl {

// The values of clkernel's properties, apart from the code.
struct UserValues {
    // May be null.
    const GstStructure *parameters = nullptr;
    size_t state_size = 0;
    size_t result_size = 0;
    std::vector<WantedSize> sizes;
};

// A program with a value for each of its arguments that no frame supplies.
struct UserTask {
    struct Call {
        WantedSize size;
        // By the argument's name: a number, a table, or for local memory its size as a cl_uint.
        std::map<std::string, Bytes> values;
    };

    // Throws, with its name, for a value that is missing, spare, of the wrong kind or too large for the device.
    UserTask(std::shared_ptr<const UserProgram> program, const UserValues &values, const cl::Device &device);

    std::shared_ptr<const UserProgram> program;
    // One for each of the program's signatures.
    std::vector<Call> calls;
    // 0 if no argument takes it.
    size_t state_size = 0;
    size_t result_size = 0;
    // What is set and has no effect.
    std::vector<std::string> warnings;
};

cl_uint local_memory_size(const Bytes &value);

} // namespace gstcl
