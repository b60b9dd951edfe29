// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "metas/analytics_library.hpp"
#include "metas/movement.hpp"

namespace gstcl {

// Adds a segmentation to the analytics meta `to`, at its new place. Its mask is shared if it only has to be scaled and
// shifted, and is otherwise redrawn. Returns the new entry's id, or nothing if none of it is shown.
std::optional<guint> move_segmentation(const AnalyticsEntry &entry, GstMeta *to, const Movement &movement);

} // namespace gstcl
