// SPDX-License-Identifier: LGPL-2.1-or-later
// The memory of the pool that upstream is offered bears a mark from when the producer takes it until the device gets
// it. Its bytes then count as written by the CPU, whatever the producer says: rgb2bayer writes through a map for
// reading, and a USB camera's driver writes without any map.
#pragma once

#include <gst/gst.h>

namespace gstcl {

inline GQuark producer_mark()
{
    static const GQuark key = g_quark_from_static_string("gst-opencl-with-producer");
    return key;
}

inline void set_with_producer(GstMemory *memory, bool marked)
{
    gst_mini_object_set_qdata(GST_MINI_OBJECT(memory->parent ? memory->parent : memory), producer_mark(),
                              GINT_TO_POINTER(marked), nullptr);
}

inline bool is_with_producer(GstMemory *memory)
{
    return gst_mini_object_get_qdata(GST_MINI_OBJECT(memory->parent ? memory->parent : memory), producer_mark()) !=
           nullptr;
}

} // namespace gstcl
