// SPDX-License-Identifier: LGPL-2.1-or-later
// Geometry that is no scaled rectangle: turns, perspective, lenses and maps.
#pragma once

#include "image/pixel_map.hpp"

#include <memory>
#include <optional>

namespace gstcl {

// A position this near to an edge counts as inside it, and one this near to a tie between two samples takes the later.
// So cases that are exact in theory come out the same in single and in double precision.
constexpr double warp_slack = 1.0 / 512;

// By rows. x' = (m[0] x + m[1] y + m[2]) / w and y' = (m[3] x + m[4] y + m[5]) / w, where w = m[6] x + m[7] y + m[8].
struct Projective {
    std::array<double, 9> m = {1, 0, 0, 0, 1, 0, 0, 0, 1};

    static Projective of(const Affine &affine);
    Projective after(const Projective &first) const;
    // Empty for a matrix that is singular, or not finite.
    std::optional<Projective> inverse() const;
    bool is_affine() const { return m[6] == 0 && m[7] == 0; }
    bool operator==(const Projective &) const = default;
};

enum class LensModel { Pinhole, Fisheye };

// A calibration, as OpenCV gives it.
struct Lens {
    LensModel model = LensModel::Pinhole;
    // fx, fy, cx and cy of the real camera, and of the ideal one that would take the corrected picture.
    std::array<double, 4> camera = {1, 1, 0, 0};
    std::array<double, 4> ideal = {1, 1, 0, 0};
    // k1, k2, p1, p2, k3 to k6, s1 to s4, and tau x and y of a pinhole, or k1 to k4 of a fisheye.
    std::array<double, 14> distortion = {};

    // From the corrected picture to the plane one unit before the camera, and from there to the input.
    Affine to_rays() const;
    Affine from_rays() const;
    // Whether a pinhole has OpenCV's thin prism or tilted sensor, the last six coefficients.
    bool has_prism_or_tilt() const;
    // From that plane, after the distortion, onto the tilted sensor. m[1], m[2] and m[5] are 0, and m[8] is 1.
    Projective tilt() const;
    bool operator==(const Lens &) const = default;
};

// What makes the input flat before it is cropped: a lens, a map, or neither.
struct Correction {
    std::optional<Lens> lens;
    std::shared_ptr<const PixelMap> map;
    // See PixelMap::at().
    double longest_step = 0;

    bool is_set() const { return lens || map; }
    bool operator==(const Correction &) const = default;
};

// Leads from a point of the output to the source, in three parts: `to_flat`, the correction and `to_frame`. The flat
// picture is the input as it looks once a lens or a map has corrected it. Pixel i spans i to i + 1 here, unlike in the
// numbers of a lens or a map.
struct Warp {
    Projective to_flat;
    Correction correction;
    // From the correction's result to the buffer's pixels. It only scales and shifts.
    Affine to_frame;
    // The part of the flat picture that the crop leaves.
    Area shown = {-0x1p40, -0x1p40, 0x1p41, 0x1p41};

    // NaN behind the camera, which is where the divisor of `to_flat` is not positive.
    Point flat(Point output) const;
    // NaN there too, and in a map's hole.
    Point source(Point output) const;
    // Bounds on what the two above return for any point in this part of the output.
    Extents flat(const Extents &output) const;
    Extents source(const Extents &output) const;

    // Empty if the warp is not affine.
    std::optional<Affine> affine() const;
    // The same for an output whose coordinates `first` turns into this one's.
    Warp after(const Affine &first) const;
    bool operator==(const Warp &) const = default;
};

// Any number of warps in a row, such as those of several elements, from the last output back to the first source.
class WayBack {
public:
    WayBack() = default;
    explicit WayBack(const Affine &affine) : warps_{Warp{Projective::of(affine)}} {}
    explicit WayBack(Warp warp) : warps_{std::move(warp)} {}

    WayBack after(const WayBack &first) const;
    // What is left of this way without its last part, `rest`. Empty if it does not end so, and `rest` is not affine.
    std::optional<WayBack> up_to(const WayBack &rest) const;
    Point apply(Point point) const;
    // Bounds on what apply() returns for any of these points. They are empty if all the points lie in holes of a map.
    Extents bounds(Extents points) const;
    std::optional<Affine> affine() const;
    // The affine map that best matches this way around a point. Empty if that map has no inverse.
    std::optional<Affine> affine_near(Point point) const;

private:
    std::vector<Warp> warps_;
};

Affine shift_by(double x, double y);
// The same warp for a source whose pixels have been scaled and shifted by `move`.
std::shared_ptr<const Warp> with_source_moved(Warp warp, const Affine &move);
// The first warp that any of the placements has, or null. All slots of a batch have the same correction.
const Warp *warp_among(const std::vector<Placement> &placements);
// The placement's own warp, or one that does what its rectangles say.
Warp warp_of(const Placement &placement);
// Whether a point of the output lies over the crop and the region, give or take `slack`.
bool has_source(const Warp &warp, const Rect &region, Point output, double slack = warp_slack);

} // namespace gstcl
