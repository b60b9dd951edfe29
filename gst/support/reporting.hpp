// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace gstcl {

// Posts a warning on the bus. It may be called from any thread, and after the element is gone.
using Warn = std::function<void(const std::string &)>;

// Thrown to end a wait because the element is flushing or stopping. That is not a failure, so it does not derive from
// std::exception.
struct Interrupted {};

// Thrown where a change of settings needs a kernel that is still being built, and a live stream can go on meanwhile
// with the settings that it has. That is not a failure either.
struct Postponed {};

// A wait is warned of once it has lasted this long.
constexpr std::chrono::seconds long_wait(5);

} // namespace gstcl
