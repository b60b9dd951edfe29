// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/overlay_forwarding.hpp"

#include "image/warp_search.hpp"
#include "support/owned.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace gstcl {
namespace {

Size size_of(GstBuffer *pixels)
{
    const GstVideoMeta &layout = *gst_buffer_get_video_meta(pixels);
    return {static_cast<int>(layout.width), static_cast<int>(layout.height)};
}

Owned<GstBuffer> cut_and_turned(GstBuffer *pixels, const Rect &part, const Orientation &orientation)
{
    constexpr size_t pixel_bytes = 4;
    const GstVideoMeta &layout = *gst_buffer_get_video_meta(pixels);
    const Size size = oriented(part.size(), orientation);
    const size_t part_row = pixel_bytes * part.width;
    std::vector<guint8> bytes(part_row * part.height);
    for (int y = 0; y < part.height; y++)
        gst_buffer_extract(pixels,
                           layout.offset[0] + size_t{1} * (part.y + y) * layout.stride[0] + pixel_bytes * part.x,
                           &bytes[y * part_row], part_row);
    if (orientation != Orientation{}) {
        const std::vector<guint8> unturned = bytes;
        const Affine to_source = Placement{whole(part.size()), whole(size), orientation}.to_source();
        for (size_t i = 0; i < bytes.size() / pixel_bytes; i++) {
            const size_t row = i / size.width;
            const auto [x, y] = to_source.apply(i % size.width + 0.5, row + 0.5);
            std::memcpy(&bytes[i * pixel_bytes],
                        &unturned.at(static_cast<size_t>(y) * part_row + static_cast<size_t>(x) * pixel_bytes),
                        pixel_bytes);
        }
    }
    Owned<GstBuffer> buffer(gst_buffer_new_memdup(bytes.data(), bytes.size()));
    gst_buffer_add_video_meta(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, layout.format, size.width, size.height);
    return buffer;
}

// Each pixel takes the nearest one, and is transparent if it has none.
Owned<GstBuffer> warped_pixels(GstBuffer *pixels, const Placement &placement)
{
    const Rect &region = placement.region;
    const Rect &picture = placement.picture;
    std::vector<guint32> source(static_cast<size_t>(region.width) * region.height);
    gst_buffer_extract(cut_and_turned(pixels, region, {}).get(), 0, source.data(), source.size() * sizeof source[0]);
    const Warp warp = warp_of(placement);
    std::vector<guint32> words(static_cast<size_t>(picture.width) * picture.height);
    for (size_t i = 0; i < words.size(); i++) {
        const size_t row = i / picture.width;
        const Point centre = {picture.x + i % picture.width + 0.5, picture.y + row + 0.5};
        if (!has_source(warp, region, centre))
            continue;
        const Point at = warp.source(centre);
        const auto index = [](double place, int length) {
            return static_cast<size_t>(std::clamp(place, 0.0, length - 1.0));
        };
        words[i] = source[index(at.y - region.y, region.height) * region.width + index(at.x - region.x, region.width)];
    }
    Owned<GstBuffer> buffer(gst_buffer_new_memdup(words.data(), words.size() * sizeof words[0]));
    gst_buffer_add_video_meta(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, gst_buffer_get_video_meta(pixels)->format,
                              picture.width, picture.height);
    return buffer;
}

GstVideoOverlayRectangle *with_pixels(GstVideoOverlayRectangle *overlay, const Owned<GstBuffer> &pixels,
                                      const Rect &place)
{
    GstVideoOverlayRectangle *result = gst_video_overlay_rectangle_new_raw(
        pixels.get(), place.x, place.y, place.width, place.height, gst_video_overlay_rectangle_get_flags(overlay));
    gst_video_overlay_rectangle_set_global_alpha(result, gst_video_overlay_rectangle_get_global_alpha(overlay));
    return result;
}

Rect place_of(GstVideoOverlayRectangle *overlay)
{
    Rect rect;
    gst_video_overlay_rectangle_get_render_rectangle(overlay, &rect.x, &rect.y, reinterpret_cast<guint *>(&rect.width),
                                                     reinterpret_cast<guint *>(&rect.height));
    return rect;
}

// Null if none of it is shown.
GstVideoOverlayRectangle *moved_overlay(GstVideoOverlayRectangle *overlay, const Placement &placement)
{
    const Rect rect = place_of(overlay);
    const GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(overlay);
    GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw(overlay, flags);
    if (placement.warp) {
        const auto warped = warped_along(placement, area_of(rect), size_of(pixels));
        return warped ? with_pixels(overlay, warped_pixels(pixels, *warped), warped->picture) : nullptr;
    }
    const Rect shown = intersect(rect, placement.shown());
    const Rect moved = intersect(placement.to_source().inverse().apply(shown), placement.picture);
    if (shown.empty() || moved.empty())
        return nullptr;
    // A rectangle can be moved and scaled as it is, but it needs new pixels to be cut or turned.
    if (shown == rect && placement.orientation == Orientation{}) {
        GstVideoOverlayRectangle *copy = gst_video_overlay_rectangle_copy(overlay);
        gst_video_overlay_rectangle_set_render_rectangle(copy, moved.x, moved.y, moved.width, moved.height);
        return copy;
    }
    const Rect all = whole(size_of(pixels));
    const Rect part = enclosing(Placement{all, rect}.to_source().apply(area_of(shown)), all);
    if (part.empty())
        return nullptr;
    return with_pixels(overlay, cut_and_turned(pixels, part, placement.orientation), moved);
}

bool is_same_overlay(GstVideoOverlayRectangle *a, GstVideoOverlayRectangle *b)
{
    const auto pixels_of = [](GstVideoOverlayRectangle *one) {
        return gst_video_overlay_rectangle_get_pixels_unscaled_raw(one, gst_video_overlay_rectangle_get_flags(one));
    };
    return pixels_of(a) == pixels_of(b) && place_of(a) == place_of(b);
}

} // namespace

// A text overlay after another adds a second meta, which repeats the rectangles of the first.
std::vector<AttachedOverlay> overlays_on(GstBuffer *buffer)
{
    const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(buffer);
    std::vector<AttachedOverlay> overlays;
    gpointer state = nullptr;
    while (GstMeta *meta =
               gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)) {
        GstVideoOverlayComposition *composition = reinterpret_cast<GstVideoOverlayCompositionMeta *>(meta)->overlay;
        const size_t earlier = overlays.size();
        for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(composition); i++) {
            GstVideoOverlayRectangle *rectangle = gst_video_overlay_composition_get_rectangle(composition, i);
            if (std::none_of(overlays.begin(), overlays.begin() + earlier, [rectangle](const AttachedOverlay &other) {
                    return is_same_overlay(other.rectangle, rectangle);
                }))
                overlays.push_back({rectangle, crop && gst_meta_compare_seqnum(meta, &crop->meta) < 0});
        }
    }
    return overlays;
}

void move_overlays(GstBuffer *input, GstBuffer *output, const Placement &in_frame, const Placement &in_caps)
{
    g_autoptr(GstVideoOverlayComposition) composition = gst_video_overlay_composition_new(nullptr);
    for (const auto &[rectangle, precedes_crop] : overlays_on(input)) {
        if (GstVideoOverlayRectangle *moved = moved_overlay(rectangle, precedes_crop ? in_frame : in_caps)) {
            gst_video_overlay_composition_add_rectangle(composition, moved);
            gst_video_overlay_rectangle_unref(moved);
        }
    }
    if (gst_video_overlay_composition_n_rectangles(composition) > 0)
        gst_buffer_add_video_overlay_composition_meta(output, composition);
}

} // namespace gstcl
