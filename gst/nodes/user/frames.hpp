// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/program.hpp"
#include "plan/planner.hpp"
#include "plan/scene.hpp"

namespace gstcl {

// A frame as a user's function gets it.
struct UserFrame {
    Planes planes;
    Size size;
};

class UserFrames {
public:
    UserFrame &operator[](Side side) { return frames_[static_cast<size_t>(side)]; }
    const UserFrame &operator[](Side side) const { return frames_[static_cast<size_t>(side)]; }

private:
    std::array<UserFrame, 4> frames_;
};

// Adds the user's own kernels to the plan. With `as_written` they are launched without their callers, and every plane
// has the offset 0.
using AddUserKernels = std::function<void(const UserFrames &, bool as_written)>;

} // namespace gstcl
