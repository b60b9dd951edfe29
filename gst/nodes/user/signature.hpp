// SPDX-License-Identifier: LGPL-2.1-or-later
// What each argument of a user's function stands for.
#pragma once

#include "nodes/user/code.hpp"
#include "nodes/user/declarations.hpp"

#include <algorithm>

namespace gstcl {

enum class Role {
    // These two are for a pixel function.
    Picture,
    Position,
    // These four are for a raw kernel.
    Plane,
    Stride,
    Width,
    Height,
    // The rest are for both. The last three get their value from the field of the same name in the property
    // `parameters`.
    State,
    Result,
    Number,
    Table,
    LocalMemory
};

// The frame that an argument is about.
enum class Side { Input, Output, PreviousInput, PreviousOutput };

struct UserArgument : ArgumentDeclaration {
    Role role = Role::Number;
    Side side = Side::Input;
    int plane = 0;
};

struct Signature {
    std::string name;
    bool is_pixel_function = false;
    std::vector<UserArgument> arguments;
    uint64_t local_bytes = 0;
    std::array<uint64_t, 3> required_group = {};

    bool has(Role role) const { return std::ranges::find(arguments, role, &UserArgument::role) != arguments.end(); }
    bool uses_local_memory() const { return local_bytes > 0 || has(Role::LocalMemory); }
};

// One for each of the code's names. `kernels` are those of the text that text_to_ask() made.
// Throws if a function is missing or has neither of the two forms.
std::vector<Signature> signatures_of(const UserCode &code, const std::map<std::string, KernelDeclaration> &kernels);

} // namespace gstcl
