// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/caps_styles.hpp"

#include "memory/frame_format.hpp"
#include "memory/modifiers.hpp"
#include "support/versions.hpp"

#include <gst/allocators/allocators.h>

#include <algorithm>

namespace gstcl {
namespace {

// False if no format is left.
bool drm_to_plain(StyledStructure &styled)
{
    GstStructure *structure = styled.structure.get();
    std::vector<std::string> formats;
    for (const std::string &name : strings_in(structure, "drm-format")) {
        const auto drm = parse_drm_format(name);
        if (!drm)
            continue;
        styled.drm_formats.push_back(name);
        if (const char *format = gst_video_format_to_string(drm->format); std::ranges::count(formats, format) == 0)
            formats.emplace_back(format);
    }
    const bool any_format = !gst_structure_has_field(structure, "drm-format");
    gst_structure_remove_fields(structure, "format", "drm-format", nullptr);
    if (!formats.empty())
        set_strings(structure, "format", formats);
    return any_format || !formats.empty();
}

// All the formats come in plain rows first, and then in tiles.
std::vector<std::string> drm_names_of(const std::vector<std::string> &formats,
                                      std::vector<uint64_t> (*modifiers_of)(const PixelFormat &))
{
    std::vector<std::string> names;
    std::vector<std::string> tiled;
    for (const std::string &name : formats) {
        const GstVideoFormat format = gst_video_format_from_string(name.c_str());
        std::string linear = drm_name({format});
        if (linear.empty() || !video_format(format))
            continue;
        names.push_back(std::move(linear));
        for (const uint64_t modifier : modifiers_of(*video_format(format)))
            tiled.push_back(drm_name({format, modifier}));
    }
    names.insert(names.end(), tiled.begin(), tiled.end());
    return names;
}

bool plain_to_drm(GstStructure *structure, const std::vector<std::string> &allowed)
{
    std::vector<std::string> names = drm_names_of(strings_in(structure, "format"), modifiers_to_read);
    if (!allowed.empty())
        std::erase_if(names, [&](const std::string &name) { return std::ranges::count(allowed, name) == 0; });
    const bool any_format = !gst_structure_has_field(structure, "format");
    gst_structure_set(structure, "format", G_TYPE_STRING, "DMA_DRM", nullptr);
    if (!names.empty())
        set_strings(structure, "drm-format", names);
    return any_format || !names.empty();
}

Owned<GstStructure> any_size(const char *media_type, const std::vector<std::string> &formats)
{
    Owned<GstStructure> structure(gst_structure_new_empty(media_type));
    set_strings(structure.get(), "format", formats);
    gst_structure_set(structure.get(), "width", GST_TYPE_INT_RANGE, 1, max_side, "height", GST_TYPE_INT_RANGE, 1,
                      max_side, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, nullptr);
    return structure;
}

} // namespace

bool names_feature(const GstCapsFeatures *features, const char *feature)
{
    return !gst_caps_features_is_any(features) && gst_caps_features_contains(features, feature);
}

bool names_feature(const GstCaps *caps, const char *feature)
{
    for (guint i = 0; caps && i < gst_caps_get_size(caps); i++)
        if (names_feature(gst_caps_get_features(caps, i), feature))
            return true;
    return false;
}

Owned<GstCaps> structures_where(const GstCaps *caps, StructureTest keeps)
{
    const auto ask = [](GstCapsFeatures *features, GstStructure *structure, gpointer test) -> gboolean {
        return (*static_cast<StructureTest *>(test))(structure, features);
    };
    Owned<GstCaps> kept(gst_caps_copy(caps));
    gst_caps_filter_and_map_in_place(kept.get(), ask, &keeps);
    return kept;
}

std::vector<std::string> strings_in(const GstStructure *structure, const char *field)
{
    const GValue *value = gst_structure_get_value(structure, field);
    std::vector<std::string> strings;
    const bool list = value && GST_VALUE_HOLDS_LIST(value);
    for (guint i = 0; i < (list ? gst_value_list_get_size(value) : value ? 1 : 0); i++)
        if (const GValue *item = list ? gst_value_list_get_value(value, i) : value;
            G_VALUE_HOLDS_STRING(item) && g_value_get_string(item))
            strings.emplace_back(g_value_get_string(item));
    return strings;
}

void set_strings(GstStructure *structure, const char *field, const std::vector<std::string> &strings)
{
    if (strings.size() == 1)
        return gst_structure_set(structure, field, G_TYPE_STRING, strings.front().c_str(), nullptr);
    GValue list = G_VALUE_INIT;
    gst_value_list_init(&list, strings.size());
    for (const std::string &text : strings) {
        GValue item = G_VALUE_INIT;
        g_value_set_string(g_value_init(&item, G_TYPE_STRING), text.c_str());
        gst_value_list_append_and_take_value(&list, &item);
    }
    gst_structure_take_value(structure, field, &list);
}

std::vector<StyledStructure> to_plain(const GstCaps *caps)
{
    std::vector<StyledStructure> result;
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        StyledStructure styled = {.structure =
                                      Owned<GstStructure>(gst_structure_copy(gst_caps_get_structure(caps, i)))};
        const GstCapsFeatures *features = gst_caps_get_features(caps, i);
        bool usable = true;
        for (guint k = 0; k < gst_caps_features_get_size(features); k++) {
            const std::string_view feature = gst_caps_features_get_nth(features, k);
            if (feature == GST_CAPS_FEATURE_MEMORY_DMABUF)
                styled.style = CapsStyle::DmaBuf;
            else if (!feature.starts_with("memory:"))
                styled.features.emplace_back(feature);
            else
                usable = usable && feature == GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY;
        }
        if (styled.style == CapsStyle::DmaBuf &&
            g_strcmp0(gst_structure_get_string(styled.structure.get(), "format"), "DMA_DRM") == 0) {
            styled.style = CapsStyle::DmaDrm;
            usable = usable && drm_to_plain(styled);
        }
        if (usable)
            result.push_back(std::move(styled));
    }
    return result;
}

void keep_one_style(std::vector<StyledStructure> &candidates, CapsStyle preferred)
{
    const bool offered =
        std::any_of(candidates.begin(), candidates.end(), [preferred](const auto &c) { return c.style == preferred; });
    const CapsStyle style = offered ? preferred : candidates.front().style;
    std::erase_if(candidates, [style](const auto &candidate) { return candidate.style != style; });
}

bool has_only_tiles(const StyledStructure &styled)
{
    return !styled.drm_formats.empty() && std::ranges::all_of(styled.drm_formats, [](const std::string &name) {
        return parse_drm_format(name).value_or(DrmFormat{}).modifier != 0;
    });
}

bool same_caps_style(const GstCaps *a, const GstCaps *b)
{
    const auto style_and_modifier = [](const GstCaps *caps) {
        const std::vector<StyledStructure> structures = to_plain(caps);
        const std::vector<std::string> &names = structures.at(0).drm_formats;
        const DrmFormat drm = names.empty() ? DrmFormat{} : parse_drm_format(names.front()).value();
        return std::pair(structures.front().style, drm.modifier);
    };
    return style_and_modifier(a) == style_and_modifier(b);
}

void append_styled(Owned<GstCaps> &caps, const GstStructure *plain, const std::vector<std::string> &features,
                   CapsStyle style, const std::vector<std::string> &drm_formats)
{
    Owned<GstStructure> structure(gst_structure_copy(plain));
    if (style == CapsStyle::DmaDrm && !(has_dma_drm_caps() && gst_structure_has_name(plain, "video/x-raw") &&
                                        plain_to_drm(structure.get(), drm_formats)))
        return;
    GstCapsFeatures *all = gst_caps_features_new_empty();
    // GStreamer's own caps name system memory together with any other feature, but not with format:Interlaced.
    if (style != CapsStyle::Plain || std::ranges::count(features, GST_CAPS_FEATURE_FORMAT_INTERLACED) == 0)
        gst_caps_features_add(all, style == CapsStyle::Plain ? GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY
                                                             : GST_CAPS_FEATURE_MEMORY_DMABUF);
    for (const std::string &feature : features)
        gst_caps_features_add(all, feature.c_str());
    caps.reset(gst_caps_merge_structure_full(caps.release(), structure.release(), all));
}

// Plain caps come first, so that a peer that takes anything gets what it can surely read.
void append_in_every_style(Owned<GstCaps> &caps, const std::vector<StyledStructure> &structures)
{
    for (const CapsStyle style : {CapsStyle::Plain, CapsStyle::DmaDrm, CapsStyle::DmaBuf})
        for (const StyledStructure &styled : structures)
            append_styled(caps, styled.structure.get(), styled.features, style);
}

Owned<GstCaps> template_caps(Formats formats)
{
    std::vector<std::string> names;
    guint count = 0;
    const GstVideoFormat *all = gst_video_formats_raw(&count);
    for (guint i = 0; i < count; i++)
        if (const PixelFormat *format = video_format(all[i]);
            format && (formats != Formats::Writable || format->is_writable()))
            names.push_back(format->name);

    std::vector<StyledStructure> structures(1);
    structures.front().structure = any_size("video/x-raw", names);
    Owned<GstCaps> caps(gst_caps_new_empty());
    append_in_every_style(caps, structures);
    append_styled(caps, structures.front().structure.get(), {GST_CAPS_FEATURE_FORMAT_INTERLACED}, CapsStyle::Plain);
    structures.front().features = {GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION};
    append_in_every_style(caps, structures);
    // The stock text overlays cannot draw on separate fields, so for those they offer only caps with both features.
    if (formats != Formats::Writable)
        append_styled(caps, structures.front().structure.get(),
                      {GST_CAPS_FEATURE_FORMAT_INTERLACED, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION},
                      CapsStyle::Plain);
    if (formats == Formats::ReadableAndBayer)
        for (const CapsStyle style : {CapsStyle::Plain, CapsStyle::DmaBuf})
            append_styled(caps, any_size("video/x-bayer", bayer_format_names()).get(), {}, style);
    for (guint i = 0; formats == Formats::Writable && i < gst_caps_get_size(caps.get()); i++)
        if (GstStructure *structure = gst_caps_get_structure(caps.get(), i);
            gst_structure_has_field(structure, "drm-format"))
            set_strings(structure, "drm-format", drm_names_of(names, modifiers_to_write));
    return caps;
}

} // namespace gstcl
