// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/caps_styles.hpp"
#include "elements/settings.hpp"

namespace gstcl {

// What a video-to-video element may change.
struct Freedom {
    bool format = true;
    bool size = true;
};

// All caps that the other pad could have, given these on the pad of `direction`.
Owned<GstCaps> transform_video_caps(GstPadDirection direction, const GstCaps *caps, Freedom freedom,
                                    const Shape &shape);

// What the output would best be.
struct OutputWish {
    // The input's caps, with any override of their colorimetry.
    const GstCaps *input = nullptr;
    // After crop and orientation.
    Size size;
    Fraction pixel_aspect;
    bool square_pixels = false;
    CapsStyle style = CapsStyle::Plain;
};

// Picks from the candidates as videoconvertscale does. Empty if none is usable.
Owned<GstCaps> fixate_video_caps(const GstCaps *candidates, const OutputWish &wish);

} // namespace gstcl
