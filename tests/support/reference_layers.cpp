// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/reference_layers.hpp"

#include "support/frames.hpp"
#include "support/reference_colour.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace {

size_t colour_count(const Picture &picture)
{
    return std::min<size_t>(3, picture.components.size());
}

// Cuts the picture to the bounds, and the region to what that shows. Returns false if nothing is left.
bool clip(Geometry &geometry, const Rectangle &bounds)
{
    const auto clip_axis = [](int &start, int &length, int low, int high, bool flipped, int &from, int &count,
                              std::array<double, 2> &trim) {
        const int first = std::max(start, low), end = std::min(start + length, high);
        const double scale = (count - trim[0] - trim[1]) / length;
        const int before = first - start, after = start + length - end;
        const double left = from + trim[0] + scale * (flipped ? after : before);
        const double right = from + count - trim[1] - scale * (flipped ? before : after);
        from = std::floor(left + 1e-9);
        count = std::ceil(right - 1e-9) - from;
        trim = {std::max(0.0, left - from), std::max(0.0, from + count - right)};
        start = first;
        length = end - first;
        return length > 0;
    };
    auto &[region, picture, transposed, flip_x, flip_y, trim_x, trim_y, warp] = geometry;
    return clip_axis(picture.x, picture.width, bounds.x, bounds.x + bounds.width, flip_x,
                     transposed ? region.y : region.x, transposed ? region.height : region.width,
                     transposed ? trim_y : trim_x) &&
           clip_axis(picture.y, picture.height, bounds.y, bounds.y + bounds.height, flip_y,
                     transposed ? region.x : region.y, transposed ? region.width : region.height,
                     transposed ? trim_x : trim_y);
}

// A source with alpha is resampled to every pixel, and any other to the frame's own samples.
Picture resampled(const Picture &source, const Picture &frame, const Geometry &geometry, const Settings &settings,
                  bool every_pixel)
{
    GstVideoInfo info = frame.info;
    if (every_pixel) {
        const bool rgb = GST_VIDEO_INFO_IS_RGB(&frame.info);
        info = video_info(video_caps(rgb ? "ARGB64" : "AYUV64", info.width, info.height));
        info.colorimetry = ColourSpace(frame).colorimetry;
        if (GST_VIDEO_INFO_IS_GRAY(&frame.info))
            info.colorimetry.matrix = GST_VIDEO_INFO_IS_YUV(&source.info) ? ColourSpace(source).colorimetry.matrix
                                                                          : GST_VIDEO_COLOR_MATRIX_BT601;
    }
    return reference_place(source, info, geometry, settings);
}

double alpha_at(const Picture &picture, int x, int y)
{
    return picture.components.size() == 4 ? picture[3].at(x, y) / picture.components[3].maximum() : 1;
}

} // namespace

Picture reference_background(const GstVideoInfo &info, const std::string &name)
{
    Picture frame(info);
    reference_fill(frame, {0, 0, info.width, info.height},
                   name == "white"         ? 0xffffffff
                   : name == "transparent" ? 0
                                           : 0xff000000);
    for (size_t c = 0; name == "checker" && c < (GST_VIDEO_INFO_IS_RGB(&info) ? 3 : 1); c++)
        for (int y = 0; y < info.height; y++)
            for (int x = 0; x < info.width; x++)
                frame[c].at(x, y) = (x / 8 % 2 == y / 8 % 2 ? 80 : 160) * (frame.components[c].maximum() + 1) / 256;
    return frame;
}

void reference_fill(Picture &frame, const Rectangle &area, guint32 argb)
{
    const auto channel = [argb](int shift) { return (argb >> shift & 0xff) / 255.0; };
    const ColourSpace space(frame);
    const Colour colour = space.from_rgb({channel(16), channel(8), channel(0)});
    for (size_t c = 0; c < frame.components.size(); c++) {
        Component &component = frame.components[c];
        for (int y = area.y; y < area.y + area.height; y++)
            for (int x = area.x; x < area.x + area.width; x++)
                component.plane.at(x / component.x_step, y / component.y_step) =
                    c == 3 ? channel(24) * component.maximum() : space.code(c, colour[c]);
    }
}

void reference_blend(Picture &frame, const Picture &source, const Rectangle &place, const Settings &settings,
                     std::optional<Rectangle> bounds)
{
    Settings stretched = settings;
    stretched.set("fit", "stretch");
    Geometry geometry = reference_geometry(source.info, frame.info, stretched);
    geometry.picture = place;
    const double opacity = settings.number("alpha", 1);
    if (opacity == 0 || !clip(geometry, bounds.value_or(Rectangle{0, 0, frame.info.width, frame.info.height})))
        return;

    const std::string mode = settings.text("operator", "over");
    const bool has_alpha = source.components.size() == 4, frame_has_alpha = frame.components.size() == 4;
    const bool replaces = mode == "source";
    const bool premultiplied =
        has_alpha && settings.text("premultiplied", "false") == "true" && (!replaces || frame_has_alpha);
    stretched.set("method", settings.text("method", "bilinear2"));
    const Picture layer = resampled(source, frame, geometry, stretched, has_alpha && (!replaces || premultiplied));
    const Picture under = frame;
    const ColourSpace from(layer), to(frame);
    const Rectangle &shown = geometry.picture;

    for (size_t c = 0; c < colour_count(frame); c++) {
        const Component &in = layer.components[c];
        Component &out = frame.components[c];
        Plane sums(out.plane.width, out.plane.height), weights = sums;
        for (int y = shown.y; y < shown.y + shown.height; y++) {
            for (int x = shown.x; x < shown.x + shown.width; x++) {
                const int column = x / out.x_step, row = y / out.y_step;
                const double alpha = alpha_at(layer, x, y) * opacity;
                const double weight = replaces && !premultiplied ? 1 : alpha;
                const double kept = replaces ? 0 : alpha_at(under, x, y) * (1 - alpha);
                const double value = from.normalise(c, in.plane.at(x / in.x_step, y / in.y_step));
                sums.at(column, row) +=
                    value * (premultiplied ? opacity : weight) + to.normalise(c, under[c].at(column, row)) * kept;
                weights.at(column, row) += weight + kept;
            }
        }
        for (size_t i = 0; i < sums.values.size(); i++)
            if (weights.values[i] > 0)
                out.plane.values[i] = std::clamp(to.code(c, sums.values[i] / weights.values[i]), 0.0, out.maximum());
    }
    for (int y = shown.y; frame_has_alpha && y < shown.y + shown.height; y++) {
        for (int x = shown.x; x < shown.x + shown.width; x++) {
            const double alpha = alpha_at(layer, x, y) * opacity;
            const double below = alpha_at(under, x, y) * (replaces ? 0 : mode == "add" ? 1 : 1 - alpha);
            frame[3].at(x, y) = std::min(1.0, alpha + below) * frame.components[3].maximum();
        }
    }
}

void reference_overlays(Picture &frame, GstVideoOverlayComposition *overlays, const GstVideoInfo &input)
{
    const auto across = [&](int x) { return int(std::lround(1.0 * x * frame.info.width / input.width)); };
    const auto down = [&](int y) { return int(std::lround(1.0 * y * frame.info.height / input.height)); };
    for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(overlays); i++) {
        GstVideoOverlayRectangle *rectangle = gst_video_overlay_composition_get_rectangle(overlays, i);
        const GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(rectangle);
        GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle, flags);
        const GstVideoMeta &meta = *gst_buffer_get_video_meta(pixels);
        gint x = 0, y = 0;
        guint width = 0, height = 0;
        gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
        reference_blend(
            frame,
            read_picture(pixels,
                         video_info(video_caps(gst_video_format_to_string(meta.format), meta.width, meta.height))),
            {across(x), down(y), across(x + int(width)) - across(x), down(y + int(height)) - down(y)},
            "method=bilinear2 alpha=" + std::to_string(gst_video_overlay_rectangle_get_global_alpha(rectangle)) +
                (flags & GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA ? " premultiplied=true" : ""));
    }
}

} // namespace support
