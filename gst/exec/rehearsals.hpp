// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/scene.hpp"

namespace gstcl {

// Small scenes with the formats and options of this one, whose kernels are those that a change of size, crop, flip or
// input colorimetry could need. A program holds the kernels of them all, so that no such change waits for a compiler,
// and a new program is examined on them.
std::vector<Scene> rehearsals_of(const Scene &scene);

} // namespace gstcl
