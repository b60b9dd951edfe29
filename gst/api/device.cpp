// SPDX-License-Identifier: LGPL-2.1-or-later
// The public calls on a device: opening it, its GstContext and its pools.
#include "api/errors.hpp"
#include "memory/allocation.hpp"
#include "ports/device_context.hpp"
#include "support/log.hpp"
#include "support/unwinder.hpp"

using namespace gstcl;

namespace {

void propose_pool(GstOpenCLDevice *device, GstQuery *query)
{
    Allocation allocation = {};
    allocation.device = device_in(device);
    allocation.warn = warner_for(GST_OBJECT_CAST(device), Error::Kind::Memory);
    allocation.propose_input_pool(query);
}

} // namespace

GType gst_opencl_device_get_type()
{
    return device_object_type();
}

GstOpenCLDevice *gst_opencl_device_new(const gchar *selector, GError **error)
{
    g_return_val_if_fail(gst_is_initialized(), nullptr);
    make_own_exceptions_safe();
    return with_gerror(error, [&] {
        auto [device, warning] = Device::open(selector ? selector : "");
        if (!warning.empty())
            g_message("%s", warning.c_str());
        return GST_OPENCL_DEVICE(new_device_object(std::move(device)));
    });
}

GstOpenCLDevice *gst_opencl_device_new_wrapped(cl_context context, cl_device_id id, GError **error)
{
    g_return_val_if_fail(gst_is_initialized(), nullptr);
    g_return_val_if_fail(context != nullptr && id != nullptr, nullptr);
    make_own_exceptions_safe();
    return with_gerror(error, [&] { return GST_OPENCL_DEVICE(new_device_object(Device::adopt(context, id))); });
}

cl_context gst_opencl_device_get_cl_context(GstOpenCLDevice *device)
{
    g_return_val_if_fail(is_device_object(device), nullptr);
    return device_in(device)->context()();
}

cl_device_id gst_opencl_device_get_cl_device_id(GstOpenCLDevice *device)
{
    g_return_val_if_fail(is_device_object(device), nullptr);
    return device_in(device)->handle()();
}

gboolean gst_opencl_device_propose_allocation(GstOpenCLDevice *device, GstQuery *query, GError **error)
{
    g_return_val_if_fail(is_device_object(device), FALSE);
    g_return_val_if_fail(GST_IS_QUERY(query) && GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION, FALSE);
    g_return_val_if_fail(gst_query_is_writable(query), FALSE);
    return with_gerror(error, [&] {
        propose_pool(device, query);
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
        return TRUE;
    });
}

GstContext *gst_opencl_context_new(GstOpenCLDevice *device)
{
    g_return_val_if_fail(is_device_object(device), nullptr);
    return new_device_context(GST_OBJECT_CAST(device), true);
}

GstOpenCLDevice *gst_opencl_context_get_device(GstContext *context)
{
    g_return_val_if_fail(GST_IS_CONTEXT(context), nullptr);
    return GST_OPENCL_DEVICE(device_object_in(context));
}

GstBufferPool *gst_opencl_buffer_pool_new(GstOpenCLDevice *device, GstCaps *caps, GError **error)
{
    g_return_val_if_fail(is_device_object(device), nullptr);
    g_return_val_if_fail(GST_IS_CAPS(caps) && gst_caps_is_fixed(caps), nullptr);
    return with_gerror(error, [&] {
        // What the device reads without a copy it can also write, so this is the pool that upstream would be offered.
        const Owned<GstQuery> query(gst_query_new_allocation(caps, TRUE));
        propose_pool(device, query.get());
        GstBufferPool *pool = nullptr;
        gst_query_parse_nth_allocation_pool(query.get(), 0, &pool, nullptr, nullptr, nullptr);
        if (!pool)
            throw Error(Error::Kind::Missing,
                        "The caps promise dma-bufs, and this user has no heap that gives any. Use "
                        "plain caps, or run gst-opencl-doctor.");
        return pool;
    });
}
