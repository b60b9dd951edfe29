// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/mapping_meta.hpp"

#include "support/log.hpp"
#include "support/values.hpp"
#include "support/versions.hpp"

#include <gst/video/video.h>

namespace gstcl {
namespace {

constexpr const char *meta_name = "GstOpenCLMappingMeta";

// The value of to-source for a slot that no affine map describes. It is all NaN, so that a program which ignores
// `warps` gets no point that merely looks right.
constexpr Affine not_affine = {{NAN, NAN, NAN, NAN, NAN, NAN}};

// The type of the field `warps`, which only this library reads.
GType warps_type()
{
    using Ways = std::vector<WayBack>;
    static const GType type = g_boxed_type_register_static(
        "GstOpenCLWarps", [](gpointer ways) -> gpointer { return new Ways(*static_cast<Ways *>(ways)); },
        [](gpointer ways) { delete static_cast<Ways *>(ways); });
    return type;
}

// For what happens to a buffer outside this plugin: a copy, or a resize by another element.
gboolean transform(GstBuffer *to, GstCustomMeta *, GstBuffer *from, GQuark type, gpointer data, gpointer)
try {
    auto mapping = read_mapping_meta(from);
    if (!mapping)
        return FALSE;
    Affine back;
    if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
        const auto *scale = static_cast<GstVideoMetaTransform *>(data);
        back = {{1.0 * scale->in_info->width / scale->out_info->width, 0, 0, 0,
                 1.0 * scale->in_info->height / scale->out_info->height, 0}};
    } else if (type == matrix_transform_type()) {
        const auto &[in_info, in, out_info, out, m] = *static_cast<MatrixTransform *>(data);
        const Affine between = {{m[0][0], m[0][1], m[0][2] + out.x, m[1][0], m[1][1], m[1][2] + out.y}};
        back = between.after({{1, 0, -1.0 * in.x, 0, 1, -1.0 * in.y}}).inverse();
    } else if (!GST_META_TRANSFORM_IS_COPY(type)) {
        return FALSE;
    }
    for (WayBack &slot : mapping->to_source)
        slot = slot.after(WayBack(back));
    add_mapping_meta(to, *mapping);
    return TRUE;
} catch (const std::exception &failure) {
    GST_ERROR("%s", failure.what());
    return FALSE;
}

std::optional<Affine> affine_in(const GValue *array)
{
    Affine affine;
    if (!GST_VALUE_HOLDS_ARRAY(array) || gst_value_array_get_size(array) != affine.m.size())
        return std::nullopt;
    for (size_t i = 0; i < affine.m.size(); i++) {
        const GValue *number = gst_value_array_get_value(array, i);
        if (!G_VALUE_HOLDS_DOUBLE(number))
            return std::nullopt;
        affine.m[i] = g_value_get_double(number);
    }
    return affine;
}

} // namespace

const GstMetaInfo *mapping_meta_info()
{
    static const GstMetaInfo *const info = [] {
        static const gchar *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                                      GST_META_TAG_VIDEO_ORIENTATION_STR, nullptr};
        const GstMetaInfo *known = gst_meta_get_info(meta_name);
        return known ? known : gst_meta_register_custom(meta_name, tags, transform, nullptr, nullptr);
    }();
    return info;
}

std::optional<SourceMapping> read_mapping_meta(GstBuffer *buffer)
{
    auto *meta = reinterpret_cast<GstCustomMeta *>(gst_buffer_get_meta(buffer, mapping_meta_info()->api));
    if (!meta)
        return std::nullopt;
    const GstStructure *structure = gst_custom_meta_get_structure(meta);
    const GValue *slots = gst_structure_get_value(structure, "to-source");
    SourceMapping mapping;
    if (!slots || !GST_VALUE_HOLDS_ARRAY(slots) ||
        !gst_structure_get_int(structure, "source-width", &mapping.source.width) ||
        !gst_structure_get_int(structure, "source-height", &mapping.source.height))
        return std::nullopt;
    mapping.batch = gst_structure_has_field(structure, "batch");
    if (const GValue *warps = gst_structure_get_value(structure, "warps");
        warps && G_VALUE_HOLDS(warps, warps_type())) {
        mapping.to_source = *static_cast<const std::vector<WayBack> *>(g_value_get_boxed(warps));
        return mapping;
    }
    for (guint i = 0; i < gst_value_array_get_size(slots); i++)
        if (const auto affine = affine_in(gst_value_array_get_value(slots, i)))
            mapping.to_source.emplace_back(*affine);
    return mapping.to_source.empty() ? std::nullopt : std::optional(mapping);
}

void add_mapping_meta(GstBuffer *buffer, const SourceMapping &mapping)
{
    GValue slots = G_VALUE_INIT;
    gst_value_array_init(&slots, mapping.to_source.size());
    bool all_affine = true;
    for (const WayBack &way : mapping.to_source) {
        const std::optional<Affine> affine = way.affine();
        all_affine = all_affine && affine;
        GValue slot = array_of(affine.value_or(not_affine).m);
        gst_value_array_append_and_take_value(&slots, &slot);
    }
    GstStructure *structure = gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, meta_name));
    gst_structure_set(structure, "source-width", G_TYPE_INT, mapping.source.width, "source-height", G_TYPE_INT,
                      mapping.source.height, nullptr);
    gst_structure_take_value(structure, "to-source", &slots);
    if (mapping.batch)
        gst_structure_set(structure, "batch", G_TYPE_BOOLEAN, TRUE, nullptr);
    if (!all_affine)
        gst_structure_set(structure, "warps", warps_type(), &mapping.to_source, nullptr);
}

} // namespace gstcl
