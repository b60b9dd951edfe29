// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/geometry.hpp"

#include <gst/video/video.h>

namespace gstcl {

// Gives the output an overlay meta whose rectangles are cropped, turned and moved as the picture was.
void move_overlays(GstVideoOverlayComposition *overlays, GstBuffer *output, const Placement &placement);

} // namespace gstcl
