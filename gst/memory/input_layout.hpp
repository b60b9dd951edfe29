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

// Whether this is the meta by which NXP's elements pass a frame's tiling from one to another.
bool is_vendor_layout_meta(GType api);

// The DRM modifier that a vendor's mark on the buffer names, where the caps name none. 0 if there is none, or it says
// that the rows are linear.
guint64 hidden_modifier_of(GstBuffer *buffer);
std::string modifier_name(guint64 modifier);

// Throws if a vendor's mark on the buffer says that its pixels are tiled or compressed, against what its caps say.
void refuse_hidden_modifier(GstBuffer *buffer, const FrameFormat &format);

} // namespace gstcl
