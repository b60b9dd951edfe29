// SPDX-License-Identifier: LGPL-2.1-or-later
// Rectangles and polygons, and the pixels that they touch.
#pragma once

#include "image/geometry.hpp"
#include "image/interval.hpp"

#include <span>
#include <vector>

namespace gstcl {

class Shape {
public:
    explicit Shape(const Area &rectangle) : bounds_(rectangle) {}
    // A polygon may be concave. One that crosses itself holds everything that its outline goes around.
    explicit Shape(std::vector<Point> corners);

    const Area &bounds() const { return bounds_; }
    bool is_polygon() const { return !corners_.empty(); }
    // The map may only scale and shift.
    Shape moved(const Affine &move) const;
    // The pixels within `frame` that the shape touches, however slightly. A rectangle gives one part, and a polygon its
    // runs.
    std::vector<Rect> pixels(const Rect &frame) const;

    bool operator==(const Shape &other) const;

private:
    Area bounds_;
    std::vector<Point> corners_;
};

// Any set of pixels as runs: rectangles of one row, which do not touch within it, in the order of reading.
std::vector<Rect> runs_of(std::span<const Rect> parts);
Rect around_all(std::span<const Rect> parts);

enum class Share { None, Some, All };

// How much of the rectangle the runs hold.
Share share_of(const Rect &rect, std::span<const Rect> runs);

} // namespace gstcl
