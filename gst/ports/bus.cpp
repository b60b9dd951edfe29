// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/bus.hpp"

#include "opencl/api.hpp"
#include "support/log.hpp"
#include "support/owned.hpp"

#include <memory>

namespace gstcl {
namespace {

std::pair<GQuark, int> code_of(Error::Kind kind)
{
    switch (kind) {
    case Error::Kind::Settings:
        return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS};
    case Error::Kind::Caps:
        return {GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION};
    case Error::Kind::Buffer:
        return {GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT};
    case Error::Kind::Memory:
        return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT};
    case Error::Kind::Missing:
        return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND};
    case Error::Kind::Denied:
        return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_AUTHORIZED};
    case Error::Kind::Busy:
        return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY};
    default:
        return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED};
    }
}

Owned<GError> new_gerror(Error::Kind kind, const char *text)
{
    const auto [domain, code] = code_of(kind);
    const Owned<gchar> valid(g_utf8_make_valid(text, -1));
    return Owned<GError>(g_error_new_literal(domain, code, valid.get()));
}

// The whole text goes where applications show it to their users, not into the debug string.
void post(GstObject *source, GstMessageType type, const GError &error)
{
    GST_CAT_LEVEL_LOG(GST_CAT_DEFAULT, type == GST_MESSAGE_ERROR ? GST_LEVEL_ERROR : GST_LEVEL_WARNING, source, "%s",
                      error.message);
    if (GST_IS_ELEMENT(source))
        gst_element_message_full(GST_ELEMENT_CAST(source), type, error.domain, error.code, g_strdup(error.message),
                                 nullptr, __FILE__, GST_FUNCTION, __LINE__);
}

} // namespace

Owned<GError> to_gerror(const std::exception &failure) noexcept
try {
    if (const auto *error = dynamic_cast<const Error *>(&failure))
        return new_gerror(error->kind(), error->what());
    if (dynamic_cast<const cl::Error *>(&failure))
        return new_gerror(Error::Kind::Device,
                          concat(describe(failure), ". Check the OpenCL driver with gst-opencl-doctor.").c_str());
    if (dynamic_cast<const std::bad_alloc *>(&failure))
        throw std::bad_alloc();
    return new_gerror(Error::Kind::Device, failure.what());
} catch (const std::bad_alloc &) {
    return new_gerror(Error::Kind::Memory, "Out of memory. Use a smaller size, or allow the process more.");
}

void post_error(GstObject *source, const std::exception &failure) noexcept
{
    post(source, GST_MESSAGE_ERROR, *to_gerror(failure));
}

void post_warning(GstObject *source, Error::Kind kind, const std::string &text)
{
    if (const Owned<GstElement> element(GST_IS_PAD(source) ? gst_pad_get_parent_element(GST_PAD_CAST(source))
                                                           : nullptr);
        element)
        return post_warning(GST_OBJECT_CAST(element.get()), kind, on_pad(GST_PAD_CAST(source), text));
    post(source, GST_MESSAGE_WARNING, *new_gerror(kind, text.c_str()));
}

std::string on_pad(GstPad *pad, const std::string &text)
{
    return concat("On the pad ", GST_PAD_NAME(pad), ": ", text);
}

Warn warner_for(GstObject *source, Error::Kind kind)
{
    const std::shared_ptr<GWeakRef> weak(new GWeakRef(), [](GWeakRef *reference) {
        g_weak_ref_clear(reference);
        delete reference;
    });
    g_weak_ref_init(weak.get(), source);
    return [weak, kind](const std::string &text) {
        if (const std::unique_ptr<void, void (*)(gpointer)> alive{g_weak_ref_get(weak.get()), gst_object_unref})
            post_warning(GST_OBJECT_CAST(alive.get()), kind, text);
    };
}

} // namespace gstcl
