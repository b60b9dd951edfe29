// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/base.hpp"

#include "caps/overlay_caps.hpp"
#include "caps/size_offers.hpp"
#include "elements/colour_balance.hpp"
#include "elements/transform.hpp"
#include "ports/bus.hpp"
#include "ports/device_context.hpp"

#include <atomic>

using namespace gstcl;

namespace {

GstBaseTransformClass *parent_class = nullptr;
std::atomic<GstPadChainFunction> parent_chain = nullptr;

Transform &transform_of(gpointer element)
{
    return *static_cast<GstClTransform *>(element)->transform;
}

void set_property(GObject *object, guint, const GValue *value, GParamSpec *spec)
{
    succeeds(object, [&] { transform_of(object).settings().set(*Property::of(spec), value); });
}

void get_property(GObject *object, guint, GValue *value, GParamSpec *spec)
{
    succeeds(object, [&] {
        if (const Property *property = Property::of(spec))
            property->get(*transform_of(object).settings().wanted(), value);
        else
            g_value_take_boxed(value, transform_of(object).stats().to_structure().release());
    });
}

void finalize(GObject *object)
{
    delete &transform_of(object);
    G_OBJECT_CLASS(parent_class)->finalize(object);
}

// Before 1.24 autovideoconvert starts every converter that is installed, and keeps even one that fails. An error there
// would end a pipeline that never asked for OpenCL. So without a device the element starts, and takes no caps.
bool is_in_autoconvert(gpointer element)
{
    const Owned<GstObject> parent(gst_object_get_parent(GST_OBJECT_CAST(element)));
    return parent && g_str_equal(G_OBJECT_TYPE_NAME(parent.get()), "GstAutoConvert");
}

bool stands_aside(gpointer element)
{
    return !transform_of(element).is_open() && GST_STATE(element) != GST_STATE_NULL && is_in_autoconvert(element);
}

void open_device(GstElement *element)
try {
    transform_of(element).open();
} catch (const std::exception &failure) {
    if (!is_in_autoconvert(element))
        throw;
    // Only a user who has raised the rank expects this element.
    if (gst_plugin_feature_get_rank(GST_PLUGIN_FEATURE(gst_element_get_factory(element))) > GST_RANK_NONE)
        post_warning(GST_OBJECT_CAST(element), Error::Kind::Device, to_gerror(failure)->message);
}

GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
    if (transition == GST_STATE_CHANGE_NULL_TO_READY && !succeeds(element, [&] { open_device(element); }))
        return GST_STATE_CHANGE_FAILURE;
    // The parent waits for the streaming thread, which may be waiting for a fence or a buffer.
    if (transition == GST_STATE_CHANGE_PAUSED_TO_READY)
        transform_of(element).set_flushing(true);
    const GstStateChangeReturn result = GST_ELEMENT_CLASS(parent_class)->change_state(element, transition);
    if (transition == GST_STATE_CHANGE_READY_TO_NULL)
        transform_of(element).close();
    return result;
}

GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
    if (stands_aside(base))
        return gst_caps_new_empty();
    GstCaps *result = guarded<GstCaps *>(base, nullptr, [&] {
        Owned<GstCaps> other = transform_of(base).negotiator().transform_caps(direction, caps);
        return filter ? gst_caps_intersect_full(filter, other.get(), GST_CAPS_INTERSECT_FIRST) : other.release();
    });
    return result ? result : gst_caps_new_empty();
}

// The element does its own negotiation. GstBaseTransform still negotiates if downstream asks for that between the check
// in submit_input_buffer() and the parent's own check. This then gives it the caps that the element has agreed on.
GstCaps *fixate_caps(GstBaseTransform *base, GstPadDirection, GstCaps *input, GstCaps *candidates)
{
    gst_caps_unref(candidates);
    if (guarded(base, GST_FLOW_ERROR, [&] { return transform_of(base).negotiate(input); }) != GST_FLOW_OK)
        return gst_caps_new_empty();
    return gst_caps_ref(transform_of(base).negotiator().current()->output_caps.get());
}

gboolean accept_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps)
{
    if (parent_class->accept_caps(base, direction, caps))
        return TRUE;
    succeeds(base, [&] { transform_of(base).negotiator().explain_refusal(caps); });
    return FALSE;
}

Owned<GstCaps> parents_sink_caps(GstBaseTransform *base, GstCaps *filter)
{
    const Owned<GstQuery> query(gst_query_new_caps(filter));
    GstCaps *answer = nullptr;
    if (parent_class->query(base, GST_PAD_SINK, query.get()))
        gst_query_parse_caps_result(query.get(), &answer);
    return Owned<GstCaps>(answer ? gst_caps_ref(answer) : gst_caps_new_empty());
}

void answer_sink_caps(GstBaseTransform *base, GstQuery *query)
{
    Negotiator &negotiator = transform_of(base).negotiator();
    GstCaps *filter = nullptr;
    gst_query_parse_caps(query, &filter);
    Owned<GstCaps> answer;
    if (transform_of(base).settings().wanted()->counts_input_pixels()) {
        const auto negotiated = negotiator.current();
        answer =
            without_size_preference(parents_sink_caps(base, nullptr).get(),
                                    negotiated ? std::optional(size_in_caps(negotiated->input)) : std::nullopt, filter);
    } else {
        answer = parents_sink_caps(base, filter);
    }
    if (filter && gst_caps_is_empty(answer.get()))
        negotiator.explain_empty_answer(filter);
    answer = without_unsafe_overlays(answer.get(), base->sinkpad);
    gst_query_set_caps_result(query,
                              without_costly_tiles(answer.get(), base->sinkpad, filter, transform_of(base).session(),
                                                   transform_of(base).settings().wanted()->memory().import_mode)
                                  .get());
}

bool add_latency(GstQuery *query, GstClockTime latency)
{
    gboolean is_live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &is_live, &least, &most);
    gst_query_set_latency(query, is_live, least + latency, GST_CLOCK_TIME_IS_VALID(most) ? most + latency : most);
    return true;
}

gboolean query(GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
    if (answer_context_query(GST_ELEMENT_CAST(base), query))
        return TRUE;
    if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
        return parent_class->query(base, direction, query) && add_latency(query, transform_of(base).latency());
    if (direction == GST_PAD_SRC)
        return parent_class->query(base, direction, query);
    switch (GST_QUERY_TYPE(query)) {
    case GST_QUERY_ALLOCATION:
        return guarded(base, false, [&] { return transform_of(base).answer_allocation(query); });
    case GST_QUERY_CAPS:
        return succeeds(base, [&] { answer_sink_caps(base, query); });
    case GST_QUERY_DRAIN:
        transform_of(base).release_producer();
        [[fallthrough]];
    default:
        return parent_class->query(base, direction, query);
    }
}

// An inactive pad refuses buffers and events, but upstream's thread may still send it an allocation query.
gboolean between_queries(GstBaseTransform *base, void (Transform::*change)())
{
    GST_PAD_STREAM_LOCK(base->sinkpad);
    const gboolean result = succeeds(base, [&] { (transform_of(base).*change)(); });
    GST_PAD_STREAM_UNLOCK(base->sinkpad);
    return result;
}

gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    Owned<GstEvent> owned(event);
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) {
        GstCaps *caps = nullptr;
        gst_event_parse_caps(event, &caps);
        return guarded(base, GST_FLOW_ERROR, [&] { return transform_of(base).negotiate(caps); }) == GST_FLOW_OK ||
               transform_of(base).is_flushing();
    }
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_START)
        transform_of(base).set_flushing(true);
    else if (gst_event_type_get_flags(GST_EVENT_TYPE(event)) & GST_EVENT_TYPE_SERIALIZED)
        succeeds(base, [&] { transform_of(base).take_event(owned); });
    // An event that a flush or a shutdown cuts off has not failed, but upstream would post an error if told so.
    return parent_class->sink_event(base, owned.release()) || transform_of(base).is_flushing();
}

gboolean src_event(GstBaseTransform *base, GstEvent *event)
{
    return parent_class->src_event(base, transform_of(base).map_navigation(event));
}

// The parent drops the buffer if it is late, and otherwise queues it for generate_output().
GstFlowReturn submit_input_buffer(GstBaseTransform *base, gboolean is_discont, GstBuffer *input)
{
    transform_of(base).sync_values(input);
    GstFlowReturn flow = guarded(base, GST_FLOW_NOT_NEGOTIATED, [&] { return transform_of(base).negotiate(nullptr); });
    if (flow == GST_FLOW_OK)
        flow = parent_class->submit_input_buffer(base, is_discont, input);
    else
        gst_buffer_unref(input);
    // The next fields have been dropped as late, so the held frames are drawn without them.
    if (flow == GST_BASE_TRANSFORM_FLOW_DROPPED)
        transform_of(base).drain();
    return flow;
}

GstFlowReturn generate_output(GstBaseTransform *base, GstBuffer **output)
{
    Owned<GstBuffer> input(std::exchange(base->queued_buf, nullptr));
    return guarded(base, GST_FLOW_ERROR, [&] { return transform_of(base).generate(std::move(input), output); });
}

// The parent stops asking for output as soon as downstream refuses a frame. Keeping the rest would hold one more of
// upstream's buffers than it was told to expect, which could stall a small pool.
GstFlowReturn chain(GstPad *pad, GstObject *element, GstBuffer *input)
{
    const GstFlowReturn flow = parent_chain.load()(pad, element, input);
    if (flow != GST_FLOW_OK)
        transform_of(element).skip_ready_frames();
    return flow;
}

void class_init(gpointer klass, gpointer)
{
    parent_class = GST_BASE_TRANSFORM_CLASS(g_type_class_peek_parent(klass));
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->finalize = finalize;
    const Settings defaults;
    const PropertyInstaller add(object_class, defaults);
    install_common_properties(add);
    GST_ELEMENT_CLASS(klass)->change_state = change_state;

    GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(klass);
    base_class->transform_caps = transform_caps;
    base_class->fixate_caps = fixate_caps;
    base_class->accept_caps = accept_caps;
    base_class->query = query;
    base_class->sink_event = sink_event;
    base_class->src_event = src_event;
    base_class->submit_input_buffer = submit_input_buffer;
    base_class->generate_output = generate_output;
    base_class->start = [](GstBaseTransform *base) {
        return stands_aside(base) ? TRUE : between_queries(base, &Transform::start);
    };
    base_class->stop = [](GstBaseTransform *base) { return between_queries(base, &Transform::stop); };
}

// Unlike G_DEFINE_TYPE's, this initialiser is given the subclass, whose settings the element needs.
void instance_init(GTypeInstance *instance, gpointer klass) noexcept
{
    auto *self = reinterpret_cast<GstClTransform *>(instance);
    const auto &own_class = *static_cast<GstClTransformClass *>(klass);
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): a GObject cannot fail to be made; GLib aborts here too.
    self->transform = new Transform(&self->parent, G_OBJECT_CLASS(klass), *own_class.defaults, own_class.copy_settings);
    parent_chain = GST_PAD_CHAINFUNC(self->parent.sinkpad);
    gst_pad_set_chain_function(self->parent.sinkpad, chain);
    // This keeps GstBaseTransform from looking for a pool, which is OutputPort's job.
    gst_base_transform_set_in_place(&self->parent, TRUE);
    gst_base_transform_set_qos_enabled(&self->parent, TRUE);
}

} // namespace

GType gst_cl_transform_get_type()
{
    static const GType type = [] {
        const GType registered =
            g_type_register_static_simple(GST_TYPE_BASE_TRANSFORM, "GstClTransform", sizeof(GstClTransformClass),
                                          class_init, sizeof(GstClTransform), instance_init, G_TYPE_FLAG_ABSTRACT);
        gst_type_mark_as_plugin_api(registered, GstPluginAPIFlags{});
        return registered;
    }();
    return type;
}

PropertyInstaller gstcl::set_up_element(GstClTransformClass *klass, const Settings *defaults, LiveSettings::Copy copy,
                                        const ElementDescription &description)
{
    klass->defaults = defaults;
    klass->copy_settings = copy;
    // GObject does not let a subclass inherit these two functions.
    G_OBJECT_CLASS(klass)->set_property = set_property;
    G_OBJECT_CLASS(klass)->get_property = get_property;
    GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
    gst_element_class_set_static_metadata(element_class, description.long_name, description.classification,
                                          description.summary, "The gst-opencl authors");
    for (const auto &[name, direction, caps] : {std::tuple("sink", GST_PAD_SINK, description.sink_caps.get()),
                                                std::tuple("src", GST_PAD_SRC, description.source_caps.get())})
        gst_element_class_add_pad_template(element_class, gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
    return {G_OBJECT_CLASS(klass), *defaults};
}

void gstcl::add_picture_interfaces(GType type)
{
    const GInterfaceInfo direction = {};
    const GInterfaceInfo balance = {.interface_init = init_colour_balance};
    g_type_add_interface_static(type, GST_TYPE_VIDEO_DIRECTION, &direction);
    g_type_add_interface_static(type, GST_TYPE_COLOR_BALANCE, &balance);
}
