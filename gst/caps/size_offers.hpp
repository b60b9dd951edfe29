// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/geometry.hpp"
#include "support/owned.hpp"

namespace gstcl {

// An element's answer to a caps query lists downstream's size first, and a scaler upstream then takes over the resize.
// This returns the same caps in an order that invites no resize, but still names the favourite formats first. If a size
// is `present` already, that comes first, so that upstream has no reason to change it. The filter may be null.
Owned<GstCaps> without_size_preference(const GstCaps *answer, std::optional<Size> present, GstCaps *filter);

} // namespace gstcl
