// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/frame_layout.hpp"
#include "image/picture.hpp"

#include <optional>

namespace gstcl {

// What a pad's caps say of its buffers.
struct FrameFormat {
    // With alternate interlacing, this describes one field.
    Picture picture;
    // The layout of a buffer without a GstVideoMeta. For a batch of tensors, the planes are those of the first slot.
    FrameLayout layout;
    // Set for video/x-raw, with the real format in the place of DMA_DRM.
    std::optional<GstVideoInfo> video;
    // The caps promise dma-bufs.
    bool dmabuf = false;
    // The DRM modifier that the caps name. The picture's format is that of the frame once it is in plain rows.
    uint64_t modifier = 0;
    // What had to be assumed of the colorimetry, for the log.
    std::string assumption;

    bool is_tensor() const { return picture.format.sample_type != SampleType::Video; }
};

// Whether each buffer holds one field, and so half the rows that the caps say.
bool is_one_field(const FrameFormat &format);
// The size that the caps give, which is that of a whole frame even if each buffer holds one field.
Size size_in_caps(const FrameFormat &format);

// For fixed video/x-raw or video/x-bayer caps. Throws for what the kernels cannot read.
FrameFormat parse_frame_format(const GstCaps *caps);

// Returns nothing unless the text is a colorimetry and GStreamer knows the value of each of its fields. A field may be
// 0, which means "unknown".
std::optional<GstVideoColorimetry> parse_colorimetry(const char *text);

struct DrmFormat {
    GstVideoFormat format = GST_VIDEO_FORMAT_UNKNOWN;
    uint64_t modifier = 0;
};

// Returns nothing for a value of drm-format that the caps do not list, and so always before GStreamer 1.24.
std::optional<DrmFormat> parse_drm_format(const std::string &name);
// The value of drm-format, or an empty string if the format has none.
std::string drm_name(const DrmFormat &drm);
// The modifier of one buffer, by a vendor's mark on it or else by the caps. Throws if the kernels do not know it.
uint64_t modifier_of(GstBuffer *buffer, const FrameFormat &format);

// The buffer's GstVideoMeta, or null if it has none that describes its planes.
const GstVideoMeta *layout_meta_of(GstBuffer *buffer, const FrameFormat &format);
// The layout of one buffer. Throws if its GstVideoMeta contradicts the caps.
FrameLayout layout_of(GstBuffer *buffer, const FrameFormat &format);
// Planes that follow one another, with strides in the proportion of their rows, as in V4L2's single-plane formats.
FrameLayout layout_with_stride(const PixelFormat &pixels, Size size, uint64_t stride);
bool has_default_planes(const FrameLayout &layout, const FrameFormat &format);

// The bytes of a buffer that a kernel reads or writes as one plane.
struct PlaneSpan {
    size_t offset = 0;
    size_t bytes = 0;
    int stride = 0;
    // Equal to `bytes` if the rows touch.
    size_t row_bytes = 0;
    // GStreamer's VA elements refuse to map such a dma-buf, so it is mapped through its fd.
    bool has_modifier = false;

    bool has_padding() const { return row_bytes != bytes; }
};

// Returns a span for each plane, or a single one for a tensor. Throws unless they all lie within the buffer.
std::vector<PlaneSpan> plane_spans(const FrameFormat &format, const FrameLayout &layout, uint64_t modifier = 0);

} // namespace gstcl
