// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds where a part of the source goes in the output. A warp only leads the other way, and a lens or a map may show a
// place twice or not at all, so these search the output.
#pragma once

#include "image/warp.hpp"

#include <functional>

namespace gstcl {

// It cuts the longer side.
std::array<Rect, 2> bisected(const Rect &rect);

// The smallest rectangle around the parts of `all` that pass the test. It halves `all` again and again, down to sides
// of `smallest_side`, and skips each part that fails.
Rect around_passing(const Rect &all, int smallest_side, const std::function<bool(const Rect &)> &passes);

// Whether any of these points of the output may show a place within `reach` of the box. `sources` are their extents in
// the source. It may wrongly say yes, but never wrongly no.
bool may_show(const Warp &warp, const Extents &output, const Extents &sources, const Area &box, Point reach = {});

// The rectangle around the pixels of a warped picture that show this box of the source. Empty if there are none.
Rect box_in_output(const Placement &placement, const Area &box);

// The placement for a picture, such as an overlay, that lies on `place` in a warped placement's source and is warped
// along with it. Empty if none of it is shown.
std::optional<Placement> warped_along(const Placement &placement, const Area &place, Size size);

} // namespace gstcl
