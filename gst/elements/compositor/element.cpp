// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-clcompositor
 * @short_description: Puts several video streams into one frame with OpenCL
 *
 * Stands in for compositor. Each input is converted, scaled and blended on the device, straight into the output's
 * buffer.
 *
 * |[
 * gst-launch-1.0 clcompositor name=wall sink_1::xpos=640 ! kmssink \
 *     v4l2src device=/dev/video0 ! wall.sink_0  v4l2src device=/dev/video2 ! wall.sink_1
 * ]|
 */
#include "caps/overlay_caps.hpp"
#include "elements/compositor/caps.hpp"
#include "elements/compositor/compositor.hpp"
#include "metas/navigation.hpp"
#include "ports/bus.hpp"

using namespace gstcl;

// The base class chooses the output's format as it does for compositor only if the pads are of its converting kind.
struct GstClCompositorPad {
    GstVideoAggregatorConvertPad parent;
    CompositorInput *input;
};

struct GstClCompositor {
    GstVideoAggregator parent;
    Compositor *compositor;
};

typedef GstVideoAggregatorConvertPadClass GstClCompositorPadClass;
typedef GstVideoAggregatorClass GstClCompositorClass;

static void init_child_proxy(gpointer interface, gpointer);

G_DEFINE_TYPE(GstClCompositorPad, gst_cl_compositor_pad, GST_TYPE_VIDEO_AGGREGATOR_CONVERT_PAD)
G_DEFINE_TYPE_WITH_CODE(GstClCompositor, gst_cl_compositor, GST_TYPE_VIDEO_AGGREGATOR,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, init_child_proxy))
GST_ELEMENT_REGISTER_DEFINE(clcompositor, "clcompositor", GST_RANK_NONE, gst_cl_compositor_get_type())

CompositorInput &CompositorInput::of(gpointer pad)
{
    return *static_cast<GstClCompositorPad *>(pad)->input;
}

static GstPadProbeReturn count_arrival(GstPad *pad, GstPadProbeInfo *info, gpointer)
{
    if (!is_empty_gap(GST_PAD_PROBE_INFO_BUFFER(info)))
        CompositorInput::of(pad).stats().count_arrival();
    return GST_PAD_PROBE_OK;
}

static void gst_cl_compositor_pad_init(GstClCompositorPad *pad)
{
    pad->input = new CompositorInput(&pad->parent.parent, G_OBJECT_GET_CLASS(pad), PadSettings());
    gst_pad_add_probe(GST_PAD_CAST(pad), GST_PAD_PROBE_TYPE_BUFFER, count_arrival, nullptr, nullptr);
}

static void gst_cl_compositor_pad_class_init(GstClCompositorPadClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->set_property = [](GObject *pad, guint, const GValue *value, GParamSpec *spec) {
        succeeds(pad, [&] {
            CompositorInput &input = CompositorInput::of(pad);
            input.settings().set(*Property::of(spec), value);
            gst_video_aggregator_pad_set_needs_alpha(GST_VIDEO_AGGREGATOR_PAD(pad),
                                                     input.wanted()->blend == Blend::Add);
        });
    };
    object_class->get_property = [](GObject *pad, guint, GValue *value, GParamSpec *spec) {
        if (const Property *property = Property::of(spec))
            property->get(*CompositorInput::of(pad).wanted(), value);
        else
            g_value_take_boxed(value, CompositorInput::of(pad).stats().to_structure().release());
    };
    object_class->finalize = [](GObject *pad) {
        delete &CompositorInput::of(pad);
        G_OBJECT_CLASS(gst_cl_compositor_pad_parent_class)->finalize(pad);
    };
    const PadSettings defaults;
    const PropertyInstaller add(object_class, defaults);
    install_pad_properties(add);
    add.install(g_param_spec_boxed("stats", "Statistics", "input-path, frames, dropped-frames and last-frame-age (ns)",
                                   GST_TYPE_STRUCTURE,
                                   static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));
    // These would map each frame and convert it on the CPU.
    klass->parent_class.prepare_frame = nullptr;
    klass->parent_class.clean_frame = nullptr;
}

namespace {

Compositor &compositor_of(gpointer element)
{
    return *static_cast<GstClCompositor *>(element)->compositor;
}

GstAggregatorClass *aggregator_class()
{
    return GST_AGGREGATOR_CLASS(gst_cl_compositor_parent_class);
}

void set_compositor_property(GObject *element, guint, const GValue *value, GParamSpec *spec)
{
    succeeds(element, [&] {
        compositor_of(element).settings().set(*Property::of(spec), value);
        gst_aggregator_set_ignore_inactive_pads(GST_AGGREGATOR(element),
                                                compositor_of(element).wanted()->ignore_inactive_pads);
    });
}

void get_compositor_property(GObject *element, guint, GValue *value, GParamSpec *spec)
{
    succeeds(element, [&] {
        if (const Property *property = Property::of(spec))
            property->get(*compositor_of(element).wanted(), value);
        else
            g_value_take_boxed(value, compositor_of(element).stats().to_structure().release());
    });
}

GstStateChangeReturn change_compositor_state(GstElement *element, GstStateChange transition)
{
    const auto open = [element] {
        compositor_of(element).open();
        for (const Owned<GstPad> &pad : sink_pads_of(element))
            CompositorInput::of(pad.get()).stats().reset();
    };
    if (transition == GST_STATE_CHANGE_NULL_TO_READY && !succeeds(element, open))
        return GST_STATE_CHANGE_FAILURE;
    // The parent waits for the streaming thread, which may be waiting for a fence or a buffer.
    if (transition == GST_STATE_CHANGE_PAUSED_TO_READY)
        compositor_of(element).set_flushing(true);
    const GstStateChangeReturn result = GST_ELEMENT_CLASS(aggregator_class())->change_state(element, transition);
    if (transition == GST_STATE_CHANGE_READY_TO_NULL)
        compositor_of(element).close();
    return result;
}

// The aggregator sends a flush downstream and then waits for its thread, but tells its subclass only of the end.
GstPadProbeReturn follow_flushes(GstPad *, GstPadProbeInfo *info, gpointer element)
{
    const GstEventType type = GST_EVENT_TYPE(GST_PAD_PROBE_INFO_EVENT(info));
    if (type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP)
        compositor_of(element).set_flushing(type == GST_EVENT_FLUSH_START);
    return GST_PAD_PROBE_OK;
}

GstPad *request_input(GstElement *element, GstPadTemplate *pad_template, const gchar *name, const GstCaps *caps)
{
    GstPad *pad = GST_ELEMENT_CLASS(aggregator_class())->request_new_pad(element, pad_template, name, caps);
    if (pad)
        gst_child_proxy_child_added(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_OBJECT_NAME(pad));
    return pad;
}

void release_input(GstElement *element, GstPad *pad)
{
    const Owned<GstPad> kept(GST_PAD(gst_object_ref(pad)));
    gst_child_proxy_child_removed(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_OBJECT_NAME(pad));
    GST_ELEMENT_CLASS(aggregator_class())->release_pad(element, pad);
    CompositorInput::of(pad).release();
}

// This runs on upstream's thread, so a refusal stops upstream before it sends a frame.
GstFlowReturn admit_input_event(GstAggregator *element, GstAggregatorPad *pad, GstEvent *event)
{
    Owned<GstEvent> owned(event);
    if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT &&
        !guarded(element, false, [&] { return CompositorInput::of(pad).admits_segment(event); }))
        return GST_FLOW_ERROR;
    return aggregator_class()->sink_event_pre_queue(element, pad, owned.release());
}

gboolean take_input_event(GstAggregator *element, GstAggregatorPad *pad, GstEvent *event)
{
    Owned<GstEvent> owned(event);
    CompositorInput &input = CompositorInput::of(pad);
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
        GstCaps *caps = nullptr;
        gst_event_parse_caps(event, &caps);
        GST_OBJECT_LOCK(element);
        const GstVideoInterlaceMode mode = GST_VIDEO_AGGREGATOR(element)->info.interlace_mode;
        GST_OBJECT_UNLOCK(element);
        if (!succeeds(element, [&] { owned.reset(gst_event_new_caps(input.take_caps(caps, mode).get())); }))
            return FALSE;
    } else if ((gst_event_type_get_flags(GST_EVENT_TYPE(event)) & GST_EVENT_TYPE_SERIALIZED) != 0 &&
               GST_EVENT_TYPE(event) != GST_EVENT_FLUSH_STOP) {
        // The other events come on upstream's thread, perhaps while a frame is being made.
        succeeds(element, [&] { input.take_event(owned); });
    }
    return aggregator_class()->sink_event(element, pad, owned.release());
}

bool answer_input_query(GstAggregator *element, GstAggregatorPad *aggregator_pad, GstQuery *query)
{
    Compositor &compositor = compositor_of(element);
    GstPad *pad = GST_PAD_CAST(aggregator_pad);
    GstCaps *caps = nullptr;
    switch (GST_QUERY_TYPE(query)) {
    case GST_QUERY_CAPS: {
        gst_query_parse_caps(query, &caps);
        const Owned<GstCaps> answer =
            without_unsafe_overlays(compositor_sink_caps(pad, element->srcpad, caps).get(), pad);
        gst_query_set_caps_result(query, without_costly_tiles(answer.get(), pad, caps, compositor.session(),
                                                              compositor.settings().wanted()->memory().import_mode)
                                             .get());
        return true;
    }
    case GST_QUERY_ACCEPT_CAPS:
        gst_query_parse_accept_caps(query, &caps);
        gst_query_set_accept_caps_result(query, compositor.accepts(pad, caps));
        return true;
    case GST_QUERY_ALLOCATION:
        CompositorInput::of(pad).answer_allocation(compositor.session(), *compositor.wanted(), query);
        return true;
    case GST_QUERY_DRAIN:
        CompositorInput::of(pad).release_producer();
        [[fallthrough]];
    default:
        return aggregator_class()->sink_query(element, aggregator_pad, query);
    }
}

gboolean take_output_event(GstAggregator *element, GstEvent *event)
{
    const std::optional<Point> pointer = pointer_of(event);
    if (!pointer)
        return aggregator_class()->src_event(element, event);
    const Owned<GstEvent> owned(event);
    return succeeds(element, [&] {
        for (const Owned<GstPad> &pad : sink_pads_of(GST_ELEMENT_CAST(element)))
            CompositorInput::of(pad.get()).send_pointer(event, *pointer);
    });
}

void install_compositor_properties(const PropertyInstaller &add)
{
    using Self = CompositorSettings;
    install_common_properties(add);
    add(&Self::background, {"background", "Background", "What shows where no input does"},
        enum_type<Background>("GstClCompositorBackground",
                              {{Background::Checker, "checker", "Gray squares"},
                               {Background::Black, "black", "Black"},
                               {Background::White, "white", "White"},
                               {Background::Transparent, "transparent", "Black with no alpha"}}));
    add(&Self::zero_size_is_unscaled, {"zero-size-is-unscaled", "Zero size is unscaled",
                                       "A pad's width or height of 0 means its own. Otherwise it hides the picture"});
    add(&Self::ignore_inactive_pads, {"ignore-inactive-pads", "Ignore inactive pads",
                                      "In a live pipeline, do not wait for pads that have never had a frame"});
    add(&Self::max_threads,
        {"max-threads", "Threads",
         "Has no effect, since the device does the work; it is here for pipelines written for compositor",
         set_when_stopped},
        0, G_MAXINT);
}

} // namespace

static void init_child_proxy(gpointer interface, gpointer)
{
    auto *proxy = static_cast<GstChildProxyInterface *>(interface);
    proxy->get_children_count = [](GstChildProxy *element) -> guint {
        GST_OBJECT_LOCK(element);
        const guint count = GST_ELEMENT_CAST(element)->numsinkpads;
        GST_OBJECT_UNLOCK(element);
        return count;
    };
    // A launch line looks through all pads for each of its properties whenever one is added, so this has to be cheap.
    proxy->get_child_by_index = [](GstChildProxy *element, guint index) {
        GST_OBJECT_LOCK(element);
        gpointer pad = g_list_nth_data(GST_ELEMENT_CAST(element)->sinkpads, index);
        GObject *child = pad ? G_OBJECT(gst_object_ref(pad)) : nullptr;
        GST_OBJECT_UNLOCK(element);
        return child;
    };
}

static void gst_cl_compositor_init(GstClCompositor *element)
{
    element->compositor = new Compositor(&element->parent, G_OBJECT_GET_CLASS(element), CompositorSettings());
    gst_pad_add_probe(
        GST_AGGREGATOR_SRC_PAD(element),
        static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH),
        follow_flushes, element, nullptr);
}

static void gst_cl_compositor_class_init(GstClCompositorClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->set_property = set_compositor_property;
    object_class->get_property = get_compositor_property;
    object_class->finalize = [](GObject *element) {
        delete &compositor_of(element);
        G_OBJECT_CLASS(aggregator_class())->finalize(element);
    };
    install_compositor_properties(PropertyInstaller(object_class, CompositorSettings()));

    GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
    element_class->change_state = change_compositor_state;
    element_class->request_new_pad = request_input;
    element_class->release_pad = release_input;
    gst_element_class_set_static_metadata(element_class, "OpenCL compositor", "Filter/Editor/Video/Compositor/Hardware",
                                          "Converts, scales and blends several video streams into one with OpenCL",
                                          "The gst-opencl authors");
    gst_element_class_add_pad_template(
        element_class, gst_pad_template_new_with_gtype("src", GST_PAD_SRC, GST_PAD_ALWAYS,
                                                       compositor_source_template().get(), GST_TYPE_AGGREGATOR_PAD));
    gst_element_class_add_pad_template(element_class,
                                       gst_pad_template_new_with_gtype("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST,
                                                                       template_caps(Formats::ReadableAndBayer).get(),
                                                                       gst_cl_compositor_pad_get_type()));
    gst_type_mark_as_plugin_api(gst_cl_compositor_pad_get_type(), GstPluginAPIFlags{});

    GstAggregatorClass *base_class = GST_AGGREGATOR_CLASS(klass);
    base_class->sink_event_pre_queue = admit_input_event;
    base_class->sink_event = take_input_event;
    base_class->src_event = take_output_event;
    base_class->sink_query = [](GstAggregator *element, GstAggregatorPad *pad, GstQuery *query) -> gboolean {
        return guarded(element, false, [&] { return answer_input_query(element, pad, query); });
    };
    // The parent's own negotiation would also look for a pool, which is OutputPort's job.
    base_class->negotiate = [](GstAggregator *element) -> gboolean {
        return guarded(element, false, [&] { return compositor_of(element).negotiate(); });
    };
    base_class->start = [](GstAggregator *element) -> gboolean {
        return succeeds(element, [&] { compositor_of(element).start(); }) && aggregator_class()->start(element);
    };
    base_class->stop = [](GstAggregator *element) -> gboolean {
        return aggregator_class()->stop(element) && succeeds(element, [&] { compositor_of(element).stop(); });
    };
    klass->create_output_buffer = [](GstVideoAggregator *element, GstBuffer **output) {
        return guarded(element, GST_FLOW_ERROR, [&] { return compositor_of(element).acquire(output); });
    };
    klass->aggregate_frames = [](GstVideoAggregator *element, GstBuffer *output) {
        return guarded(element, GST_FLOW_ERROR, [&] { return compositor_of(element).compose(output); });
    };
}
