// SPDX-License-Identifier: LGPL-2.1-or-later
// Both kinds of detection, as a model's decoder attaches them and as an application reads them.
#pragma once

#include "check/expect.hpp"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace support {

// A loop test's index is the kind: 0 for regions of interest, and 1 for an analytics meta's objects.
#ifdef HAVE_GST_ANALYTICS
constexpr int detection_kinds = 2;

inline GstAnalyticsRelationMeta *analytics_of(GstBuffer *buffer)
{
    GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(buffer);
    return meta ? meta : gst_buffer_add_analytics_relation_meta(buffer);
}
#else
constexpr int detection_kinds = 1;
#endif

// Returns the id of an analytics meta's entry.
inline guint add_detection(GstBuffer *buffer, int kind, const char *label, const Rectangle &box, float confidence = 1)
{
#ifdef HAVE_GST_ANALYTICS
    if (GstAnalyticsODMtd object = {}; kind == 1) {
        gst_analytics_relation_meta_add_od_mtd(analytics_of(buffer), g_quark_from_string(label), box.x, box.y,
                                               box.width, box.height, confidence, &object);
        return object.id;
    }
#endif
    fail_unless(kind == 0);
    gst_video_region_of_interest_meta_add_param(
        gst_buffer_add_video_region_of_interest_meta(buffer, label, box.x, box.y, box.width, box.height),
        gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, static_cast<double>(confidence), nullptr));
    return 0;
}

struct Found {
    std::string label;
    Rectangle box;

    std::vector<double> edges() const
    {
        return {1.0 * box.x, 1.0 * box.y, 1.0 * box.x + box.width, 1.0 * box.y + box.height};
    }
};

inline std::vector<Found> found_on(GstBuffer *buffer, int kind)
{
    std::vector<Found> found;
    gpointer state = nullptr;
#ifdef HAVE_GST_ANALYTICS
    GstAnalyticsRelationMeta *meta = kind == 1 ? gst_buffer_get_analytics_relation_meta(buffer) : nullptr;
    for (GstAnalyticsODMtd object;
         meta && gst_analytics_relation_meta_iterate(meta, &state, gst_analytics_od_mtd_get_mtd_type(), &object);) {
        Rectangle box = {};
        gst_analytics_od_mtd_get_location(&object, &box.x, &box.y, &box.width, &box.height, nullptr);
        found.push_back({g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&object)), box});
    }
#endif
    while (const auto *region = reinterpret_cast<GstVideoRegionOfInterestMeta *>(
               kind == 0 ? gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
                         : nullptr))
        found.push_back({g_quark_to_string(region->roi_type),
                         {static_cast<int>(region->x), static_cast<int>(region->y), static_cast<int>(region->w),
                          static_cast<int>(region->h)}});
    return found;
}

// As in "cat@1,2,3x4 dog@5,6,7x8".
inline std::string list_detections(GstBuffer *buffer, int kind = 0)
{
    std::string text;
    for (const auto &[label, box] : found_on(buffer, kind))
        text += (text.empty() ? "" : " ") + label + "@" + std::to_string(box.x) + "," + std::to_string(box.y) + "," +
                std::to_string(box.width) + "x" + std::to_string(box.height);
    return text;
}

} // namespace support
