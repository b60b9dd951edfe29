// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/picture_settings.hpp"

#include "support/error.hpp"
#include "support/log.hpp"

#include <algorithm>
#include <cmath>

namespace gstcl {
namespace {

EnumType<Method> methods()
{
    return enum_type<Method>(
        "GstClScaleMethod",
        {{Method::Nearest, "nearest-neighbour", "Nearest neighbour"},
         {Method::Bilinear, "bilinear", "Bilinear with two taps, the fastest that blends"},
         {Method::FourTap, "4-tap", "Sinc with four taps"},
         {Method::Lanczos, "lanczos", "Lanczos"},
         {Method::Bilinear2, "bilinear2", "Bilinear, widened when reducing so that it does not alias"},
         {Method::Sinc, "sinc", "Sinc"},
         {Method::Hermite, "hermite", "Hermite cubic"},
         {Method::Spline, "spline", "Cubic B-spline"},
         {Method::Catrom, "catrom", "Catmull-Rom cubic"},
         {Method::Mitchell, "mitchell", "Mitchell cubic"},
         {Method::PillowBilinear, "pillow-bilinear", "As Pillow's BILINEAR"},
         {Method::PillowBicubic, "pillow-bicubic", "As Pillow's BICUBIC"},
         {Method::OpencvLinear, "opencv-linear", "As OpenCV's INTER_LINEAR"},
         {Method::OpencvArea, "opencv-area", "As OpenCV's INTER_AREA"}});
}

EnumType<FitChoice> fits()
{
    return enum_type<FitChoice>(
        "GstClFit",
        {{FitChoice::Auto, "auto", "Letterbox if add-borders is set, else stretch"},
         {FitChoice::Stretch, "stretch", "Fill the output, whatever its aspect"},
         {FitChoice::Letterbox, "letterbox", "Keep the aspect, with bars on both sides"},
         {FitChoice::LetterboxTopLeft, "letterbox-top-left", "Keep the aspect, with a bar on the right or below"},
         {FitChoice::Crop, "crop", "Keep the aspect, and cut off what does not fit"}});
}

Fit fit_of(FitChoice choice)
{
    switch (choice) {
    case FitChoice::Stretch:
        return Fit::Stretch;
    case FitChoice::LetterboxTopLeft:
        return Fit::LetterboxTopLeft;
    case FitChoice::Crop:
        return Fit::Crop;
    default:
        return Fit::Letterbox;
    }
}

// Returns nothing unless the numbers are a usable rectangle.
std::optional<Area> area_in(const Numbers &numbers)
{
    const auto within_limit = [](double number) { return std::abs(number) <= max_side; };
    if (numbers.size() != 4 || !std::ranges::all_of(numbers, within_limit) || numbers[2] < 1 || numbers[3] < 1)
        return std::nullopt;
    return Area{numbers[0], numbers[1], numbers[2], numbers[3]};
}

// Returns nothing unless the numbers are a usable size.
std::optional<Size> reference_size_in(const Numbers &numbers)
{
    const auto is_side = [](double number) {
        return number >= 1 && number <= max_side && number == std::floor(number);
    };
    if (numbers.size() != 2 || !std::ranges::all_of(numbers, is_side))
        return std::nullopt;
    return Size{static_cast<int>(numbers[0]), static_cast<int>(numbers[1])};
}

} // namespace

void install_resampling_properties(const PropertyInstaller &add)
{
    using Self = PictureSettings;
    add(&Self::method, {"method", "Method", "The filter that resizes"}, methods());
    add(&Self::crop_rect, {"crop-rect", "Crop rectangle",
                           "<x,y,width,height> of the part to show, in input pixels and fractions of one, inside any "
                           "crop meta. Unless it is empty, it overrides any crop-left and its kin"});
    add(&Self::reference_size,
        {.name = "reference-size",
         .nick = "Reference size",
         .blurb = "<width,height> of the input at which masks, crops, the lens, the map and perspective were measured. "
                  "They then scale with the input. Empty: they count the pixels of any input",
         .is_safeguard = true,
         .yields_alone = true});
    // The interface GstVideoDirection declares this property with G_PARAM_CONSTRUCT.
    add(&Self::video_direction,
        {"video-direction", "Video direction",
         "Rotates or flips the picture after the crop; auto follows the orientation tag",
         static_cast<GParamFlags>(controllable | G_PARAM_CONSTRUCT)},
        EnumType<GstVideoOrientationMethod>{GST_TYPE_VIDEO_ORIENTATION_METHOD});
}

void install_picture_properties(const PropertyInstaller &add)
{
    using Self = PictureSettings;
    install_resampling_properties(add);
    const auto add_margin = [&](int Self::*member, const char *name, const char *nick, const char *blurb) {
        add(member, {name, nick, blurb, controllable}, automatic_margin, G_MAXINT);
    };
    add_margin(&Self::crop_left, "crop-left", "Crop left",
               "Input pixels to cut off on the left, inside any crop meta. -1: as the output's size needs");
    add_margin(&Self::crop_right, "crop-right", "Crop right",
               "Input pixels to cut off on the right, inside any crop meta. -1: as the output's size needs");
    add_margin(&Self::crop_top, "crop-top", "Crop top",
               "Input pixels to cut off at the top, inside any crop meta. -1: as the output's size needs");
    add_margin(&Self::crop_bottom, "crop-bottom", "Crop bottom",
               "Input pixels to cut off at the bottom, inside any crop meta. -1: as the output's size needs");
    install_warp_properties(add);
    install_colour_properties(add);
    add(&Self::fit, {"fit", "Fit", "How the cropped and oriented picture fills the output"}, fits());
    add(&Self::fit_rounding, {"fit-rounding", "Fit rounding", "How a letterboxed picture's shorter side is rounded"},
        enum_type<FitRounding>("GstClFitRounding",
                               {{FitRounding::Down, "down", "Down, as videoscale does"},
                                {FitRounding::Nearest, "nearest", "As Ultralytics' letterbox does"}}));
    add(&Self::resize_shorter,
        {"resize-shorter", "Resize the shorter side",
         "In place of fit, resize the shorter side to this and cut the output from the centre, as torchvision's Resize "
         "and CenterCrop do. 0: off",
         controllable},
        0, max_side);
    add(&Self::border_argb, {"border-color", "Border color", "The color of the bars, as 0xAARRGGBB", controllable}, 0,
        G_MAXUINT);
    add(&Self::input_colorimetry, {"input-colorimetry", "Input colorimetry",
                                   "Overrides a wrong tag in the input's caps, as in bt709 or 1:4:7:1"});
    install_raw_properties(add);
    add(&Self::overlays, {"overlays", "Overlays", "What becomes of the overlay compositions on the input"},
        enum_type<OverlayMode>("GstClOverlayMode",
                               {{OverlayMode::Auto, "auto", "Blend them, unless downstream takes overlays"},
                                {OverlayMode::Blend, "blend", "Blend them into the picture"},
                                {OverlayMode::Forward, "forward", "Move them with the picture, and pass them on"}}));
    install_mask_properties(add);
    add(&Self::draw_regions,
        {"draw-regions", "Draw regions", "Outline regions of interest and the boxes of detected objects"});
    add(&Self::region_labels,
        {"region-labels", "Region labels",
         "The labels, with commas between them, of the detections that fill a batch and are outlined. Empty: all"});
    add(&Self::min_confidence,
        {"min-confidence", "Minimum confidence",
         "Detections that are less sure than this fill no batch and are not outlined", controllable},
        0, 1);
}

Framing PictureSettings::framing() const
{
    Framing framing = {.margins = {crop_left, crop_right, crop_top, crop_bottom},
                       .crop_rect = area_in(crop_rect),
                       .orientation = orientation_of(follows_tag() ? tagged_direction : video_direction),
                       .fit = fit_of(fit),
                       .fit_rounding = fit_rounding,
                       .resize_shorter = resize_shorter,
                       .prefers_square_pixels = fit != FitChoice::Auto,
                       .reference_size = reference_size_in(reference_size)};
    try {
        add_warp(framing);
    } catch (const Error &error) {
        GST_DEBUG("leaving a bad warp for job() to refuse: %s", error.what());
    }
    return framing;
}

Job PictureSettings::job(const Negotiated *earlier) const
{
    Job job = Settings::job(earlier);
    if (!reference_size.empty() && !job.framing.reference_size)
        throw FaultySafeguard(concat("reference-size is no size. Give it <width,height> as whole numbers from 1 to ",
                                     max_side, ", or <> for none."));
    if (video_direction == GST_VIDEO_ORIENTATION_CUSTOM)
        throw Error(Error::Kind::Settings,
                    "video-direction=custom cannot be honoured. Choose one of the eight orientations, or auto.");
    add_warp(job.framing);
    add_colour(job);
    if (!perspective.empty() &&
        (Margins{crop_left, crop_right, crop_top, crop_bottom} != Margins{} || !crop_rect.empty() ||
         video_direction != GST_VIDEO_ORIENTATION_IDENTITY || rotation != 0 || resize_shorter != 0))
        job.warnings.emplace_back(
            "perspective replaces the crop, video-direction, rotation and resize-shorter, so they "
            "have no effect. Leave them at their defaults.");
    if (!crop_rect.empty() && !area_in(crop_rect))
        throw Error(Error::Kind::Settings, "crop-rect=<", join(crop_rect, ","),
                    "> is no rectangle. Give it <x,y,width,height>, with sides from 1 to ", max_side,
                    ", or <> for none.");
    if (!input_colorimetry.empty() && !parse_colorimetry(input_colorimetry.c_str()))
        throw Error(Error::Kind::Settings, "input-colorimetry=", input_colorimetry,
                    " is no colorimetry. Give a name such as bt709, or range:matrix:transfer:primaries.");
    job.input_colorimetry = input_colorimetry;
    job.options.filtering.method = method;
    job.options.border_argb = border_argb;
    add_raw_options(job);
    add_masks(job);
    job.draws_regions = draw_regions;
    job.regions = {Labels(region_labels), min_confidence};
    return job;
}

void PictureSettings::review(Job &job, const FrameFormat &input, const FrameFormat &output) const
{
    review_warp(job, input, output);
    review_colour(job, input, output);
    review_raw_options(job, input);
    fit_to_input(job, size_in_caps(input));
}

void PictureSettings::fit_to_input(Job &job, Size input) const
{
    const std::optional<Size> reference = job.framing.reference_size;
    // Sizes such as 854x480 and 1920x1088 miss their nominal shape by less than this.
    constexpr double shape_tolerance = 0.02;
    if (const Affine scale = scaling_between(reference.value_or(input), input);
        reference && std::abs(scale.m[0] / scale.m[4] - 1) > shape_tolerance && counts_input_pixels())
        job.warnings.push_back(concat("The ", to_string(input), " input has another shape than the reference-size of ",
                                      to_string(*reference),
                                      ", so the geometry is stretched. If the camera shows another view at this size, "
                                      "measure the geometry again."));
    fit_masks(job, input);
}

} // namespace gstcl
