// SPDX-License-Identifier: LGPL-2.1-or-later
// How the places in one picture, the origin, become places in another, the target.
#pragma once

#include "image/warp.hpp"
#include "support/versions.hpp"

#include <functional>

namespace gstcl {

// Where the shown part of a box of the placement's source is in its output. Empty if there is none.
Rect moved_box(const Rect &box, const Placement &placement);

// What GStreamer's metas take to move themselves from one rectangle to another. The map counts from their corners.
MatrixTransform matrix_transform(const GstVideoInfo &input, const Rect &from, const GstVideoInfo &output,
                                 const Rect &to, const Affine &map);

// A warp only leads back, so a movement is a way back from each of the two pictures to a source that they share. For a
// converter that source is the origin. For a model's results it is usually the target.
class Movement {
public:
    // Everything stays where it is.
    Movement() = default;
    // From the source of a placement to its output.
    Movement(Size source, const Placement &placement, Size output);
    // A box becomes the pixels that it touches, so that it never loses any of its object.
    Movement(Size origin, WayBack from_origin, Size target, WayBack from_target, Size source);

    Size origin() const { return origin_; }
    Size target() const { return target_; }
    // Where the shown part of a box goes. Empty if there is none.
    Rect apply(const Rect &box) const { return move_box_(box); }
    // Empty unless one affine map describes the whole movement.
    std::optional<Affine> affine() const;
    // The affine map that best matches the movement for a box that became `moved`. Empty if it would have no inverse.
    std::optional<Affine> affine_for(const Rect &box, const Rect &moved) const;
    // The place in the origin that goes to this point of the target, searched from `guess`. NaN if there is none.
    Point origin_of(Point point, Point guess) const;

private:
    Size origin_;
    Size target_;
    WayBack from_origin_;
    WayBack from_target_;
    std::function<Rect(const Rect &)> move_box_ = [](const Rect &box) { return box; };
};

} // namespace gstcl
