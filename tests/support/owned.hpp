// SPDX-License-Identifier: LGPL-2.1-or-later
// Owning pointers to GStreamer's types.
#pragma once

#include <gst/gst.h>

#include <memory>

namespace support {

struct Release {
    void operator()(GstBuffer *buffer) const { gst_buffer_unref(buffer); }
    void operator()(GstCaps *caps) const { gst_caps_unref(caps); }
    void operator()(GstEvent *event) const { gst_event_unref(event); }
    void operator()(GstMessage *message) const { gst_message_unref(message); }
    void operator()(GstQuery *query) const { gst_query_unref(query); }
    void operator()(GstSample *sample) const { gst_sample_unref(sample); }
    void operator()(GstStructure *structure) const { gst_structure_free(structure); }
    void operator()(gchar *text) const { g_free(text); }
    void operator()(void *object) const { gst_object_unref(object); }
};

template <typename T>
using Owned = std::unique_ptr<T, Release>;
using Buffer = Owned<GstBuffer>;
using Caps = Owned<GstCaps>;

} // namespace support
