// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/geometry.hpp"

#include <gst/video/video.h>

#include <vector>

namespace gstcl {

struct AttachedOverlay {
    GstVideoOverlayRectangle *rectangle = nullptr;
    // It was attached before the crop meta, so it counts from the corner of the whole frame and not from the crop's.
    bool precedes_crop = false;
};

// The rectangles of all the buffer's overlay metas, each once. The buffer keeps them alive.
std::vector<AttachedOverlay> overlays_on(GstBuffer *buffer);

// Gives the output an overlay meta whose rectangles are cropped, turned and moved as the picture was. The two
// placements differ only in whether their source counts from the corner of the whole frame or of the picture in the
// caps.
void move_overlays(GstBuffer *input, GstBuffer *output, const Placement &in_frame, const Placement &in_caps);

} // namespace gstcl
