// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/caps_styles.hpp"
#include "caps/framing.hpp"
#include "caps/hdr_caps.hpp"

namespace gstcl {

// What a video-to-video element may change.
struct AllowedChanges {
    bool format = true;
    bool size = true;

    bool operator==(const AllowedChanges &) const = default;
};

// Given the caps of the pad of `direction`, returns all caps that the other pad could have. The framing matters only
// for an element that cannot resize.
Owned<GstCaps> transform_video_caps(GstPadDirection direction, const GstCaps *caps, AllowedChanges allowed,
                                    const Framing &framing);

// Whether an element that cannot resize allows the same caps with either framing.
bool changes_size_alike(const Framing &a, const Framing &b);

// What the output would be if downstream had no wishes.
struct PreferredOutput {
    // The input's caps, with any override of their colorimetry.
    const GstCaps *input = nullptr;
    PreferredSize size;
    CapsStyle style = CapsStyle::Plain;
    ToneMapping tone_mapping = ToneMapping::Auto;
    // The input's own caps say HDR, even if an override says otherwise.
    bool tagged_hdr = false;
};

// Picks the candidate that changes least: first the size, then the format, then the colours. Within one candidate it
// chooses as videoconvertscale does. Empty if none is usable.
Owned<GstCaps> fixate_video_caps(const GstCaps *candidates, const PreferredOutput &preferred);

} // namespace gstcl
