// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <cstdint>
#include <string>
#include <vector>

namespace gstcl {

struct UserArgument {
    enum class Role {
        Input,
        Position,
        InPlane,
        OutPlane,
        InStride,
        OutStride,
        InWidth,
        InHeight,
        OutWidth,
        OutHeight,
        Parameter
    };

    std::string name;
    Role role = Role::Parameter;
    int plane = 0;
    // Of a parameter: "float", "int" or "uint", and the number of them.
    std::string scalar;
    int count = 1;
};

// The code that clkernel runs, and what its signature asks for. See docs/clkernel.md.
struct UserFunction {
    std::string source;
    std::string file_name;
    std::string name;
    std::string build_options;
    // A raw kernel, as opposed to a pixel function.
    bool raw = false;
    std::vector<UserArgument> arguments;
};

// The signature is read from the text, because drivers do not report it for cached binaries or for plain functions.
// Throws if the function is missing or has neither of the two forms.
UserFunction parse_user_function(std::string_view source, const std::string &file_name, const std::string &name,
                                 const std::string &build_options);

// The words of the function's parameters, in the order of its arguments. `values` may be null.
std::vector<uint32_t> bind_parameters(const UserFunction &function, const GstStructure *values);

// Throws if a raw kernel names a plane that the formats lack.
void check_planes(const UserFunction &function, int input_planes, int output_planes);

} // namespace gstcl
