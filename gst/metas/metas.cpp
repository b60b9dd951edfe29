// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/metas.hpp"

#include "memory/modifiers.hpp"
#include "metas/mapping_meta.hpp"
#include "metas/moved_detections.hpp"
#include "metas/overlay_forwarding.hpp"
#include "support/log.hpp"
#include "support/owned.hpp"
#include "support/versions.hpp"

namespace gstcl {
namespace {

enum class Dependence { None, Geometry, Other };

Dependence dependence_of(GType api)
{
    // These two may come without tags, yet describe the input's memory.
    if (is_vendor_layout_meta(api) || api == GST_PARENT_BUFFER_META_API_TYPE)
        return Dependence::Other;
    Dependence dependence = Dependence::None;
    for (const gchar *const *tag = gst_meta_api_type_get_tags(api); tag && *tag; tag++) {
        const std::string_view name = *tag;
        if (name == GST_META_TAG_VIDEO_SIZE_STR || name == GST_META_TAG_VIDEO_ORIENTATION_STR)
            dependence = Dependence::Geometry;
        else if (name != GST_META_TAG_VIDEO_STR)
            return Dependence::Other;
    }
    // The overlay meta has no tags, yet its coordinates are the frame's.
    return api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ? Dependence::Geometry : dependence;
}

GstVideoInfo info_for(const FrameFormat &format, Size size)
{
    GstVideoInfo info;
    gst_video_info_set_format(&info, format.video ? GST_VIDEO_INFO_FORMAT(&*format.video) : GST_VIDEO_FORMAT_GRAY8,
                              size.width, size.height);
    return info;
}

// Other metas move themselves, as far as this GStreamer can tell them how.
bool move_by_own_transform(GstMeta *meta, GstBuffer *input, GstBuffer *output, const PlacedFrame &placed)
{
    const Placement &placement = placed.placements.front();
    if (!meta->info->transform_func || placement.warp)
        return false;
    GstVideoInfo from = info_for(placed.input, placed.frame);
    GstVideoInfo to = info_for(placed.output, placed.output.picture.size);
    const auto &[region, picture, orientation, inset, warp] = placement;
    const Placement at_corners = {whole(region.size()), whole(picture.size()), orientation, inset};
    MatrixTransform matrix = matrix_transform(from, region, to, picture, at_corners.to_source().inverse());
    if (const GQuark type = matrix_transform_type();
        type && meta->info->transform_func(output, meta, input, type, &matrix))
        return true;
    GstVideoMetaTransform scale = {&from, &to};
    return placement.region == whole(placed.frame) && placement.picture == whole(placed.output.picture.size) &&
           placement.orientation == Orientation{} && placement.inset == Inset{} &&
           meta->info->transform_func(output, meta, input, gst_video_meta_transform_scale_get_quark(), &scale);
}

// Overlays that came after the crop meta count from the corner of the picture that the caps describe.
Placement placement_for_overlays(GstBuffer *input, const PlacedFrame &placed)
{
    Placement placement = placed.placements.front();
    if (const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(input);
        crop && !placed.by_user && placed.frame != placed.input.picture.size) {
        placement.region.x -= static_cast<int>(crop->x);
        placement.region.y -= static_cast<int>(crop->y);
        if (placement.warp)
            placement.warp = with_source_moved(*placement.warp, shift_by(-1.0 * crop->x, -1.0 * crop->y));
    }
    return placement;
}

void move_meta(GstPad *pad, GstMeta *meta, GstBuffer *input, GstBuffer *output, const PlacedFrame &placed)
{
    const GType api = meta->info->api;
    if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE) {
        // The first of these metas stands for all of them.
        if (meta == gst_buffer_get_meta(input, api))
            move_overlays(input, output, placed.placements.front(), placement_for_overlays(input, placed));
    } else if (!move_by_own_transform(meta, input, output, placed)) {
        GST_DEBUG_OBJECT(pad, "dropping %s, which cannot follow the picture", g_type_name(api));
    }
}

Movement movement_of(const PlacedFrame &placed)
{
    return {placed.frame, placed.placements.front(), placed.output.picture.size};
}

bool changes_geometry(const PlacedFrame &placed)
{
    const Placement &placement = placed.placements.front();
    return placed.batch || placed.frame != placed.output.picture.size || placement.region != whole(placed.frame) ||
           placement.picture != placement.region || placement.orientation != Orientation{} ||
           placement.inset != Inset{} || placement.warp;
}

void carry_mapping(GstBuffer *input, GstBuffer *output, const PlacedFrame &placed)
{
    const auto earlier = read_mapping_meta(input);
    if (!earlier && !changes_geometry(placed))
        return;
    SourceMapping mapping = {.source = earlier ? earlier->source : placed.frame, .batch = placed.batch};
    const WayBack before = earlier ? earlier->to_source.front() : WayBack();
    for (const Placement &placement : placed.placements)
        mapping.to_source.push_back(placement.picture.empty() ? WayBack(spare_slot_mapping)
                                                              : before.after(WayBack(warp_of(placement))));
    add_mapping_meta(output, mapping);
}

} // namespace

void copy_meta(GstMeta *meta, GstBuffer *input, GstBuffer *output)
{
    GstMetaTransformCopy all = {FALSE, 0, static_cast<gsize>(-1)};
    if (meta->info->transform_func)
        meta->info->transform_func(output, meta, input, _gst_meta_transform_copy, &all);
}

void carry_metas(GstPad *pad, GstBuffer *input, GstBuffer *output, const PlacedFrame &placed)
{
    // A batch has no one picture, so its metas stay as they were.
    const bool moves = !placed.batch && changes_geometry(placed);
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta(input, &state)) {
        const GType api = meta->info->api;
        const Dependence dependence = dependence_of(api);
        if (dependence == Dependence::Other || api == mapping_meta_info()->api || holds_detections(api) ||
            (api == GST_VIDEO_CROP_META_API_TYPE && !placed.by_user) ||
            (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE && placed.blended))
            continue;
        if (dependence == Dependence::Geometry && moves)
            move_meta(pad, meta, input, output, placed);
        else
            copy_meta(meta, input, output);
    }
    if (moves)
        move_detections(input, output, movement_of(placed));
    else
        copy_detections(input, output, placed.slots);
    carry_mapping(input, output, placed);
}

void carry_boxes(GstPad *pad, GstBuffer *input, GstBuffer *output, const PlacedFrame &placed)
{
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta(input, &state)) {
        const GType api = meta->info->api;
        if (dependence_of(api) == Dependence::Geometry && api != mapping_meta_info()->api && !holds_detections(api) &&
            api != GST_VIDEO_CROP_META_API_TYPE && api != GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
            move_meta(pad, meta, input, output, placed);
    }
    move_detections(input, output, movement_of(placed));
}

bool can_carry(GType api)
{
    return dependence_of(api) == Dependence::None || api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ||
           holds_detections(api);
}

void remove_layout_metas(GstQuery *answer)
{
    for (guint i = gst_query_get_n_allocation_metas(answer); i-- > 0;)
        if (is_vendor_layout_meta(gst_query_parse_nth_allocation_meta(answer, i, nullptr)))
            gst_query_remove_nth_allocation_meta(answer, i);
}

} // namespace gstcl
