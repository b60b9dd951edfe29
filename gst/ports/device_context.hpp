// SPDX-License-Identifier: LGPL-2.1-or-later
// How a device travels between the application and the elements: as a GstOpenCLDevice in a GstContext.
#pragma once

#include "opencl/device.hpp"

#include <gst/gst.h>

namespace gstcl {

// GstOpenCLDevice, which is only a reference to a Device. The caller owns a new one.
GType device_object_type();
GstObject *new_device_object(std::shared_ptr<Device> device);
bool is_device_object(gpointer object);
std::shared_ptr<Device> device_in(gpointer object);

// A context that is not persistent leaves its elements when they go to NULL. The caller owns the result.
GstContext *new_device_context(GstObject *device_object, bool persistent);
// Null unless it is such a context and its device is open. The caller owns the result, which keeps the device open.
GstObject *device_object_in(const GstContext *context);

// Opens the device for an element whose cl-device is `selector`. It looks for a GstContext in GStreamer's usual order,
// and takes that context's device unless the selector names other hardware. If it has to open the default device
// itself, it announces that in a new context.
Device::Opened open_device_for(GstElement *element, const std::string &selector);

// Answers a neighbour's CONTEXT query, if the element has the context. Returns false for any other query.
bool answer_context_query(GstElement *element, GstQuery *query);

} // namespace gstcl
