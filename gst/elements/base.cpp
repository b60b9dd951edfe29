// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/base.hpp"

#include "elements/bus.hpp"
#include "elements/transform.hpp"

using namespace gstcl;

namespace {

GstBaseTransformClass *parent_class = nullptr;

Transform &logic(gpointer element)
{
    return *static_cast<GstClTransform *>(element)->transform;
}

// For the functions of Transform that return nothing.
template <typename Body>
gboolean succeeds(gpointer element, Body body)
{
    return guarded(element, false, [&] {
        body(logic(element));
        return true;
    });
}

void set_property(GObject *object, guint, const GValue *value, GParamSpec *spec)
{
    succeeds(object, [&](Transform &transform) { transform.set_property(spec->name, value); });
}

void get_property(GObject *object, guint, GValue *value, GParamSpec *spec)
{
    succeeds(object, [&](Transform &transform) { transform.get_property(spec->name, value); });
}

void finalize(GObject *object)
{
    delete &logic(object);
    G_OBJECT_CLASS(parent_class)->finalize(object);
}

GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
    if (transition == GST_STATE_CHANGE_NULL_TO_READY &&
        !succeeds(element, [](Transform &transform) { transform.open(); }))
        return GST_STATE_CHANGE_FAILURE;
    // The parent waits for the streaming thread, which may be waiting for a fence or a buffer.
    if (transition == GST_STATE_CHANGE_PAUSED_TO_READY)
        logic(element).set_flushing(true);
    const GstStateChangeReturn result = GST_ELEMENT_CLASS(parent_class)->change_state(element, transition);
    if (transition == GST_STATE_CHANGE_READY_TO_NULL)
        logic(element).close();
    return result;
}

GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
    GstCaps *result = guarded<GstCaps *>(base, nullptr, [&] {
        Owned<GstCaps> other = logic(base).transform_caps(direction, caps);
        return filter ? gst_caps_intersect_full(filter, other.get(), GST_CAPS_INTERSECT_FIRST) : other.release();
    });
    return result ? result : gst_caps_new_empty();
}

GstCaps *fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *other_caps)
{
    if (direction == GST_PAD_SRC)
        return parent_class->fixate_caps(base, direction, caps, other_caps);
    const Owned<GstCaps> candidates(other_caps);
    GstCaps *result =
        guarded<GstCaps *>(base, nullptr, [&] { return logic(base).fixate_output(caps, candidates.get()).release(); });
    return result ? result : gst_caps_new_empty();
}

gboolean accept_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps)
{
    if (parent_class->accept_caps(base, direction, caps))
        return TRUE;
    succeeds(base, [&](Transform &transform) { transform.explain_refusal(caps); });
    return FALSE;
}

gboolean propose_allocation(GstBaseTransform *base, GstQuery *answer, GstQuery *query)
{
    if (gst_base_transform_is_passthrough(base))
        return gst_pad_peer_query(base->srcpad, query);
    return succeeds(base, [&](Transform &transform) { transform.propose_allocation(answer, query); });
}

gboolean query(GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
    if (direction == GST_PAD_SINK &&
        (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION || GST_QUERY_TYPE(query) == GST_QUERY_DRAIN))
        logic(base).release_producer();
    return parent_class->query(base, direction, query);
}

gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    succeeds(base, [&](Transform &transform) {
        switch (GST_EVENT_TYPE(event)) {
        case GST_EVENT_FLUSH_START:
            return transform.set_flushing(true);
        case GST_EVENT_FLUSH_STOP:
            transform.set_flushing(false);
            return transform.release_producer();
        case GST_EVENT_STREAM_START:
            transform.forget_orientation();
            return transform.release_producer();
        case GST_EVENT_EOS:
            return transform.release_producer();
        case GST_EVENT_TAG:
            event = transform.take_orientation(event);
            return;
        default:
            return;
        }
    });
    // An event that a flush or a shutdown cuts off has not failed, but upstream would post an error if told so.
    return parent_class->sink_event(base, event) || logic(base).is_flushing();
}

gboolean src_event(GstBaseTransform *base, GstEvent *event)
{
    return parent_class->src_event(
        base, GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION ? logic(base).map_navigation(event) : event);
}

GstFlowReturn submit_input_buffer(GstBaseTransform *base, gboolean is_discont, GstBuffer *input)
{
    const GstFlowReturn flow = guarded(base, GST_FLOW_ERROR, [&] { return logic(base).prepare_for(input); });
    if (flow == GST_FLOW_OK)
        return parent_class->submit_input_buffer(base, is_discont, input);
    gst_buffer_unref(input);
    return flow;
}

GstFlowReturn prepare_output_buffer(GstBaseTransform *base, GstBuffer *input, GstBuffer **output)
{
    if (gst_base_transform_is_passthrough(base))
        return parent_class->prepare_output_buffer(base, input, output);
    const GstFlowReturn flow = guarded(base, GST_FLOW_ERROR, [&] { return logic(base).acquire_output(output); });
    // The metas follow in transform(), once the plan says where they go.
    if (flow == GST_FLOW_OK) {
        gst_buffer_copy_into(
            *output, input, static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0, -1);
        GST_BUFFER_FLAG_UNSET(*output, GST_BUFFER_FLAG_GAP);
    }
    return flow;
}

void class_init(gpointer klass, gpointer)
{
    parent_class = GST_BASE_TRANSFORM_CLASS(g_type_class_peek_parent(klass));
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->finalize = finalize;
    install_common_properties(object_class);
    GST_ELEMENT_CLASS(klass)->change_state = change_state;

    GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(klass);
    base_class->transform_caps = transform_caps;
    base_class->fixate_caps = fixate_caps;
    base_class->accept_caps = accept_caps;
    base_class->propose_allocation = propose_allocation;
    base_class->query = query;
    base_class->sink_event = sink_event;
    base_class->src_event = src_event;
    base_class->submit_input_buffer = submit_input_buffer;
    base_class->prepare_output_buffer = prepare_output_buffer;
    base_class->start = [](GstBaseTransform *base) {
        return succeeds(base, [](Transform &transform) { transform.start(); });
    };
    base_class->stop = [](GstBaseTransform *base) {
        return succeeds(base, [](Transform &transform) { transform.stop(); });
    };
    base_class->set_caps = [](GstBaseTransform *base, GstCaps *input, GstCaps *output) {
        return succeeds(base, [&](Transform &transform) { transform.set_caps(input, output); });
    };
    base_class->decide_allocation = [](GstBaseTransform *base, GstQuery *answer) {
        return succeeds(base, [&](Transform &transform) { transform.decide_allocation(answer); });
    };
    base_class->transform = [](GstBaseTransform *base, GstBuffer *input, GstBuffer *output) {
        return guarded(base, GST_FLOW_ERROR, [&] { return logic(base).transform(input, output); });
    };
}

// Unlike G_DEFINE_TYPE's, this initialiser is given the subclass, which has the job and the properties.
void instance_init(GTypeInstance *instance, gpointer klass) noexcept
{
    auto *self = reinterpret_cast<GstClTransform *>(instance);
    const Job &job = *static_cast<GstClTransformClass *>(klass)->job;
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): a GObject cannot fail to be made; GLib aborts here too.
    self->transform = new Transform(&self->parent, G_OBJECT_CLASS(klass), job);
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

void gstcl::set_up_element(GstClTransformClass *klass, const Job &job, const ElementDescription &description)
{
    klass->job = &job;
    // GObject does not let a subclass inherit these.
    G_OBJECT_CLASS(klass)->set_property = set_property;
    G_OBJECT_CLASS(klass)->get_property = get_property;
    GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
    gst_element_class_set_static_metadata(element_class, description.long_name, description.classification,
                                          description.summary, "The gst-opencl authors");
    for (const auto &[name, direction, caps] : {std::tuple("sink", GST_PAD_SINK, description.sink_caps.get()),
                                                std::tuple("src", GST_PAD_SRC, description.source_caps.get())})
        gst_element_class_add_pad_template(element_class, gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
}
