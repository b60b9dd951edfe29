// SPDX-License-Identifier: LGPL-2.1-or-later
#include "vm/camera.hpp"

#include "check/faults/checks.hpp"
#include "drivers/driver.hpp"

#include <gst/allocators/gstdmabuf.h>

#include <stdexcept>

using namespace support;

namespace guest {

Snapshot snapshot(GstPad *pad, GstBuffer *buffer)
{
    Snapshot shot{.copy = Buffer(gst_buffer_copy_deep(buffer)),
                  .caps = Caps(gst_pad_get_current_caps(pad)),
                  .exporter = exporter_of(gst_buffer_peek_memory(buffer, 0)),
                  .pool_type = buffer->pool ? G_OBJECT_TYPE_NAME(buffer->pool) : ""};
    for (unsigned i = 0; i < gst_buffer_n_memory(buffer); i++)
        if (GstMemory *memory = gst_buffer_peek_memory(buffer, i); gst_is_dmabuf_memory(memory))
            shot.dma_bufs.insert(inode_of(gst_dmabuf_memory_get_fd(memory)));
    return shot;
}

namespace {

template <GstPadProbeReturn (Camera::*handler)(GstPad *, GstBuffer *)>
void watch_buffers(Camera *camera, const char *pad_name)
{
    const Owned<GstPad> watched(gst_element_get_static_pad(camera->part("element"), pad_name));
    const auto probe = [](GstPad *pad, GstPadProbeInfo *info, gpointer self) {
        return (static_cast<Camera *>(self)->*handler)(pad, GST_PAD_PROBE_INFO_BUFFER(info));
    };
    gst_pad_add_probe(watched.get(), GST_PAD_PROBE_TYPE_BUFFER, probe, camera, nullptr);
}

} // namespace

Camera::Camera(const Route &route, int frames) : wanted_(frames)
{
    g_autofree gchar *camera = g_strdup_printf("v4l2src name=camera device=/dev/video%d num-buffers=%d %s",
                                               route.multi_planar ? 2 : 0, frames ? frames : -1, moving_picture);
    // The camera may give its first two frames the same time, and with QoS the second would count as late.
    g_autofree gchar *line = g_strdup_printf(
        "%s ! capsfilter name=size caps=\"%s\" ! %s %s name=element qos=false %s ! %s ! %s name=sink sync=false",
        route.source.empty() ? camera : route.source.c_str(), input_caps(route.job).c_str(),
        route.before_element.c_str(), route.job.element, route.properties.c_str(), route.job.output,
        route.sink.c_str());
    g_print("  %s: %s %s ! %s%s\n", g_getenv("TEST_DRIVER") ? g_getenv("TEST_DRIVER") : "PoCL",
            std::string(route.job.element, strcspn(route.job.element, " ")).c_str(), route.properties.c_str(),
            route.sink.c_str(), route.multi_planar ? " (multi-planar)" : "");

    g_autoptr(GError) error = nullptr;
    pipeline_.reset(gst_parse_launch_full(line, nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error));
    if (!pipeline_)
        throw std::runtime_error(std::string(line) + ": " + error->message);
    watch_buffers<&Camera::on_input>(this, "sink");
    watch_buffers<&Camera::on_output>(this, "src");
    gst_element_set_state(pipeline(), GST_STATE_PLAYING);
}

Camera::~Camera()
{
    gst_element_set_state(pipeline(), GST_STATE_NULL);
}

GstPadProbeReturn Camera::on_input(GstPad *pad, GstBuffer *buffer)
{
    const std::lock_guard lock(mutex_);
    // Converting frames that nobody checks would starve the test of the emulated CPU.
    if (wanted_ == 0)
        return GST_PAD_PROBE_DROP;
    input_ = snapshot(pad, buffer);
    return GST_PAD_PROBE_OK;
}

GstPadProbeReturn Camera::on_output(GstPad *pad, GstBuffer *buffer)
{
    const std::lock_guard lock(mutex_);
    frames_.push_back({std::move(input_), snapshot(pad, buffer)});
    wanted_--;
    return GST_PAD_PROBE_OK;
}

void Camera::read_bus()
{
    const auto kinds = static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING | GST_MESSAGE_EOS);
    const Owned<GstMessage> message(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline()), 20 * GST_MSECOND, kinds));
    if (!message)
        return;
    g_autoptr(GError) error = nullptr;
    g_autofree gchar *debug = nullptr;
    if (message->type == GST_MESSAGE_ERROR) {
        gst_message_parse_error(message.get(), &error, &debug);
        throw std::runtime_error(std::string(error->message) + " (" + (debug ? debug : "") + ")");
    }
    if (message->type == GST_MESSAGE_EOS) {
        ended_ = true;
    } else if (message->src == GST_OBJECT(part("element")) && !tells_of_a_slow_driver(message.get())) {
        gst_message_parse_warning(message.get(), &error, nullptr);
        warnings_.emplace_back(error->message);
    }
}

Frame Camera::next_frame()
{
    for (;; read_bus()) {
        const std::lock_guard lock(mutex_);
        if (!frames_.empty()) {
            Frame frame = std::move(frames_.front());
            frames_.pop_front();
            return frame;
        }
        if (ended_)
            throw std::runtime_error("the stream ended with a frame missing");
        wanted_ = std::max(wanted_, 1);
    }
}

void Camera::wait_for_end()
{
    while (!ended_)
        read_bus();
}

GstElement *Camera::part(const char *name) const
{
    return support::child_named(pipeline(), name);
}

Owned<GstStructure> Camera::stats() const
{
    GstStructure *stats = nullptr;
    g_object_get(part("element"), "stats", &stats, nullptr);
    return Owned<GstStructure>(stats);
}

guint64 Camera::count(const char *field) const
{
    guint64 value = 0;
    ck_assert(gst_structure_get_uint64(stats().get(), field, &value));
    return value;
}

std::string Camera::stat(const char *field) const
{
    return gst_structure_get_string(stats().get(), field);
}

bool tells_of_a_slow_driver(GstMessage *message)
{
    if (message->type != GST_MESSAGE_WARNING)
        return false;
    g_autoptr(GError) error = nullptr;
    gst_message_parse_warning(message, &error, nullptr);
    return g_str_has_prefix(error->message, "Still waiting for the OpenCL");
}

void use_driver(const Driver &driver)
{
    if (driver.personality)
        drivers::use_driver(driver.personality);
}

void expect_converted(const Frame &frame)
{
    const Picture output = frame.output.picture();
    faults::expect_pixels(output, reference_convert(frame.input.picture(), output.info));
}

} // namespace guest
