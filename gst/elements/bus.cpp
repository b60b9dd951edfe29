// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/bus.hpp"

#include "support/error.hpp"
#include "support/log.hpp"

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
    default:
        return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED};
    }
}

// The whole text goes where applications show it to their users, not into the debug string.
void post(GstElement *element, GstMessageType type, Error::Kind kind, const char *text)
{
    const auto [domain, code] = code_of(kind);
    GST_WARNING_OBJECT(element, "%s", text);
    gst_element_message_full(element, type, domain, code, g_utf8_make_valid(text, -1), nullptr, __FILE__, GST_FUNCTION,
                             __LINE__);
}

} // namespace

void post_error(GstElement *element, const std::exception &failure) noexcept
try {
    if (const auto *error = dynamic_cast<const Error *>(&failure))
        post(element, GST_MESSAGE_ERROR, error->kind(), error->what());
    else if (dynamic_cast<const cl::Error *>(&failure))
        post(element, GST_MESSAGE_ERROR, Error::Kind::Device,
             concat(describe(failure), ". Check the OpenCL driver with gst-opencl-doctor.").c_str());
    else if (dynamic_cast<const std::bad_alloc *>(&failure))
        throw std::bad_alloc();
    else
        post(element, GST_MESSAGE_ERROR, Error::Kind::Device, failure.what());
} catch (const std::bad_alloc &) {
    post(element, GST_MESSAGE_ERROR, Error::Kind::Memory,
         "Out of memory. Use a smaller size, or allow the process more.");
}

void post_warning(GstElement *element, const std::string &text)
{
    post(element, GST_MESSAGE_WARNING, Error::Kind::Settings, text.c_str());
}

Warn warner_for(GstElement *element)
{
    const std::shared_ptr<GWeakRef> weak(new GWeakRef(), [](GWeakRef *reference) {
        g_weak_ref_clear(reference);
        delete reference;
    });
    g_weak_ref_init(weak.get(), element);
    return [weak](const std::string &text) {
        if (const Owned<GstElement> alive{GST_ELEMENT_CAST(g_weak_ref_get(weak.get()))})
            post_warning(alive.get(), text);
    };
}

} // namespace gstcl
