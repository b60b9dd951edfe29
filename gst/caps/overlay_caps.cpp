// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/overlay_caps.hpp"

#include "caps/caps_styles.hpp"
#include "memory/neighbours.hpp"

#include <gst/video/video.h>

#include <algorithm>

namespace gstcl {
namespace {

constexpr const char *overlay_feature = GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION;

// Nothing in their caps or classes sets textoverlay, assrender and their kin apart, but their names do.
bool makes_overlays(const std::string &factory)
{
    return factory.find("overlay") != std::string::npos || factory.ends_with("render");
}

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

Owned<GstCaps> without_unsafe_overlays(GstCaps *answer, GstPad *sink_pad)
{
    const std::vector<std::string> before = factories_before(sink_pad);
    // A second videocrop changes the first one's crop meta, and nothing then tells where an overlay between them lies.
    const bool crops_twice = std::ranges::count(before, "videocrop") > 1;
    // deinterlace takes caps with the feature for a format that it cannot handle, and leaves the frames interlaced.
    const bool deinterlaces_overlay =
        std::any_of(std::ranges::find(before, "deinterlace"), before.end(), makes_overlays);
    if (!crops_twice && !deinterlaces_overlay)
        return Owned<GstCaps>(gst_caps_ref(answer));
    return structures_where(answer, [](const GstStructure *, const GstCapsFeatures *features) {
        return !names_feature(features, overlay_feature);
    });
}

bool overlay_would_miss_crop(GstPad *sink_pad)
{
    if (names_overlay_feature(Owned<GstCaps>(gst_pad_get_current_caps(sink_pad)).get()))
        return false;
    const std::vector<std::string> before = factories_before(sink_pad);
    return std::find(std::ranges::find_if(before, makes_overlays), before.end(), "videocrop") != before.end();
}

void ask_for_overlays(GstQuery *query)
{
    if (!gst_query_find_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr))
        gst_query_add_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr);
}

} // namespace gstcl
