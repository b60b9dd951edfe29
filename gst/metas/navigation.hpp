// SPDX-License-Identifier: LGPL-2.1-or-later
// The pointer's position in navigation events, which elements lead back to their input's coordinates.
#pragma once

#include "image/interval.hpp"

#include <gst/gst.h>

#include <optional>

namespace gstcl {

// Empty for any event other than a navigation event with a pointer.
std::optional<Point> pointer_of(GstEvent *event);

// Takes the caller's reference to the event, and returns one whose pointer is at `place`.
GstEvent *with_pointer(GstEvent *event, Point place);

} // namespace gstcl
