// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/overlay_caps.hpp"

#include "caps/caps_styles.hpp"

#include <gst/video/video.h>

namespace gstcl {
namespace {

constexpr const char *overlay_feature = GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION;

} // namespace

bool names_overlay_feature(const GstCaps *caps)
{
    return names_feature(caps, overlay_feature);
}

Owned<GstCaps> allowing_blending(Owned<GstCaps> transformed, GstPadDirection direction)
{
    const bool is_input = direction == GST_PAD_SRC;
    Owned<GstCaps> more(gst_caps_new_empty());
    for (guint i = 0; i < gst_caps_get_size(transformed.get()); i++) {
        const GstStructure *structure = gst_caps_get_structure(transformed.get(), i);
        if (names_feature(gst_caps_get_features(transformed.get(), i), overlay_feature) == is_input ||
            !gst_structure_has_name(structure, "video/x-raw"))
            continue;
        GstCapsFeatures *features = gst_caps_features_copy(gst_caps_get_features(transformed.get(), i));
        (is_input ? gst_caps_features_add : gst_caps_features_remove)(features, overlay_feature);
        gst_caps_append_structure_full(more.get(), gst_structure_copy(structure), features);
    }
    return Owned<GstCaps>(gst_caps_merge(transformed.release(), more.release()));
}

Owned<GstCaps> preferring_overlay_feature(const GstCaps *caps, bool wanted)
{
    Owned<GstCaps> kept = structures_where(caps, [wanted](const GstStructure *, const GstCapsFeatures *features) {
        return names_feature(features, overlay_feature) == wanted;
    });
    return gst_caps_is_empty(kept.get()) ? Owned<GstCaps>(gst_caps_copy(caps)) : std::move(kept);
}

void ask_for_overlays(GstQuery *query)
{
    if (!gst_query_find_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr))
        gst_query_add_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr);
}

} // namespace gstcl
