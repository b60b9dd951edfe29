// SPDX-License-Identifier: LGPL-2.1-or-later
// Which part of an input frame is shown, and where in the output.
#pragma once

#include "image/warp.hpp"
#include "memory/frame_format.hpp"
#include "metas/region_alignment.hpp"

#include <map>

namespace gstcl {

// All that an input buffer's metas and flags may change from frame to frame.
struct FrameView {
    // A crop meta may make it larger than the caps say.
    Size frame;
    // What the crop meta leaves.
    Rect cropped;
    std::vector<Rect> regions;
    // By the index of their regions.
    std::map<size_t, RegionAlignment> alignments;
    bool interlaced = false;
    // What the masks hide, if the gray world has to leave it out of its measurement.
    std::vector<Rect> masks;

    bool operator==(const FrameView &) const = default;
};

// A field's pixels are twice as tall as the frame's.
Fraction pixel_aspect_of(const FrameFormat &format);

// The view of a buffer without metas or flags.
FrameView plain_view(const FrameFormat &format);

// A rectangle of converter-config. A side that it leaves out reaches to the edge.
struct ConfigRect {
    std::optional<int> x, y, width, height;

    bool is_set() const { return x || y || width || height; }
    // Returns the rectangle within `bounds`. Throws if it is empty there.
    Rect within(const Rect &bounds) const;
    bool operator==(const ConfigRect &) const = default;
};

// The size that an input would best have in the output, after its crop and orientation.
struct PreferredSize {
    Size size;
    Fraction pixel_aspect;
    // Width over height of a crop with fractions of a pixel, which `size` only comes near.
    std::optional<Fraction> exact_ratio;
    // An automatic margin cuts the picture down to what downstream takes along this axis.
    bool cuts_width = false;
    bool cuts_height = false;
    bool square_pixels = false;

    bool operator==(const PreferredSize &) const = default;
};

// The geometry that the properties ask for. The order is lens or map, crop, orientation, rotation, fit.
struct Framing {
    Margins margins;
    // If this is set, the margins are ignored.
    std::optional<Area> crop_rect;
    ConfigRect source_rect;
    Orientation orientation;
    Fit fit = Fit::Stretch;
    FitRounding fit_rounding = FitRounding::Down;
    // If this is not 0, the fit is ignored.
    int resize_shorter = 0;
    bool prefers_square_pixels = false;
    // If this is set, the picture is stretched to fill it, and the fit is ignored.
    ConfigRect target_rect;
    // The number of regions of interest in a batch; 0 for the whole frame.
    unsigned max_regions = 0;
    Correction correction;
    // In degrees clockwise.
    double rotation = 0;
    // Leads from the output to the corrected picture, in OpenCV's coordinates. If it is set, the crop, orientation,
    // rotation and fit are ignored.
    std::optional<Projective> perspective;
    // The input size that the numbers above were measured at. Without one they count the pixels of any input.
    std::optional<Size> reference_size;

    // Whether any of the geometry depends on the input's size.
    bool counts_input_pixels() const;
    // The same geometry in the pixels of an input of this size. A map keeps its entries, and is scaled as it is read.
    Framing scaled_to(Size input) const;
    // The size of the picture before the crop, if that does not follow the input's: a map's own, or under a perspective
    // the reference size, since the matrix leads to an output that does not scale.
    std::optional<Size> own_size() const;
    bool warps() const { return correction.is_set() || rotation != 0 || perspective; }
    // `meta_crop` is the size that the frames' crop metas leave, where that is not the size in the caps.
    PreferredSize preferred_size(const FrameFormat &input, std::optional<Size> meta_crop) const;
    // One placement for each slot of the output. Throws if the crop leaves nothing.
    std::vector<Placement> place(const FrameView &view, const FrameFormat &input, const FrameFormat &output) const;

private:
    // These need a framing that has been scaled to the input.
    std::vector<Placement> place_plainly(const FrameView &view, const FrameFormat &input,
                                         const FrameFormat &output) const;
    std::vector<Placement> place_warped(const FrameView &view, const FrameFormat &input,
                                        const FrameFormat &output) const;
    // What the crop leaves of a picture that fills `bounds`. It may reach beyond them.
    Area cropped_area(const Rect &bounds, const FrameFormat &input, const FrameFormat &output) const;
    Placement fitted(const Area &area, const Rect &bounds, const FrameFormat &input, const FrameFormat &output) const;
};

// Masks and overlays count pixels as the input's caps do. This maps such coordinates to those of the buffer's frame,
// which differ with a crop meta or a single field.
Affine caps_to_frame(const FrameView &view, const FrameFormat &input);

// Maps the output's coordinates to those of the input's caps, as navigation events need.
WayBack to_upstream(const Placement &placement, const FrameView &view, const FrameFormat &input,
                    const FrameFormat &output);

Orientation orientation_of(GstVideoOrientationMethod direction);

} // namespace gstcl
