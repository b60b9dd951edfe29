// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

namespace gstcl {

// Only makes the tracer known. GStreamer creates it, and calls its hooks, if GST_TRACERS names it.
bool register_tracer(GstPlugin *plugin);

} // namespace gstcl
