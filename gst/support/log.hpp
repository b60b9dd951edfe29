// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

namespace gstcl {

inline GstDebugCategory *log_category()
{
    static GstDebugCategory *const category = [] {
        GstDebugCategory *created = nullptr;
        GST_DEBUG_CATEGORY_INIT(created, "opencl", 0, "OpenCL elements: device, paths, pools, plans and fallbacks");
        return created;
    }();
    return category;
}

} // namespace gstcl

#define GST_CAT_DEFAULT gstcl::log_category()
