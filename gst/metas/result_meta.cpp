// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/result_meta.hpp"

namespace gstcl {
namespace {

constexpr const char *result_meta_name = "GstOpenCLResultMeta";

} // namespace

void register_result_meta()
{
    // Without tags, it stays on the frame through every converter.
    static const gchar *tags[] = {nullptr};
    if (!gst_meta_get_info(result_meta_name))
        gst_meta_register_custom(result_meta_name, tags, nullptr, nullptr, nullptr);
}

Owned<GstBuffer> with_result_meta(Owned<GstBuffer> frame, std::span<const guint8> result, GstObject *element)
{
    frame.reset(gst_buffer_make_writable(frame.release()));
    const Owned<GstBuffer> data(gst_buffer_new_memdup(result.data(), result.size()));
    const Owned<gchar> name(gst_object_get_name(element));
    gst_structure_set(gst_custom_meta_get_structure(gst_buffer_add_custom_meta(frame.get(), result_meta_name)), "data",
                      GST_TYPE_BUFFER, data.get(), "element", G_TYPE_STRING, name.get(), nullptr);
    return frame;
}

} // namespace gstcl
