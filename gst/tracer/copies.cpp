// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracer/copies.hpp"

#include "support/owned.hpp"

#include <gst/allocators/gstdmabuf.h>
#include <gst/video/gstvideofilter.h>
#include <gst/video/video.h>

#include <algorithm>
#include <array>

namespace gstcl {
namespace {

// Each of these attaches its picture to the frame if downstream takes that, and else blends it into the frame.
constexpr std::array overlay_types = {"GstBaseTextOverlay", "GstOverlayComposition", "GstAssRender", "GstDVBSubOverlay",
                                      "GstDVDSpu",          "GstTtmlRender"};

bool blends_its_overlay(GstElement *element, GstPad *source_pad, GstBuffer *frame)
{
    const auto is_of_type = [element](const char *name) {
        const GType type = g_type_from_name(name);
        return type != 0 && g_type_is_a(G_OBJECT_TYPE(element), type);
    };
    if (std::ranges::none_of(overlay_types, is_of_type) || gst_buffer_get_video_overlay_composition_meta(frame))
        return false;
    // A frame without text has no meta either, so the caps have to tell.
    const Owned<GstCaps> caps(gst_pad_get_current_caps(source_pad));
    return caps && !gst_caps_features_contains(gst_caps_get_features(caps.get(), 0),
                                               GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
}

// The first element to push a memory is the one that fills it, whichever element's pool it is from.
bool is_filled_by(GstElement *element, GstBuffer *frame)
{
    static const GQuark filler = g_quark_from_static_string("gst-opencl-tracer-filler");
    GstMemory *memory = gst_buffer_peek_memory(frame, 0);
    GstMiniObject *whole_memory = GST_MINI_OBJECT_CAST(memory->parent ? memory->parent : memory);
    if (!gst_mini_object_get_qdata(whole_memory, filler))
        gst_mini_object_set_qdata(whole_memory, filler, element, nullptr);
    return gst_mini_object_get_qdata(whole_memory, filler) == element;
}

bool has_video_input(GstElement *element)
{
    bool found = false;
    const auto look = [](GstElement *, GstPad *pad, gpointer result) -> gboolean {
        *static_cast<bool *>(result) |= carries_video(pad);
        return TRUE;
    };
    gst_element_foreach_sink_pad(element, look, &found);
    return found;
}

bool is_v4l2_element(GstElement *element)
{
    return g_object_class_find_property(G_OBJECT_GET_CLASS(element), "device-fd") != nullptr;
}

// In that mode the kernel copies each frame, into whatever pool downstream has offered.
bool captures_by_reading(GstElement *v4l2_element)
{
    constexpr gint io_mode_rw = 1;
    gint mode = 0;
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(v4l2_element), "io-mode"))
        g_object_get(v4l2_element, "io-mode", &mode, nullptr);
    return mode == io_mode_rw;
}

bool calls_itself_hardware(GstElement *element)
{
    const char *classes = gst_element_get_metadata(element, GST_ELEMENT_METADATA_KLASS);
    return classes && std::string_view(classes).find("Hardware") != std::string_view::npos;
}

// videocrop also works in place, but only adds a meta, and so has no function that takes a mapped frame.
bool filters_in_place(GstElement *element)
{
    return GST_IS_VIDEO_FILTER(element) && GST_VIDEO_FILTER_GET_CLASS(element)->transform_frame_ip &&
           !gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(element));
}

} // namespace

bool carries_video(GstPad *pad)
{
    const Owned<GstCaps> caps(gst_pad_get_current_caps(pad));
    if (!caps || gst_caps_get_size(caps.get()) == 0)
        return false;
    const GstStructure *structure = gst_caps_get_structure(caps.get(), 0);
    return gst_structure_has_name(structure, "video/x-raw") || gst_structure_has_name(structure, "video/x-bayer");
}

bool is_our_element(GstElement *element)
{
    GstElementFactory *factory = gst_element_get_factory(element);
    return factory && g_strcmp0(gst_plugin_feature_get_plugin_name(GST_PLUGIN_FEATURE(factory)), "opencl") == 0;
}

std::string_view memory_kind_of(GstBuffer *frame)
{
    GstMemory *memory = gst_buffer_peek_memory(frame, 0);
    if (gst_is_dmabuf_memory(memory))
        return "dmabuf";
    if (gst_memory_is_type(memory, "OpenCLMemory"))
        return "opencl";
    return gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM) ? "system" : memory->allocator->mem_type;
}

const char *cpu_work_on(GstBuffer *frame, GstElement *element, GstPad *source_pad)
{
    const bool is_new = is_filled_by(element, frame);
    if (is_our_element(element))
        return nullptr;
    if (blends_its_overlay(element, source_pad, frame))
        return "overlay";
    if (!is_new)
        return filters_in_place(element) ? "in-place" : nullptr;

    const std::string_view memory = memory_kind_of(frame);
    if (is_v4l2_element(element))
        return memory == "system" || captures_by_reading(element) ? "v4l2" : nullptr;
    // A source or a decoder has to write its frames somewhere, which is no copy.
    const bool by_cpu =
        memory == "system" || memory == "opencl" || (memory == "dmabuf" && !calls_itself_hardware(element));
    return by_cpu && has_video_input(element) ? "new-frame" : nullptr;
}

} // namespace gstcl
