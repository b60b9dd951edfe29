// SPDX-License-Identifier: LGPL-2.1-or-later
// Where the pixels of an input buffer lie, when its producer does not say so in the ordinary way.
#pragma once

#include "memory/frame_format.hpp"

namespace gstcl {

struct InputLayout {
    FrameLayout layout;
    // The buffer has no meta and is large enough for padded rows, but its size does not tell the stride. `layout` is
    // then GStreamer's default.
    bool doubtful = false;
};

// Goes by the buffer's GstVideoMeta, else by `stride` unless that is 0, else by the buffer's size.
InputLayout input_layout_of(GstBuffer *buffer, const FrameFormat &format, int stride);

// Throws if the format cannot have this value of input-stride.
void check_input_stride(const FrameFormat &format, int stride);

} // namespace gstcl
