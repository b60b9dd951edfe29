// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/geometry.hpp"

#include <gst/video/video.h>

#include <optional>

namespace gstcl {

// The turned or aligned crop that a region of interest asks for, in its parameter structure named `opencl`.
struct RegionAlignment {
    // The region's box. It is not clamped to the frame, because that would move its centre.
    Rect box;
    // How far the box is turned, in degrees clockwise.
    double angle = 0;
    // From the slot to the frame. It takes the place of the box and the angle.
    std::optional<Affine> to_source;
    // What is wrong with the parameters, or null.
    const char *fault = nullptr;

    bool operator==(const RegionAlignment &) const = default;
};

// Empty for a region without such parameters.
std::optional<RegionAlignment> alignment_of(const GstVideoRegionOfInterestMeta &region);

// Leads from a turned box's own axes, which cross at its centre, to the frame.
Affine axes_of(const RegionAlignment &turned);
// Returns the alignment that selects the same crop once the picture around the region has been moved by `move`, and the
// region's box has become `moved`.
RegionAlignment moved_alignment(const RegionAlignment &alignment, const Affine &move, const Rect &moved);
// Writes the angle or the map into the region's parameters. The region's box is not changed.
void set_alignment(GstVideoRegionOfInterestMeta &region, const RegionAlignment &alignment);

} // namespace gstcl
