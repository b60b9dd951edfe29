// SPDX-License-Identifier: LGPL-2.1-or-later
// Plays each line of its standard input as gst-launch would, and prints what happened and then the line "END". One
// process plays them all, because loading PoCL takes the guest longer than a short recording does.
#include "support/stand_in_model.hpp"

#include <iostream>

using support::Owned;

namespace {

// Behind a live source the elements would build kernels for later changes in the background. That takes the guest
// minutes and has no bearing on a recording.
void deny_being_live(GstPad *camera)
{
    const auto answer = [](GstPad *, GstPadProbeInfo *info, gpointer) {
        if (GST_QUERY_TYPE(info->data) != GST_QUERY_LATENCY)
            return GST_PAD_PROBE_OK;
        gst_query_set_latency(GST_PAD_PROBE_INFO_QUERY(info), FALSE, 0, GST_CLOCK_TIME_NONE);
        return GST_PAD_PROBE_HANDLED;
    };
    gst_pad_add_probe(camera, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, answer, nullptr, nullptr);
}

void play(GstElement *pipeline)
{
    const Owned<GstElement> camera(gst_bin_get_by_name(GST_BIN(pipeline), "camera"));
    const Owned<GstPad> camera_pad(camera ? gst_element_get_static_pad(camera.get(), "src") : nullptr);
    if (camera_pad)
        deny_being_live(camera_pad.get());
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    const auto kinds = static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING | GST_MESSAGE_EOS);
    for (GstMessageType type = GST_MESSAGE_WARNING; type == GST_MESSAGE_WARNING;) {
        const Owned<GstMessage> message(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), 600 * GST_SECOND, kinds));
        type = message ? message->type : GST_MESSAGE_UNKNOWN;
        g_autoptr(GError) error = nullptr;
        if (type == GST_MESSAGE_WARNING)
            gst_message_parse_warning(message.get(), &error, nullptr);
        if (type == GST_MESSAGE_ERROR)
            gst_message_parse_error(message.get(), &error, nullptr);
        if (type != GST_MESSAGE_EOS)
            std::cout << (type == GST_MESSAGE_WARNING ? "WARNING: " : "ERROR: ")
                      << (error ? error->message : "the stream does not end") << std::endl;
    }
    if (const support::Caps caps{camera_pad ? gst_pad_get_current_caps(camera_pad.get()) : nullptr})
        std::cout << "CAMERA: " << Owned<gchar>(gst_caps_to_string(caps.get())).get() << std::endl;
    gst_element_set_state(pipeline, GST_STATE_NULL);
}

} // namespace

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    support::stand_in::register_model();
    for (std::string line; std::getline(std::cin, line); std::cout << "END" << std::endl) {
        g_autoptr(GError) error = nullptr;
        const Owned<GstElement> pipeline(
            gst_parse_launch_full(line.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error));
        if (pipeline)
            play(pipeline.get());
        else
            std::cout << "ERROR: " << error->message << std::endl;
    }
}
