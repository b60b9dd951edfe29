// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/framing.hpp"

#include "image/centre_crop.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gstcl {
namespace {

// The first convergent of the ratio's continued fraction that is close enough. The steps of a zoom have the same
// shape but for rounding, and so all get the same fraction, which keeps the output's caps from changing.
Fraction simplest_fraction(double ratio)
{
    constexpr double tolerance = 1e-4;
    Fraction earlier = {0, 1};
    Fraction latest = {1, 0};
    for (double rest = ratio;; rest = 1 / (rest - std::floor(rest))) {
        const int term = static_cast<int>(rest);
        earlier = std::exchange(
            latest, {term * latest.numerator + earlier.numerator, term * latest.denominator + earlier.denominator});
        if (std::abs(latest.numerator - ratio * latest.denominator) <= tolerance * ratio * latest.denominator)
            return latest;
    }
}

// The properties count the rows of the frame, and a buffer may hold one field of it.
Margins margins_in(const FrameFormat &input, Margins margins)
{
    if (is_one_field(input))
        for (int *margin : {&margins.top, &margins.bottom})
            *margin = *margin == automatic_margin ? automatic_margin : *margin / 2;
    return margins;
}

Area crop_rect_in(const FrameFormat &input, const Area &crop_rect, const Rect &cropped)
{
    const double rows = is_one_field(input) ? 0.5 : 1;
    return {cropped.x + crop_rect.x, cropped.y + crop_rect.y * rows, crop_rect.width, crop_rect.height * rows};
}

} // namespace

Fraction pixel_aspect_of(const FrameFormat &format)
{
    Fraction aspect = format.picture.pixel_aspect;
    if (is_one_field(format))
        gst_util_fraction_multiply(aspect.numerator, aspect.denominator, 1, 2, &aspect.numerator, &aspect.denominator);
    return aspect;
}

FrameView plain_view(const FrameFormat &format)
{
    return {.frame = format.picture.size,
            .cropped = whole(format.picture.size),
            .interlaced = format.video && format.video->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED};
}

Rect ConfigRect::within(const Rect &bounds) const
{
    const Rect asked = {x.value_or(0), y.value_or(0), width.value_or(bounds.width), height.value_or(bounds.height)};
    Rect rect = intersect(asked, whole(bounds.size()));
    if (rect.empty())
        throw Error(Error::Kind::Settings, "converter-config's rectangle ", to_string(asked), " is empty in a ",
                    to_string(bounds.size()), " picture. Move it inside.");
    return {bounds.x + rect.x, bounds.y + rect.y, rect.width, rect.height};
}

bool Framing::counts_input_pixels() const
{
    return margins.counts_pixels() || crop_rect || source_rect.is_set() || correction.is_set() || perspective;
}

Framing Framing::scaled_to(Size input) const
{
    Framing scaled = *this;
    // What follows a map counts the map's own pixels.
    if (!reference_size || correction.map)
        return scaled;
    const Affine scale = scaling_between(*reference_size, input);
    const double across = scale.m[0];
    const double down = scale.m[4];
    const auto stretch = [](int &length, double factor) {
        if (length > 0)
            length = static_cast<int>(std::min<double>(std::round(length * factor), G_MAXINT));
    };
    stretch(scaled.margins.left, across);
    stretch(scaled.margins.right, across);
    stretch(scaled.margins.top, down);
    stretch(scaled.margins.bottom, down);
    ConfigRect &source = scaled.source_rect;
    for (const auto &[side, factor] :
         {std::pair(&source.x, across), {&source.y, down}, {&source.width, across}, {&source.height, down}})
        if (std::optional<int> &length = *side)
            stretch(*length, factor);
    if (crop_rect) {
        const Area area = scale.apply(*crop_rect);
        const auto side = [](double length) { return std::clamp<double>(length, 1, max_side); };
        scaled.crop_rect = Area{area.x, area.y, side(area.width), side(area.height)};
    }

    // Lenses and perspectives count from the centre of the first pixel, which moves with the size.
    const Affine centred = shift_by(-0.5, -0.5).after(scale).after(shift_by(0.5, 0.5));
    if (auto &lens = scaled.correction.lens) {
        for (std::array<double, 4> *camera : {&lens->camera, &lens->ideal}) {
            const auto [x, y] = centred.apply((*camera)[2], (*camera)[3]);
            *camera = {(*camera)[0] * across, (*camera)[1] * down, x, y};
        }
    }
    if (perspective)
        scaled.perspective = Projective::of(centred).after(*perspective);
    scaled.reference_size = input;
    return scaled;
}

std::optional<Size> Framing::own_size() const
{
    return correction.map ? correction.map->size() : perspective ? reference_size : std::nullopt;
}

PreferredSize Framing::preferred_size(const FrameFormat &input, std::optional<Size> meta_crop) const
{
    const Size frame = own_size().value_or(size_in_caps(input));
    if (own_size())
        meta_crop.reset();
    else if (reference_size && reference_size != frame)
        return scaled_to(frame).preferred_size(input, meta_crop);
    PreferredSize preferred = {.pixel_aspect = input.picture.pixel_aspect, .square_pixels = prefers_square_pixels};
    if (crop_rect) {
        preferred.size = crop_rect->rounded_size();
        if (preferred.size.width != crop_rect->width || preferred.size.height != crop_rect->height)
            preferred.exact_ratio = simplest_fraction(crop_rect->width / crop_rect->height);
    } else {
        // A frame whose crop meta leaves too little is refused when it is placed, and has no say in the caps.
        preferred.size =
            crop(whole(meta_crop && leaves_something(margins, *meta_crop) ? *meta_crop : frame), margins).size();
        preferred.cuts_width = margins.is_automatic_across();
        preferred.cuts_height = margins.is_automatic_down();
    }
    if (resize_shorter != 0)
        preferred = {.size = with_shorter_side(area_of(whole(preferred.size)), resize_shorter), .square_pixels = true};
    if (orientation.transposed) {
        preferred.size = oriented(preferred.size, orientation);
        preferred.pixel_aspect = preferred.pixel_aspect.inverted();
        if (preferred.exact_ratio)
            preferred.exact_ratio = preferred.exact_ratio->inverted();
        std::swap(preferred.cuts_width, preferred.cuts_height);
    }
    return preferred;
}

Area Framing::cropped_area(const Rect &bounds, const FrameFormat &input, const FrameFormat &output) const
{
    const Size target = oriented(target_rect.within(whole(output.picture.size)).size(), orientation);
    const Area area = crop_rect ? crop_rect_in(input, *crop_rect, bounds)
                                : area_of(crop(bounds, resolved(margins_in(input, margins), bounds.size(), target)));
    return source_rect.is_set() ? area_of(source_rect.within(enclosing(area, bounds))) : area;
}

Placement Framing::fitted(const Area &area, const Rect &bounds, const FrameFormat &input,
                          const FrameFormat &output) const
{
    const Rect target = target_rect.within(whole(output.picture.size));
    Placement placement;
    if (resize_shorter != 0) {
        Size resized =
            with_shorter_side({0, 0, area.width, area.height * (is_one_field(input) ? 2 : 1)}, resize_shorter);
        resized = oriented(resized, orientation);
        resized.height = is_one_field(output) ? (resized.height + 1) / 2 : resized.height;
        placement = place_centre(area, bounds, orientation, resized, target.size());
    } else {
        placement =
            gstcl::place(area, bounds, pixel_aspect_of(input), orientation, target_rect.is_set() ? Fit::Stretch : fit,
                         target.size(), pixel_aspect_of(output), fit_rounding);
    }
    placement.picture.x += target.x;
    placement.picture.y += target.y;
    return placement;
}

std::vector<Placement> Framing::place(const FrameView &view, const FrameFormat &input, const FrameFormat &output) const
{
    const Framing scaled = scaled_to(size_in_caps(input));
    return warps() || !view.alignments.empty() ? scaled.place_warped(view, input, output)
                                               : scaled.place_plainly(view, input, output);
}

std::vector<Placement> Framing::place_plainly(const FrameView &view, const FrameFormat &input,
                                              const FrameFormat &output) const
{
    const Area shown = cropped_area(view.cropped, input, output);
    if (max_regions == 0)
        return {fitted(shown, view.cropped, input, output)};

    std::vector<Placement> placements(max_regions, {.orientation = orientation});
    for (size_t i = 0; i < std::min(view.regions.size(), placements.size()); i++)
        if (const Rect region = intersect(view.regions[i], enclosing(shown, view.cropped)); !region.empty())
            placements[i] = fitted(area_of(region), view.cropped, input, output);
    return placements;
}

Affine caps_to_frame(const FrameView &view, const FrameFormat &input)
{
    // If the caps have the cropped size, they count from the crop's corner.
    const Rect origin = view.frame != input.picture.size ? view.cropped : Rect{};
    return {{1, 0, 1.0 * origin.x, 0, is_one_field(input) ? 0.5 : 1, 1.0 * origin.y}};
}

WayBack to_upstream(const Placement &placement, const FrameView &view, const FrameFormat &input,
                    const FrameFormat &output)
{
    const Affine to_rows = {{1, 0, 0, 0, is_one_field(output) ? 0.5 : 1, 0}};
    return WayBack(caps_to_frame(view, input).inverse()).after(WayBack(warp_of(placement).after(to_rows)));
}

Orientation orientation_of(GstVideoOrientationMethod direction)
{
    switch (direction) {
    case GST_VIDEO_ORIENTATION_90R:
        return {true, true, false};
    case GST_VIDEO_ORIENTATION_180:
        return {false, true, true};
    case GST_VIDEO_ORIENTATION_90L:
        return {true, false, true};
    case GST_VIDEO_ORIENTATION_HORIZ:
        return {false, true, false};
    case GST_VIDEO_ORIENTATION_VERT:
        return {false, false, true};
    case GST_VIDEO_ORIENTATION_UL_LR:
        return {true, false, false};
    case GST_VIDEO_ORIENTATION_UR_LL:
        return {true, true, true};
    default:
        return {};
    }
}

} // namespace gstcl
