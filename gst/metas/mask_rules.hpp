// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "metas/detections.hpp"
#include "nodes/paint/mask_painter.hpp"

namespace gstcl {

// What an element's properties ask it to hide.
struct MaskRules {
    // As the property has them until they have been fitted to the input, and from then on in the coordinates of its
    // caps.
    std::vector<Shape> shapes;
    // Detections with these labels are hidden too, and grow on each side by `margin` times their size.
    Labels labels;
    double margin = 0;
    MaskStyle style = MaskStyle::Fill;
    uint32_t argb = 0xff000000;

    bool may_hide() const { return !shapes.empty() || !labels.empty(); }
    // All that is to be hidden in a buffer. The maps lead to the frame that is drawn, from the coordinates of the caps
    // and from the buffer's pixels.
    Masking for_frame(GstBuffer *buffer, const Affine &from_caps, const Affine &from_buffer = {}) const;
    // The same without any detections.
    Masking for_any_frame(const Affine &from_caps) const;
};

} // namespace gstcl
