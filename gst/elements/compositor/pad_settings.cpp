// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/compositor/pad_settings.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// An absurd pixel aspect must not overflow the sums of positions and lengths.
int scaled_length(int length, guint64 numerator, guint64 denominator)
{
    constexpr guint64 longest = 1 << 24;
    return static_cast<int>(std::min(gst_util_uint64_scale(length, numerator, denominator), longest));
}

// Where the pixel aspects differ, one side changes. compositor chooses it like this.
Size with_output_aspect(Size size, Fraction input_aspect, Fraction output_aspect)
{
    guint across = 0;
    guint down = 0;
    if (!gst_video_calculate_display_ratio(&across, &down, size.width, size.height, input_aspect.numerator,
                                           input_aspect.denominator, output_aspect.numerator,
                                           output_aspect.denominator))
        return {};
    if (size.height % across != 0 && size.width % down == 0)
        return {size.width, scaled_length(size.width, down, across)};
    return {scaled_length(size.height, across, down), size.height};
}

Rect centred_in(Size room, const PreferredSize &picture, Fraction output_aspect)
{
    guint across = 0;
    guint down = 0;
    if (!gst_video_calculate_display_ratio(&across, &down, picture.size.width, picture.size.height,
                                           picture.pixel_aspect.numerator, picture.pixel_aspect.denominator,
                                           output_aspect.numerator, output_aspect.denominator))
        return {};
    const GstVideoRectangle shape = {0, 0, room.width, scaled_length(room.width, down, across)};
    const GstVideoRectangle bounds = {0, 0, room.width, room.height};
    GstVideoRectangle centred = {};
    if (shape.h > 0)
        gst_video_center_rect(&shape, &bounds, &centred, TRUE);
    return {centred.x, centred.y, centred.w, centred.h};
}

} // namespace

void install_pad_properties(const PropertyInstaller &add)
{
    using Self = PadSettings;
    add(&Self::x, {"xpos", "X position", "Of the picture's left edge in the output", controllable}, G_MININT, G_MAXINT);
    add(&Self::y, {"ypos", "Y position", "Of the picture's top edge in the output", controllable}, G_MININT, G_MAXINT);
    add(&Self::width, {"width", "Width", "Of the picture in the output. Below 0: as it is", controllable}, G_MININT,
        G_MAXINT);
    add(&Self::height, {"height", "Height", "Of the picture in the output. Below 0: as it is", controllable}, G_MININT,
        G_MAXINT);
    add(&Self::alpha, {"alpha", "Alpha", "The picture's opacity", controllable}, 0, 1);
    add(&Self::blend, {"operator", "Operator", "How the picture meets what lies below it", controllable},
        enum_type<Blend>("GstClCompositorOperator", {{Blend::Source, "source", "It replaces that, alpha included"},
                                                     {Blend::Over, "over", "It is blended over that"},
                                                     {Blend::Add, "add", "As over, but the alphas are added"}}));
    add(&Self::sizing, {"sizing-policy", "Sizing policy", "How the picture fills width and height", controllable},
        enum_type<Sizing>("GstClCompositorSizingPolicy",
                          {{Sizing::Stretch, "none", "It is stretched"},
                           {Sizing::KeepAspect, "keep-aspect-ratio", "It keeps its aspect, and is centred"}}));
    add(&Self::premultiplied,
        {"premultiplied", "Premultiplied", "The input's colors have already been multiplied by its alpha"});
    install_resampling_properties(add);
    install_mask_properties(add);
    install_converter_config(add);
}

Job PadSettings::job(const Negotiated *earlier) const
{
    if (std::max(width, height) > max_side)
        throw Error(Error::Kind::Settings, "width=", width, " height=", height, " is beyond the limit of ", max_side,
                    " pixels a side. To show a part of the picture that large, use crop-rect.");
    return ConverterSettings::job(earlier);
}

Rect PadSettings::box(const FrameFormat &input, const SizeRules &rules) const
{
    const PreferredSize picture = framing().preferred_size(input, std::nullopt);
    const auto side = [&rules](int asked, int own) {
        return asked < 0 || (asked == 0 && rules.zero_is_unscaled) ? own : std::min(asked, max_side);
    };
    const Size room = {side(width, picture.size.width), side(height, picture.size.height)};
    if (whole(room).empty())
        return {};
    return sizing == Sizing::KeepAspect ? centred_in(room, picture, rules.output_aspect)
                                        : whole(with_output_aspect(room, picture.pixel_aspect, rules.output_aspect));
}

} // namespace gstcl
