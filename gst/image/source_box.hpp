// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/warp.hpp"

namespace gstcl {

// The rectangle around all that a box of the output shows of the source, cut to the source's size. It is empty if the
// box shows none of the source: if it leads outside it or into a hole of a map, has no area, or is not finite.
std::optional<Area> box_in_source(const WayBack &way, const Area &box, Size source);

} // namespace gstcl
