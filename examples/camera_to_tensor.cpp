// SPDX-License-Identifier: LGPL-2.1-or-later
// From a camera to a letterboxed 640x640 float32 tensor, and from a box in that tensor back to the camera's pixels.
// Usage: camera_to_tensor [SOURCE], where SOURCE is the start of a launch line; v4l2src by default.
#include <gst/app/app.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

namespace {

constexpr int side = 640;
constexpr int frames = 3;

struct Point {
    double x, y;
};

struct Box {
    Point from, to;
};

/// Stands in for a model: the box around all that is bright in the first channel.
std::optional<Box> detect(const float *tensor)
{
    int left = side, top = side, right = 0, bottom = 0;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            if (tensor[y * side + x] > 0.5F) {
                left = std::min(left, x);
                top = std::min(top, y);
                right = std::max(right, x + 1);
                bottom = std::max(bottom, y + 1);
            }
        }
    }
    if (left >= right)
        return std::nullopt;
    return Box{{double(left), double(top)}, {double(right), double(bottom)}};
}

/// The meta undoes every crop, turn, border and resize since the source.
Point to_source(GstBuffer *tensor, Point point)
{
    GstCustomMeta *meta = gst_buffer_get_custom_meta(tensor, "GstOpenCLMappingMeta");
    if (!meta)
        return point; // the geometry did not change
    const GValue *slots = gst_structure_get_value(gst_custom_meta_get_structure(meta), "to-source");
    const GValue *first_slot = gst_value_array_get_value(slots, 0);
    std::array<double, 6> map;
    for (guint i = 0; i < map.size(); i++)
        map[i] = g_value_get_double(gst_value_array_get_value(first_slot, i));
    return {map[0] * point.x + map[1] * point.y + map[2], map[3] * point.x + map[4] * point.y + map[5]};
}

void print_box(const char *where, const Box &box)
{
    // A flip or a turn exchanges the corners.
    const auto [left, right] = std::minmax(box.from.x, box.to.x);
    const auto [top, bottom] = std::minmax(box.from.y, box.to.y);
    g_print("%s: %.0fx%.0f at (%.0f, %.0f)\n", where, right - left, bottom - top, left, top);
}

GstFlowReturn on_tensor(GstAppSink *sink, gpointer count)
{
    g_autoptr(GstSample) sample = gst_app_sink_pull_sample(sink);
    GstBuffer *tensor = gst_sample_get_buffer(sample);
    GstMapInfo map;
    if (!gst_buffer_map(tensor, &map, GST_MAP_READ))
        return GST_FLOW_ERROR;
    const auto box = detect(reinterpret_cast<const float *>(map.data));
    gst_buffer_unmap(tensor, &map);

    if (box) {
        print_box("tensor", *box);
        print_box("camera", {to_source(tensor, box->from), to_source(tensor, box->to)});
    } else {
        g_print("nothing bright\n");
    }
    return ++*static_cast<int *>(count) < frames ? GST_FLOW_OK : GST_FLOW_EOS;
}

} // namespace

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    const std::string size = std::to_string(side);
    const std::string line = std::string(argc > 1 ? argv[1] : "v4l2src") + " ! cltensor fit=letterbox width=" + size +
                             " height=" + size + " layout=nchw data-type=float32 ! appsink name=sink sync=false";
    g_autoptr(GError) error = nullptr;
    g_autoptr(GstElement) pipeline = gst_parse_launch_full(line.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
    if (pipeline) {
        int count = 0;
        GstAppSinkCallbacks callbacks = {.new_sample = on_tensor};
        g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
        gst_app_sink_set_callbacks(GST_APP_SINK(sink), &callbacks, &count, nullptr);

        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                                                   GstMessageType(GST_MESSAGE_EOS | GST_MESSAGE_ERROR));
        if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
            gst_message_parse_error(message, &error, nullptr);
        gst_element_set_state(pipeline, GST_STATE_NULL);
    }
    if (error)
        g_printerr("%s\n", error->message);
    return error ? 1 : 0;
}
