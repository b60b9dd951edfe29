// SPDX-License-Identifier: LGPL-2.1-or-later
#include "bench.hpp"

#include "support/error.hpp"

#include <gst/allocators/allocators.h>
#include <gst/video/video.h>

#include <vector>

namespace gstcl::doctor {
namespace {

Owned<GstElement> element_of(const std::string &line)
{
    if (line.starts_with("cl") && !gst_registry_check_feature_version(gst_registry_get(), "clconvertscale", 0, 0, 0))
        throw Error(Error::Kind::Settings,
                    "GStreamer does not find the opencl plugin. Install it, or set GST_PLUGIN_PATH to its folder.");
    GError *error = nullptr;
    GstElement *element = gst_parse_bin_from_description_full(
        line.c_str(), TRUE, nullptr,
        static_cast<GstParseFlags>(GST_PARSE_FLAG_FATAL_ERRORS | GST_PARSE_FLAG_NO_SINGLE_ELEMENT_BINS), &error);
    if (!element)
        throw Error(Error::Kind::Settings, "Cannot run \"", line, "\": ", Owned<GError>(error)->message, ".");
    return Owned<GstElement>(GST_ELEMENT(gst_object_ref_sink(element)));
}

Owned<GstPad> pad_that_takes(const std::string &caps)
{
    const Owned<GstCaps> parsed(gst_caps_from_string(caps.c_str()));
    GstPadTemplate *pad_template = GST_PAD_TEMPLATE(
        gst_object_ref_sink(gst_pad_template_new("drain", GST_PAD_SINK, GST_PAD_ALWAYS, parsed.get())));
    Owned<GstPad> pad(gst_pad_new_from_template(pad_template, "drain"));
    gst_object_unref(pad_template);
    return pad;
}

} // namespace

Bench::Bench(const BenchJob &job)
    : element_(element_of(job.line)), bus_(gst_bus_new()), feed_(gst_pad_new("feed", GST_PAD_SRC)),
      drain_(pad_that_takes(job.output_caps))
{
    gst_pad_set_chain_function_full(drain_.get(), keep_output, this, nullptr);
    gst_element_set_bus(element_.get(), bus_.get());
    gst_pad_link(feed_.get(), Owned<GstPad>(gst_element_get_static_pad(element_.get(), "sink")).get());
    gst_pad_link(Owned<GstPad>(gst_element_get_static_pad(element_.get(), "src")).get(), drain_.get());
    gst_pad_set_active(feed_.get(), TRUE);
    gst_pad_set_active(drain_.get(), TRUE);
    gst_element_set_state(element_.get(), GST_STATE_PLAYING);

    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_pad_push_event(feed_.get(), gst_event_new_stream_start("doctor"));
    gst_pad_push_event(feed_.get(),
                       gst_event_new_caps(Owned<GstCaps>(gst_caps_from_string(job.input_caps.c_str())).get()));
    gst_pad_push_event(feed_.get(), gst_event_new_segment(&segment));
}

Bench::~Bench()
{
    gst_element_set_state(element_.get(), GST_STATE_NULL);
}

Owned<GstBuffer> Bench::convert(GstBuffer *input)
{
    if (const GstFlowReturn flow = gst_pad_push(feed_.get(), gst_buffer_ref(input)); flow != GST_FLOW_OK || !output_) {
        const std::string text = messages();
        throw Error(Error::Kind::Device,
                    text.empty() ? concat("No frame came out: ", gst_flow_get_name(flow), ".") : text);
    }
    return std::move(output_);
}

std::string Bench::messages() const
{
    std::vector<std::string> texts;
    while (GstMessage *message =
               gst_bus_pop_filtered(bus_.get(), static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING))) {
        GError *error = nullptr;
        (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR ? gst_message_parse_error
                                                        : gst_message_parse_warning)(message, &error, nullptr);
        texts.emplace_back(Owned<GError>(error)->message);
        gst_message_unref(message);
    }
    return join(texts, " ");
}

Owned<GstStructure> Bench::stats() const
{
    GstStructure *stats = nullptr;
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(element_.get()), "stats"))
        g_object_get(element_.get(), "stats", &stats, nullptr);
    return Owned<GstStructure>(stats);
}

GstFlowReturn Bench::keep_output(GstPad *pad, GstObject *, GstBuffer *buffer)
{
    static_cast<Bench *>(pad->chaindata)->output_.reset(buffer);
    return GST_FLOW_OK;
}

std::string video_caps(const char *format, Size size)
{
    return concat("video/x-raw,format=", format, ",width=", size.width, ",height=", size.height,
                  GST_VIDEO_FORMAT_INFO_IS_YUV(gst_video_format_get_info(gst_video_format_from_string(format)))
                      ? ",colorimetry=bt709"
                      : "",
                  ",pixel-aspect-ratio=1/1,framerate=30/1");
}

std::string placement_properties(const std::string &device, const Heap *heap)
{
    std::string on_device = concat(" cl-device=\"", device, "\"");
    if (!heap)
        return on_device;
    if (heap->kind() == Heap::Kind::DmaHeap)
        return concat(on_device, " output-memory=dma-heap heap=\"",
                      take_string(g_path_get_basename(heap->path().c_str())), "\"");
    return concat(on_device, " output-memory=", heap->kind() == Heap::Kind::Udmabuf ? "udmabuf" : "drm-dumb");
}

Owned<GstBuffer> allocate_frame(size_t bytes, const Heap *heap)
{
    if (!heap)
        return Owned<GstBuffer>(gst_buffer_new_allocate(nullptr, bytes, nullptr));
    Fd fd = heap->allocate(bytes);
    Owned<GstBuffer> buffer(gst_buffer_new());
    gst_buffer_append_memory(
        buffer.get(),
        gst_dmabuf_allocator_alloc(Owned<GstAllocator>(gst_dmabuf_allocator_new()).get(), fd.release(), bytes));
    return buffer;
}

} // namespace gstcl::doctor
