// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "settings/colour_settings.hpp"
#include "settings/mask_settings.hpp"
#include "settings/raw_settings.hpp"
#include "settings/settings.hpp"
#include "settings/warp_settings.hpp"

namespace gstcl {

enum class FitChoice { Auto, Stretch, Letterbox, LetterboxTopLeft, Crop };

// The properties that the converters and cltensor share: geometry, the filter and the description of the input.
struct PictureSettings : Settings, WarpSettings, ColourSettings, RawSettings, MaskSettings {
    Method method = Method::Bilinear;
    int crop_left = 0;
    int crop_right = 0;
    int crop_top = 0;
    int crop_bottom = 0;
    Numbers crop_rect;
    Numbers reference_size;
    GstVideoOrientationMethod video_direction = GST_VIDEO_ORIENTATION_IDENTITY;
    FitChoice fit = FitChoice::Auto;
    FitRounding fit_rounding = FitRounding::Down;
    int resize_shorter = 0;
    unsigned border_argb = 0xff000000;
    std::string input_colorimetry;
    OverlayMode overlays = OverlayMode::Auto;
    bool draw_regions = false;
    std::string region_labels;
    double min_confidence = 0;

    Job job(const Negotiated *earlier) const override;
    void review(Job &job, const FrameFormat &input, const FrameFormat &output) const override;
    bool follows_tag() const override { return video_direction == GST_VIDEO_ORIENTATION_AUTO && perspective.empty(); }
    Framing framing() const override;
    bool counts_input_pixels() const override { return !masks.empty() || Settings::counts_input_pixels(); }
    OverlayMode overlay_mode() const override { return overlays; }

    // The part of review() that scales the masks to the input, and warns of geometry that does not suit it.
    void fit_to_input(Job &job, Size input) const;
};

void install_picture_properties(const PropertyInstaller &add);
// Only method, crop-rect, reference-size and video-direction.
void install_resampling_properties(const PropertyInstaller &add);

} // namespace gstcl
