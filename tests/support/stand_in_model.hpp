// SPDX-License-Identifier: LGPL-2.1-or-later
// An element that stands in for onnxinference with a YOLO model, whose one class is "whatever is red".
#pragma once

#include "support/owned.hpp"
#include "support/reference.hpp"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif
#include <gst/video/gstvideofilter.h>

#include <algorithm>

namespace support::stand_in {

// From 1.28 on the stand-in gives the model's raw tensor, which GStreamer's own decoder reads. Before, it attaches a
// region of interest, as the detectors of those versions do.
#if defined(HAVE_GST_ANALYTICS) && GST_CHECK_VERSION(1, 28, 0)
constexpr bool makes_tensors = true;

inline void report(GstBuffer *buffer, const Rectangle &box)
{
    const float values[] = {box.x + box.width / 2.0F, box.y + box.height / 2.0F, 1.0F * box.width, 1.0F * box.height,
                            0.9F};
    gsize dimensions[] = {1, std::size(values), 1};
    GstTensor **tensors = g_new(GstTensor *, 1);
    tensors[0] = gst_tensor_new_simple(g_quark_from_string("yolo-v8-out"), GST_TENSOR_DATA_TYPE_FLOAT32,
                                       gst_buffer_new_memdup(values, sizeof values), GST_TENSOR_DIM_ORDER_COL_MAJOR,
                                       std::size(dimensions), dimensions);
    gst_tensor_meta_set(gst_buffer_add_tensor_meta(buffer), 1, tensors);
}
#else
constexpr bool makes_tensors = false;

inline void report(GstBuffer *buffer, const Rectangle &box)
{
    if (box.width > 0)
        gst_buffer_add_video_region_of_interest_meta(buffer, "face", box.x, box.y, box.width, box.height);
}
#endif

inline GstFlowReturn find_red(GstVideoFilter *, GstVideoFrame *frame)
{
    const auto at = [frame](int c, int x, int y) {
        return GST_VIDEO_FRAME_COMP_DATA(
            frame, c)[y * GST_VIDEO_FRAME_COMP_STRIDE(frame, c) + x * GST_VIDEO_FRAME_COMP_PSTRIDE(frame, c)];
    };
    int left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;
    for (int y = 0; y < frame->info.height; y++) {
        for (int x = 0; x < frame->info.width; x++) {
            if (at(0, x, y) < std::max(at(1, x, y), at(2, x, y)) + 64)
                continue;
            left = std::min(left, x);
            top = std::min(top, y);
            right = std::max(right, x + 1);
            bottom = std::max(bottom, y + 1);
        }
    }
    report(frame->buffer, right > 0 ? Rectangle{left, top, right - left, bottom - top} : Rectangle{});
    return GST_FLOW_OK;
}

// Like onnxinference, it describes its tensor in the field `tensors` of its output's caps.
inline GstCaps *transform_caps(GstBaseTransform *, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
    Caps result(gst_caps_copy(caps));
    for (guint i = 0; i < gst_caps_get_size(result.get()); i++)
        gst_structure_remove_field(gst_caps_get_structure(result.get(), i), "tensors");
    if (makes_tensors && direction == GST_PAD_SINK) {
        const Caps tensors(gst_caps_from_string(
            "video/x-raw,tensors=(structure)[tensorgroups,yolo-v8-out=(/uniquelist){(GstCaps)[tensor/strided,"
            "tensor-id=(string)yolo-v8-out,dims=<(int)1,(int)5,(int)1>,dims-order=(string)col-major,"
            "type=(string)float32]}]"));
        result.reset(gst_caps_intersect(result.get(), tensors.get()));
    }
    return filter ? gst_caps_intersect_full(filter, result.get(), GST_CAPS_INTERSECT_FIRST) : result.release();
}

// Makes the element `standinmodel` known to this process.
inline void register_model()
{
    const auto class_init = [](gpointer klass, gpointer) {
        const Caps caps(gst_caps_from_string("video/x-raw,format={RGB,BGRx}"));
        for (const auto &[name, direction] : {std::pair("sink", GST_PAD_SINK), std::pair("src", GST_PAD_SRC)})
            gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                               gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps.get()));
        gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "Stand-in model", "Filter/Analyzer/Video",
                                              "Finds what is red", "The gst-opencl authors");
        GST_BASE_TRANSFORM_CLASS(klass)->transform_caps = transform_caps;
        GST_VIDEO_FILTER_CLASS(klass)->transform_frame_ip = find_red;
    };
    const auto init = [](GTypeInstance *element, gpointer) {
        gst_base_transform_set_qos_enabled(GST_BASE_TRANSFORM_CAST(element), FALSE);
    };
    static const GType type =
        g_type_register_static_simple(GST_TYPE_VIDEO_FILTER, "StandInModel", sizeof(GstVideoFilterClass), class_init,
                                      sizeof(GstVideoFilter), init, GTypeFlags{});
    gst_element_register(nullptr, "standinmodel", GST_RANK_NONE, type);
}

} // namespace support::stand_in
