// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/planner.hpp"
#include "plan/scene.hpp"

namespace gstcl {

// Adds the work that a change while playing is most likely to bring to this scene, so that its kernels can be built
// behind the stream. Masks come first, because a stream has to wait for theirs. The plan must never run.
void add_likely_changes(Planner &planner, const Scene &scene, const Planes &source, const Planes &target);

} // namespace gstcl
