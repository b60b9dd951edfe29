// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/device_context.hpp"

#include "opencl/device_list.hpp"
#include "support/log.hpp"
#include "support/owned.hpp"

namespace gstcl {
namespace {

constexpr const char *device_context_type = "gst.opencl.device";

// An element announces its device without keeping it open. Bins and buses hold on to a context, and the device is to
// close once its elements are in NULL.
struct DeviceReference {
    std::weak_ptr<Device> known;
    std::shared_ptr<Device> kept;
};

struct DeviceObject {
    GstObject parent;
    DeviceReference *device;
};

GstObject *new_object(DeviceReference reference)
{
    auto *held = new DeviceReference(std::move(reference));
    auto *object = static_cast<DeviceObject *>(gst_object_ref_sink(g_object_new(device_object_type(), nullptr)));
    object->device = held;
    return &object->parent;
}

void init_device_class(gpointer klass, gpointer)
{
    static const auto *const parent = G_OBJECT_CLASS(g_type_class_peek_parent(klass));
    G_OBJECT_CLASS(klass)->finalize = [](GObject *object) {
        delete reinterpret_cast<DeviceObject *>(object)->device;
        parent->finalize(object);
    };
}

// Null if the element has no context with a device.
std::shared_ptr<Device> device_given_to(GstElement *element)
{
    const Owned<GstContext> context(gst_element_get_context(element, device_context_type));
    const Owned<GstObject> object(context ? device_object_in(context.get()) : nullptr);
    return object ? device_in(object.get()) : nullptr;
}

void ask_neighbours_for_context(GstElement *element)
{
    const auto ask_peer = [](GstElement *asker, GstPad *pad, gpointer) -> gboolean {
        const Owned<GstQuery> query(gst_query_new_context(device_context_type));
        GstContext *context = nullptr;
        if (gst_pad_peer_query(pad, query.get()))
            gst_query_parse_context(query.get(), &context);
        if (context)
            gst_element_set_context(asker, context);
        return !context;
    };
    gst_element_foreach_pad(element, ask_peer, nullptr);
}

std::shared_ptr<Device> seek_device(GstElement *element)
{
    if (!device_given_to(element))
        ask_neighbours_for_context(element);
    // A bin that has the context, or the application's synchronous bus handler, sets it before this returns.
    if (!device_given_to(element))
        gst_element_post_message(element, gst_message_new_need_context(GST_OBJECT_CAST(element), device_context_type));
    return device_given_to(element);
}

bool selects(const std::string &selector, const Device &device)
{
    const DeviceList list = list_devices();
    return list.handles[list.choose(selector).index]() == device.handle()();
}

} // namespace

GType device_object_type()
{
    static const GType type =
        g_type_register_static_simple(GST_TYPE_OBJECT, "GstOpenCLDevice", sizeof(GstObjectClass), init_device_class,
                                      sizeof(DeviceObject), nullptr, GTypeFlags{});
    return type;
}

GstObject *new_device_object(std::shared_ptr<Device> device)
{
    return new_object({device, std::move(device)});
}

std::shared_ptr<Device> device_in(gpointer object)
{
    return static_cast<DeviceObject *>(object)->device->known.lock();
}

bool is_device_object(gpointer object)
{
    // One that came straight from g_object_new() has no device.
    return G_TYPE_CHECK_INSTANCE_TYPE(object, device_object_type()) && static_cast<DeviceObject *>(object)->device &&
           device_in(object);
}

GstContext *new_device_context(GstObject *device_object, bool persistent)
{
    GstContext *context = gst_context_new(device_context_type, persistent);
    gst_structure_set(gst_context_writable_structure(context), "device", device_object_type(), device_object, nullptr);
    return context;
}

GstObject *device_object_in(const GstContext *context)
{
    const GValue *value = gst_context_has_context_type(context, device_context_type)
                              ? gst_structure_get_value(gst_context_get_structure(context), "device")
                              : nullptr;
    if (!value || !G_VALUE_HOLDS_OBJECT(value) || !is_device_object(g_value_get_object(value)))
        return nullptr;
    const DeviceReference &reference = *static_cast<DeviceObject *>(g_value_get_object(value))->device;
    if (reference.kept)
        return GST_OBJECT_CAST(g_value_dup_object(value));
    std::shared_ptr<Device> device = reference.known.lock();
    return device ? new_device_object(std::move(device)) : nullptr;
}

Device::Opened open_device_for(GstElement *element, const std::string &selector)
{
    if (auto given = seek_device(element); given && (selector.empty() || selects(selector, *given))) {
        GST_INFO_OBJECT(element, "taking the device of the context %s", device_context_type);
        return {std::move(given)};
    }
    Device::Opened opened = Device::open(selector);
    // One element's cl-device must not become the default of the others.
    if (selector.empty()) {
        Owned<GstContext> context(
            new_device_context(Owned<GstObject>(new_object({.known = opened.device})).get(), false));
        gst_element_set_context(element, context.get());
        gst_element_post_message(element, gst_message_new_have_context(GST_OBJECT_CAST(element), context.release()));
    }
    return opened;
}

bool answer_context_query(GstElement *element, GstQuery *query)
{
    const gchar *type = nullptr;
    if (GST_QUERY_TYPE(query) != GST_QUERY_CONTEXT || !gst_query_parse_context_type(query, &type) ||
        g_strcmp0(type, device_context_type) != 0)
        return false;
    const Owned<GstContext> context(gst_element_get_context(element, device_context_type));
    if (context)
        gst_query_set_context(query, context.get());
    return context != nullptr;
}

} // namespace gstcl
