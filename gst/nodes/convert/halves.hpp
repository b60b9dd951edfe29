// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/scene.hpp"

#include <array>
#include <memory>
#include <optional>

namespace gstcl {

// Two scenes that together draw one. The first one's target is the second one's source.
using Halves = std::array<std::shared_ptr<const Scene>, 2>;

// The general kernels read and write neither tiles nor bit streams, and cannot turn while they filter widely. For a
// large picture, a second pass that only moves codes is then much faster than the portable kernel. Empty for any other
// scene.
std::optional<Halves> split_into_halves(const Scene &scene);

// Moves each code into another layout, unchanged.
Scene repacking(const Picture &source, const PixelFormat &target);

} // namespace gstcl
