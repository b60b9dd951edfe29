// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/planner.hpp"

namespace gstcl {

// Two pictures that differ only in that one of them is tiled. They must outlive the plan.
struct TileCopy {
    const Picture &from;
    const Planes &source;
    const Picture &to;
    const Planes &target;
};

// Copies a frame from tiles into plain rows, or back.
void add_tile_copy(Planner &planner, const TileCopy &copy);

} // namespace gstcl
