// SPDX-License-Identifier: LGPL-2.1-or-later
// A raw sensor's mosaic is developed: it becomes R'G'B' of the same size, which then goes on like any other input.
#pragma once

#include "nodes/convert/step.hpp"

namespace gstcl {

// For a scene with Bayer input. The developing is fused with the conversion where that keeps the picture's size.
std::vector<Step> raw_steps(const Scene &scene);

// Throws if the raw options cannot be honoured for the scene's input.
void check_raw_options(const Scene &scene);

} // namespace gstcl
