// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/analytics_library.hpp"

#include "support/versions.hpp"

namespace gstcl {
namespace {

AnalyticsLibrary look_up_analytics()
{
    // Another plugin may have loaded the library with its symbols kept private, so they are looked up in it by name.
    void *const handle = dlopen("libgstanalytics-1.0.so.0", RTLD_LAZY | RTLD_NOLOAD);
    const auto find = [handle]<typename Function>(Function *&function, const char *name) {
        function = newer_function<Function>(name, handle);
    };
    const auto kind = [handle](const char *name) {
        const auto get = newer_function<const AnalyticsKind *()>(name, handle);
        return get ? get() : nullptr;
    };
    AnalyticsLibrary library = {};
    find(library.add_meta, "gst_buffer_add_analytics_relation_meta_full");
    find(library.iterate, "gst_analytics_relation_meta_iterate");
    find(library.kind_of, "gst_analytics_mtd_get_mtd_type");
    find(library.size_of, "gst_analytics_mtd_get_size");
    find(library.data_of, "gst_analytics_relation_meta_get_mtd_data");
    find(library.add_entry, "gst_analytics_relation_meta_add_mtd");
    find(library.relation, "gst_analytics_relation_meta_get_relation");
    find(library.relate, "gst_analytics_relation_meta_set_relation");
    library.object_kind = kind("gst_analytics_od_mtd_get_mtd_type");
    find(library.object_label, "gst_analytics_od_mtd_get_obj_type");
    find(library.object_box, "gst_analytics_od_mtd_get_location");
    find(library.add_object, "gst_analytics_relation_meta_add_od_mtd");
    find(library.turned_object_box, "gst_analytics_od_mtd_get_oriented_location");
    find(library.add_turned_object, "gst_analytics_relation_meta_add_oriented_od_mtd");
    library.segmentation_kind = kind("gst_analytics_segmentation_mtd_get_mtd_type");
    find(library.segmentation_mask, "gst_analytics_segmentation_mtd_get_mask");
    find(library.segment_count, "gst_analytics_segmentation_mtd_get_region_count");
    find(library.segment_id, "gst_analytics_segmentation_mtd_get_region_id");
    find(library.add_segmentation, "gst_analytics_relation_meta_add_segmentation_mtd");
    library.tensor_kind = kind("gst_analytics_tensor_mtd_get_mtd_type");
    return library;
}

} // namespace

GType analytics_meta_api()
{
    return g_type_from_name("GstAnalyticsRelationMetaAPI");
}

const AnalyticsLibrary &analytics()
{
    static const AnalyticsLibrary library = look_up_analytics();
    return library;
}

std::vector<AnalyticsEntry> entries_of(GstMeta *meta, const AnalyticsKind *kind)
{
    std::vector<AnalyticsEntry> entries;
    gpointer state = nullptr;
    for (AnalyticsEntry entry; analytics().iterate(meta, &state, kind, &entry);)
        entries.push_back(entry);
    return entries;
}

std::vector<GstMeta *> analytics_metas_on(GstBuffer *buffer)
{
    std::vector<GstMeta *> metas;
    gpointer state = nullptr;
    if (const GType api = analytics_meta_api())
        while (GstMeta *meta = gst_buffer_iterate_meta_filtered(buffer, &state, api))
            metas.push_back(meta);
    return metas;
}

} // namespace gstcl
