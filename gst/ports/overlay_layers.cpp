// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/overlay_layers.hpp"

#include "image/tone_map.hpp"
#include "image/warp_search.hpp"
#include "metas/overlay_forwarding.hpp"

#include <algorithm>

namespace gstcl {
namespace {

struct Overlay {
    guint seqnum = 0;
    GstBuffer *pixels = nullptr;
    // In the input's frame.
    Area place;
    double alpha = 1;
    bool premultiplied = false;
};

Overlay overlay_of(const AttachedOverlay &attached, Affine to_frame)
{
    GstVideoOverlayRectangle *rectangle = attached.rectangle;
    if (attached.precedes_crop)
        to_frame.m[2] = to_frame.m[5] = 0;
    gint x = 0, y = 0;
    guint width = 0, height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
    // With the rectangle's own flags, GStreamer gives the pixels as they are.
    const GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(rectangle);
    return {gst_video_overlay_rectangle_get_seqnum(rectangle),
            gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle, flags),
            to_frame.apply(Area{1.0 * x, 1.0 * y, 1.0 * width, 1.0 * height}),
            gst_video_overlay_rectangle_get_global_alpha(rectangle),
            (flags & GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA) != 0};
}

// An overlay has no colorimetry of its own. GStreamer puts one in Y'CbCr onto such a frame as it is. But its white
// is that of SDR, whatever the frame's.
Picture picture_of(GstBuffer *pixels, const Picture &input)
{
    const GstVideoMeta &meta = *gst_buffer_get_video_meta(pixels);
    if (meta.width == 0 || meta.height == 0 || meta.width > max_side || meta.height > max_side)
        throw Error(Error::Kind::Buffer, "It has ", meta.width, "x", meta.height, " pixels. Give it sides from 1 to ",
                    max_side, ".");
    Picture picture = {*video_format(meta.format), {static_cast<int>(meta.width), static_cast<int>(meta.height)}};
    if (picture.format.model == ColourModel::Yuv && input.format.model == ColourModel::Yuv &&
        !is_hdr(input.colorimetry.transfer))
        picture.colorimetry = input.colorimetry;
    else if (picture.format.model == ColourModel::Yuv)
        gst_video_colorimetry_from_string(&picture.colorimetry, GST_VIDEO_COLORIMETRY_BT709);
    return picture;
}

std::optional<Placement> placement_of(const Overlay &overlay, Size size, const OverlayTarget &target)
{
    if (target.placement.warp)
        return warped_along(target.placement, overlay.place, size);
    const Rect moved = rounded(target.placement.to_source().inverse().apply(overlay.place));
    return clipped({whole(size), moved, target.placement.orientation}, target.placement.picture);
}

// Empty if none of it is shown.
std::optional<Layer> layer_of(const Overlay &overlay, const OverlayTarget &target)
{
    if (overlay.alpha * target.opacity == 0)
        return std::nullopt;
    const Picture source = picture_of(overlay.pixels, target.input);
    const auto placement = placement_of(overlay, source.size, target);
    if (!placement)
        return std::nullopt;
    Layer layer = {.scene = {source, target.output, {*placement}},
                   .opacity = overlay.alpha * target.opacity,
                   .premultiplied = overlay.premultiplied};
    // Text that is reduced with two taps loses its thin strokes.
    layer.scene.options.filtering.method = Method::Bilinear2;
    // A warped overlay does not fill the rectangle around it.
    if (placement->warp)
        layer.scene.options.border_argb = 0;
    return layer;
}

bool is_same_overlay_layer(const Layer &a, const Layer &b)
{
    Placement placement = a.scene.placements.front();
    // Placements compare their warps by address, and each frame makes a new one, so the contents are compared here.
    if (const auto &other = b.scene.placements.front().warp; placement.warp && other && *placement.warp == *other)
        placement.warp = other;
    return placement == b.scene.placements.front() && a.opacity == b.opacity && a.premultiplied == b.premultiplied &&
           is_same_picture(a.scene.source, b.scene.source) && is_same_picture(a.scene.target, b.scene.target);
}

} // namespace

void OverlayLayers::Entry::upload(const Device &device, GstBuffer *buffer, const Picture &picture)
{
    const GstVideoMeta &meta = *gst_buffer_get_video_meta(buffer);
    const FrameLayout layout = {picture.size, {{{meta.offset[0], meta.stride[0]}}}, gst_buffer_get_size(buffer)};
    check_limits(picture.format, picture.size, layout.bytes);
    const size_t bytes = checked_plane_bytes(picture.format, layout, 0);
    GstMapInfo map;
    if (!gst_buffer_map(buffer, &map, GST_MAP_READ))
        throw Error(Error::Kind::Buffer, "Its pixels cannot be mapped. Put them into ordinary memory.");
    const auto unmap = [buffer](GstMapInfo *mapped) { gst_buffer_unmap(buffer, mapped); };
    const std::unique_ptr<GstMapInfo, decltype(unmap)> mapping(&map, unmap);
    pixels = device.create_buffer(bytes, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, map.data + meta.offset[0]);
    planes[0] = {pixels(), 0, meta.stride[0]};
}

void OverlayLayers::paint(Session &session, Planner &planner, const Canvas &canvas, GstBuffer *input,
                          const OverlayTarget &target)
{
    std::vector<Overlay> overlays;
    for (const AttachedOverlay &attached : overlays_on(input))
        overlays.push_back(overlay_of(attached, target.to_frame));
    entries_.resize(std::max(entries_.size(), overlays.size()));
    for (size_t i = 0; i < overlays.size(); i++) {
        Entry &entry = entries_[i];
        const bool unchanged = entry.seqnum == overlays[i].seqnum;
        try {
            std::optional<Layer> layer = layer_of(overlays[i], target);
            if (!layer)
                continue;
            if (!unchanged)
                entry.upload(*session.device(), overlays[i].pixels, layer->scene.source);
            if (!entry.layer || !is_same_overlay_layer(*entry.layer, *layer))
                entry.layer = std::make_shared<const Layer>(std::move(*layer));
        } catch (const Error &error) {
            if (error.kind() != Error::Kind::Buffer && error.kind() != Error::Kind::Caps)
                throw;
            session.warn_once(Error::Kind::Buffer, concat("Leaving out a faulty overlay. ", error.what()), "overlay");
            continue;
        }
        planner.add_unless_late([&] { entry.drawer.add(planner, canvas, entry.layer, entry.planes, unchanged); });
        entry.seqnum = overlays[i].seqnum;
    }
}

} // namespace gstcl
