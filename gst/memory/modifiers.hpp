// SPDX-License-Identifier: LGPL-2.1-or-later
// DRM modifiers, which name the tiled layouts of dma-bufs. Those that can be used are Intel's X, Y and Tile4. The
// modifier 0 stands for plain rows.
#pragma once

#include "image/frame_layout.hpp"

#include <gst/gst.h>

namespace gstcl {

// Such as "0x0100000000000002 (Y_TILED)".
std::string describe_modifier(uint64_t modifier);

// The modifiers other than 0 that the caps list for a format: those that Intel's decoders and encoders use.
std::vector<uint64_t> modifiers_to_read(const PixelFormat &format);
std::vector<uint64_t> modifiers_to_write(const PixelFormat &format);
// Whether the kernels can find the format's samples in that layout.
bool can_address(const PixelFormat &format, uint64_t modifier);
// The format with the modifier's tiles. can_address() must hold.
PixelFormat with_modifier(PixelFormat format, uint64_t modifier);

// A tiled frame's GstVideoMeta counts its strides in bytes. This returns the layout with the strides that the kernels
// take for tiles. Throws for a stride or an offset that the modifier forbids.
FrameLayout layout_in_tiles(const PixelFormat &format, FrameLayout layout, uint64_t modifier);
// The smallest layout that the modifier allows, with its strides in bytes.
FrameLayout packed_layout_for(const PixelFormat &format, Size size, uint64_t modifier);

// The modifier that a vendor's mark on the buffer names, where the caps name none. 0 if there is no such mark.
uint64_t hidden_modifier_of(GstBuffer *buffer);
// Whether this is the meta by which NXP's elements pass a frame's tiling from one to another.
bool is_vendor_layout_meta(GType api);

} // namespace gstcl
