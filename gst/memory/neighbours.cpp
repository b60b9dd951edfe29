// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/neighbours.hpp"

#include <gst/base/gstbasetransform.h>
#include <gst/video/video.h>

#include <algorithm>
#include <array>
#include <functional>

namespace gstcl {
namespace {

// A bound on each search, which also ends it in a pipeline with a loop.
constexpr size_t most_links = 64;

// Calls `visit` for each element that the links lead to from `start`, with the pad by which it is reached. The search
// goes on beyond the element if `visit` returns true.
void follow_links(GstPad *start, const std::function<bool(GstElement *, GstPad *)> &visit)
{
    std::vector<Owned<GstPad>> exits;
    exits.emplace_back(GST_PAD(gst_object_ref(start)));
    for (size_t i = 0; i < std::min(exits.size(), most_links); i++) {
        const Owned<GstPad> entry(gst_pad_get_peer(exits[i].get()));
        if (!entry)
            continue;
        if (const Owned<GstElement> element(gst_pad_get_parent_element(entry.get()));
            element && !GST_IS_BIN(element.get()) && !visit(element.get(), entry.get()))
            continue;
        const auto collect = [](GstPad *pad, gpointer list) -> gboolean {
            static_cast<decltype(exits) *>(list)->emplace_back(GST_PAD(gst_object_ref(pad)));
            return FALSE;
        };
        gst_pad_forward(entry.get(), collect, &exits);
    }
}

// The property that chooses the memory of one side of a V4L2 element. Null for any other element.
GParamSpec *io_mode_of(GstElement *element, const char *name_on_a_codec)
{
    GObjectClass *klass = G_OBJECT_GET_CLASS(element);
    const GParamSpec *fd = g_object_class_find_property(klass, "device-fd");
    for (const char *name : {name_on_a_codec, "io-mode"})
        if (GParamSpec *mode = g_object_class_find_property(klass, name);
            fd && fd->value_type == G_TYPE_INT && G_IS_PARAM_SPEC_ENUM(mode))
            return mode;
    return nullptr;
}

bool is_set_to_import(GstElement *element, GParamSpec *io_mode)
{
    int mode = 0;
    g_object_get(element, io_mode->name, &mode, nullptr);
    const GEnumValue *importing = g_enum_get_value_by_nick(G_PARAM_SPEC_ENUM(io_mode)->enum_class, "dmabuf-import");
    return importing && importing->value == mode;
}

bool carry_the_same_frames(GstPad *a, GstPad *b)
{
    const Owned<GstCaps> first(gst_pad_get_current_caps(a));
    const Owned<GstCaps> second(gst_pad_get_current_caps(b));
    const auto agree_in = [&](const char *field) {
        const GValue *one = gst_structure_get_value(gst_caps_get_structure(first.get(), 0), field);
        const GValue *other = gst_structure_get_value(gst_caps_get_structure(second.get(), 0), field);
        return one && other ? gst_value_compare(one, other) == GST_VALUE_EQUAL : one == other;
    };
    return first && second && std::ranges::all_of(std::array{"format", "drm-format", "width", "height"}, agree_in);
}

bool is_hardware(GstElement *element)
{
    GstElementFactory *factory = gst_element_get_factory(element);
    // NXP's decoders and converters do not call themselves hardware.
    return factory &&
           (gst_element_factory_list_is_type(factory, GST_ELEMENT_FACTORY_TYPE_HARDWARE) ||
            g_str_has_prefix(GST_OBJECT_NAME(factory), "vpu") || g_str_has_prefix(GST_OBJECT_NAME(factory), "imx"));
}

} // namespace

std::vector<V4l2Consumer> v4l2_consumers_after(GstPad *source_pad)
{
    std::vector<V4l2Consumer> consumers;
    follow_links(source_pad, [&](GstElement *element, GstPad *sink_pad) {
        GParamSpec *io_mode = io_mode_of(element, "output-io-mode");
        if (!io_mode)
            return true;
        V4l2Consumer &consumer =
            consumers.emplace_back(V4l2Consumer{.name = take_string(gst_element_get_name(element)),
                                                .mode_property = io_mode->name,
                                                .imports = is_set_to_import(element, io_mode),
                                                .gets_our_frames = carry_the_same_frames(source_pad, sink_pad)});
        g_object_get(element, "device-fd", &consumer.device, nullptr);
        return false;
    });
    return consumers;
}

bool divides_after(GstPad *source_pad)
{
    bool divides = false;
    follow_links(source_pad, [&](GstElement *element, GstPad *) {
        GST_OBJECT_LOCK(element);
        divides = divides || element->numsrcpads > 1;
        GST_OBJECT_UNLOCK(element);
        return !GST_IS_VIDEO_ENCODER(element);
    });
    return divides;
}

bool may_be_filled_by_a_device(GstPad *sink_pad)
{
    bool found = false;
    follow_links(sink_pad, [&](GstElement *element, GstPad *) {
        // One of the plugin's own elements that makes new frames fills them on the GPU.
        const bool is_ours = g_object_class_find_property(G_OBJECT_GET_CLASS(element), "cl-device") != nullptr;
        GParamSpec *io_mode = io_mode_of(element, "capture-io-mode");
        found = found || (io_mode ? is_set_to_import(element, io_mode) : !is_ours && is_hardware(element));
        // A transform that is not passing frames through or working in place is their producer.
        auto *transform = GST_IS_BASE_TRANSFORM(element) ? GST_BASE_TRANSFORM(element) : nullptr;
        return !io_mode && (!transform || gst_base_transform_is_passthrough(transform) ||
                            gst_base_transform_is_in_place(transform));
    });
    return found;
}

std::vector<std::string> factories_before(GstPad *sink_pad)
{
    std::vector<std::string> names;
    Owned<GstPad> source(gst_pad_get_peer(sink_pad));
    for (size_t link = 0; source && link < most_links; link++) {
        const Owned<GstElement> element(gst_pad_get_parent_element(source.get()));
        if (GstElementFactory *factory = element ? gst_element_get_factory(element.get()) : nullptr)
            names.emplace_back(GST_OBJECT_NAME(factory));
        // A text overlay links its source pad to its text pad too.
        Owned<GstPad> sink(element ? gst_element_get_static_pad(element.get(), "video_sink") : nullptr);
        if (!sink || GST_IS_GHOST_PAD(source.get()))
            sink.reset(gst_pad_get_single_internal_link(source.get()));
        source.reset(sink ? gst_pad_get_peer(sink.get()) : nullptr);
    }
    return names;
}

} // namespace gstcl
