// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/frame_format.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <cstring>

using namespace gstcl;

namespace {

// Mostly small, so that many layouts are valid.
template <typename Integer>
Integer small_or_any(FuzzedDataProvider &input, Integer small)
{
    return input.ConsumeIntegralInRange(0, 7) == 0 ? input.ConsumeIntegral<Integer>()
                                                   : input.ConsumeIntegralInRange<Integer>(0, small);
}

void add_metas(GstBuffer *buffer, GstVideoFormat format, FuzzedDataProvider &input)
{
    GstVideoMeta *meta = gst_buffer_add_video_meta(buffer, GST_VIDEO_FRAME_FLAG_NONE, format, 1, 1);
    meta->width = small_or_any<guint>(input, 40);
    meta->height = small_or_any<guint>(input, 40);
    meta->n_planes = input.ConsumeIntegralInRange(0, 4);
    for (int plane = 0; plane < max_planes; plane++) {
        meta->offset[plane] = small_or_any<gsize>(input, 4096);
        meta->stride[plane] = small_or_any<gint>(input, 200);
    }
    if (input.ConsumeBool())
        gst_buffer_add_video_crop_meta(buffer);
}

// AddressSanitizer watches GStreamer's own reader take the last row, and us touch every span.
void read_frame(const FrameFormat &format, const FrameLayout &layout, std::vector<uint8_t> &bytes)
{
    std::array<gpointer, max_planes> planes = {};
    std::array<gint, max_planes> strides = {};
    int plane = 0;
    for (const PlaneSpan &span : plane_spans(format, layout)) {
        g_assert_true(span.offset <= bytes.size() && span.bytes <= bytes.size() - span.offset);
        std::memset(bytes.data() + span.offset, 1, span.bytes);
        planes[plane] = bytes.data() + span.offset;
        strides[plane++] = span.stride;
    }
    const GstVideoFormatInfo *info = format.video->finfo;
    if (format.picture.format.is_regular() && layout.size.width % 4 == 0) {
        std::vector<uint16_t> line(4 * layout.size.width);
        info->unpack_func(info, GST_VIDEO_PACK_FLAG_NONE, line.data(), planes.data(), strides.data(), 0,
                          layout.size.height - 1, layout.size.width);
    }
}

} // namespace

// Caps and metas give either planes that lie inside the buffer, or an Error.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gst_init(nullptr, nullptr);
    FuzzedDataProvider input(data, size);
    guint count = 0;
    const GstVideoFormat *formats = gst_video_formats_raw(&count);
    const GstVideoFormat video = formats[input.ConsumeIntegralInRange(0u, count - 1)];
    const int width = small_or_any<int>(input, 32);
    const int height = small_or_any<int>(input, 32);
    const Owned<GstCaps> caps(gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING,
                                                  gst_video_format_to_string(video), "width", G_TYPE_INT, width,
                                                  "height", G_TYPE_INT, height, nullptr));
    std::vector<uint8_t> bytes(input.ConsumeIntegralInRange(1, 16384));
    const Owned<GstBuffer> buffer(
        gst_buffer_new_wrapped_full(GstMemoryFlags{}, bytes.data(), bytes.size(), 0, bytes.size(), nullptr, nullptr));
    if (input.ConsumeBool())
        add_metas(buffer.get(), video, input);
    try {
        const FrameFormat format = parse_frame_format(caps.get());
        read_frame(format, layout_of(buffer.get(), format), bytes);
    } catch (const Error &) {
        // A refusal is a right answer.
    }
    return 0;
}
