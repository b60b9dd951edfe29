// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

namespace gstcl {

struct Size {
    int width = 0;
    int height = 0;

    bool operator==(const Size &) const = default;
};

struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    Size size() const { return {width, height}; }
    // Left, top, right and bottom, all inclusive.
    std::array<int, 4> corners() const { return {x, y, x + width - 1, y + height - 1}; }
    bool empty() const { return width <= 0 || height <= 0; }
    bool operator==(const Rect &) const = default;
};

// A rectangle whose edges need not lie between pixels.
struct Area {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    // The nearest whole size within the limits of a frame.
    Size rounded_size() const;
    bool operator==(const Area &) const = default;
};

// A margin with this value is whatever makes the picture as large as the output.
constexpr int automatic_margin = -1;

struct Margins {
    int left = 0;
    int right = 0;
    int top = 0;
    int bottom = 0;

    bool is_automatic_across() const { return left == automatic_margin || right == automatic_margin; }
    bool is_automatic_down() const { return top == automatic_margin || bottom == automatic_margin; }
    // Whether any of them is a number of pixels, and not 0 or automatic.
    bool counts_pixels() const { return left > 0 || right > 0 || top > 0 || bottom > 0; }
    bool operator==(const Margins &) const = default;
};

struct Fraction {
    int numerator = 1;
    int denominator = 1;

    Fraction inverted() const { return {denominator, numerator}; }
    bool operator==(const Fraction &) const = default;
};

// Whether the output's rows run along the input's columns, and which of the output's axes run backwards.
struct Orientation {
    bool transposed = false;
    bool mirrored_across = false;
    bool mirrored_down = false;

    bool operator==(const Orientation &) const = default;
};

enum class Fit { Stretch, Letterbox, LetterboxTopLeft, Crop };

// How the side of a letterboxed picture that falls short of the output is rounded.
enum class FitRounding { Down, Nearest };

// x' = m[0] x + m[1] y + m[2] and y' = m[3] x + m[4] y + m[5].
struct Affine {
    std::array<double, 6> m = {1, 0, 0, 0, 1, 0};

    std::array<double, 2> apply(double x, double y) const;
    // The smallest rounded rectangle around the mapped one.
    Rect apply(const Rect &rect) const;
    Area apply(const Area &area) const;
    Affine after(const Affine &first) const;
    Affine inverse() const;
    bool operator==(const Affine &) const = default;
};

// How much of each side of a region is not shown, in pixels and fractions of one. A filter still reads those pixels.
struct Inset {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    bool operator==(const Inset &) const = default;
};

struct Warp;

// A region of the input, and the picture that it becomes in the output.
struct Placement {
    Rect region;
    Rect picture;
    Orientation orientation;
    Inset inset;
    // If it is set, it alone leads from the picture to the source, and the region is all that may be read.
    std::shared_ptr<const Warp> warp;

    // For a placement without a warp.
    Affine to_source() const;
    // The pixels of the region that are in the picture, wholly or in part.
    Rect shown() const;
    bool scales() const;
    bool operator==(const Placement &) const = default;
};

Rect whole(Size size);
Area area_of(const Rect &rect);
// Stretches a picture of one size to fill the other.
Affine scaling_between(Size from, Size to);
// For rectangles as metas hold them, whose sums may overflow.
Rect clamp_rect(unsigned x, unsigned y, unsigned width, unsigned height, const Rect &bounds);
Rect intersect(const Rect &a, const Rect &b);
// An empty one adds nothing.
Rect around_both(const Rect &a, const Rect &b);
// A side is 0 or less if they do not meet.
Area overlap(const Area &a, const Area &b);
// In these two, automatic margins count as 0. crop() throws if nothing is left.
bool leaves_something(const Margins &margins, Size size);
Rect crop(const Rect &rect, const Margins &margins);
// Gives automatic margins the values that cut `input` down to `wanted`, as videocrop does.
Margins resolved(Margins margins, Size input, Size wanted);
// With each edge moved to the nearest pixel's.
Rect rounded(const Area &area);
// The pixels within `bounds` that the area touches.
Rect enclosing(const Area &area, const Rect &bounds);
Size oriented(Size size, const Orientation &orientation);
// Fits a region of the input into an output of this size. The two aspects are those of the pixels.
Placement place(const Rect &region, Fraction input_aspect, const Orientation &orientation, Fit fit, Size output,
                Fraction output_aspect, FitRounding rounding = FitRounding::Down);
// The part of the area that lies outside `bounds` has no source, and becomes border. Throws if that is all of it.
Placement place(const Area &area, const Rect &bounds, Fraction input_aspect, const Orientation &orientation, Fit fit,
                Size output, Fraction output_aspect, FitRounding rounding = FitRounding::Down);
// The part of the placement whose picture lies within `bounds`. Empty if there is none.
std::optional<Placement> clipped(const Placement &placement, const Rect &bounds);

std::string to_string(Size size);
std::string to_string(const Rect &rect);

} // namespace gstcl
