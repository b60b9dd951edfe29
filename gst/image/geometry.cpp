// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/geometry.hpp"

#include "image/frame_layout.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace gstcl {
namespace {

// Keeps a length that is whole in exact arithmetic from being rounded down.
constexpr double length_slack = 1e-7;

Rect between(int64_t left, int64_t top, int64_t right, int64_t bottom, const Rect &bounds)
{
    const auto in_x = [&](int64_t x) {
        return static_cast<int>(std::clamp<int64_t>(x, bounds.x, bounds.x + bounds.width));
    };
    const auto in_y = [&](int64_t y) {
        return static_cast<int>(std::clamp<int64_t>(y, bounds.y, bounds.y + bounds.height));
    };
    return {in_x(left), in_y(top), in_x(right) - in_x(left), in_y(bottom) - in_y(top)};
}

// The largest size within `size` whose aspect is `ratio` times that of `size`. `rounding` is added before a side is cut
// to whole pixels.
Size reshape(Size size, double ratio, double rounding)
{
    const auto shrink = [&](int length, double factor) {
        return std::max(1, static_cast<int>(length * factor + rounding + length_slack));
    };
    return ratio < 1 ? Size{shrink(size.width, ratio), size.height} : Size{size.width, shrink(size.height, 1 / ratio)};
}

// As Ultralytics' letterbox has it, with Python's round(): a half goes to the even number.
Size reshape_to_nearest(Size size, double ratio)
{
    const auto nearest = [](double length) {
        const double halves = std::round(2 * length);
        return std::max(
            1, static_cast<int>(std::lrint(std::abs(2 * length - halves) < length_slack ? halves / 2 : length)));
    };
    return ratio < 1 ? Size{nearest(size.width * ratio), size.height} : Size{size.width, nearest(size.height / ratio)};
}

Rect centred(Size size, const Rect &in)
{
    return {in.x + (in.width - size.width) / 2, in.y + (in.height - size.height) / 2, size.width, size.height};
}

double display_aspect(Size size, Fraction pixel_aspect)
{
    return static_cast<double>(size.width) * pixel_aspect.numerator / size.height / pixel_aspect.denominator;
}

// The ends of a span within its bounds. One that misses a whole number only by rounding is put on it.
std::array<double, 2> clamped_ends(double start, double length, int bound_start, int bound_length)
{
    std::array<double, 2> ends = {start, start + length};
    for (double &end : ends) {
        end = std::clamp<double>(end, bound_start, bound_start + bound_length);
        if (std::abs(end - std::round(end)) < length_slack)
            end = std::round(end);
    }
    return ends;
}

Area clamped(const Area &area, const Rect &bounds)
{
    const auto [left, right] = clamped_ends(area.x, area.width, bounds.x, bounds.width);
    const auto [top, bottom] = clamped_ends(area.y, area.height, bounds.y, bounds.height);
    return {left, top, right - left, bottom - top};
}

Area inside_inset(const Rect &region, const Inset &inset)
{
    return {region.x + inset.left, region.y + inset.top, region.width - inset.left - inset.right,
            region.height - inset.top - inset.bottom};
}

Affine area_to_source(const Area &area, const Rect &picture, const Orientation &orientation)
{
    const auto to_unit = [](int start, int length, bool mirrored) {
        const double step = 1.0 / length;
        return mirrored ? std::array{-step, 1 + start * step} : std::array{step, -start * step};
    };
    const auto [across_step, across_start] = to_unit(picture.x, picture.width, orientation.mirrored_across);
    const auto [down_step, down_start] = to_unit(picture.y, picture.height, orientation.mirrored_down);
    const Affine unit = orientation.transposed ? Affine{{0, down_step, down_start, across_step, 0, across_start}}
                                               : Affine{{across_step, 0, across_start, 0, down_step, down_start}};
    return Affine{{area.width, 0, area.x, 0, area.height, area.y}}.after(unit);
}

// The part of the area that is shown, and where it goes in the output. `wider` is the area's display aspect over the
// output's.
std::pair<Area, Rect> fitted(Area area, double wider, bool transposed, Fit fit, Size output)
{
    // The nearest size, since rounding down would make a bar of one pixel come and go during a zoom.
    const Size boxed = reshape(output, wider, 0.5);
    if (fit == Fit::Letterbox || fit == Fit::LetterboxTopLeft)
        return {area, fit == Fit::Letterbox ? centred(boxed, whole(output)) : whole(boxed)};
    if (fit == Fit::Crop) {
        const double ratio = transposed ? wider : 1 / wider;
        const double width = area.width * std::min(ratio, 1.0);
        const double height = area.height / std::max(ratio, 1.0);
        area = {area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height};
    }
    return {area, whole(output)};
}

// The placement whose picture shows what `to_source` maps it to, as far as that lies within `bounds`.
std::optional<Placement> showing(const Affine &to_source, const Rect &bounds, const Rect &picture,
                                 const Orientation &orientation)
{
    const Area shown = clamped(to_source.apply(area_of(picture)), bounds);
    const Rect region = enclosing(shown, bounds);
    if (picture.empty() || region.empty())
        return std::nullopt;
    const auto part = [](double fraction) { return fraction < length_slack ? 0 : fraction; };
    return Placement{region,
                     picture,
                     orientation,
                     {shown.x - region.x, shown.y - region.y, part(region.x + region.width - (shown.x + shown.width)),
                      part(region.y + region.height - (shown.y + shown.height))}};
}

} // namespace

Size Area::rounded_size() const
{
    const auto side = [](double length) {
        return static_cast<int>(std::lround(std::clamp<double>(length, 1, max_side)));
    };
    return {side(width), side(height)};
}

std::array<double, 2> Affine::apply(double x, double y) const
{
    return {m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]};
}

Rect Affine::apply(const Rect &rect) const
{
    return rounded(apply(area_of(rect)));
}

Area Affine::apply(const Area &area) const
{
    const auto [x0, y0] = apply(area.x, area.y);
    const auto [x1, y1] = apply(area.x + area.width, area.y + area.height);
    return {std::min(x0, x1), std::min(y0, y1), std::abs(x1 - x0), std::abs(y1 - y0)};
}

Affine Affine::after(const Affine &first) const
{
    const auto &f = first.m;
    const auto [x, y] = apply(f[2], f[5]);
    return {{m[0] * f[0] + m[1] * f[3], m[0] * f[1] + m[1] * f[4], x, m[3] * f[0] + m[4] * f[3],
             m[3] * f[1] + m[4] * f[4], y}};
}

Affine Affine::inverse() const
{
    const double determinant = m[0] * m[4] - m[1] * m[3];
    const Affine linear = {{m[4] / determinant, -m[1] / determinant, 0, -m[3] / determinant, m[0] / determinant, 0}};
    return linear.after({{1, 0, -m[2], 0, 1, -m[5]}});
}

Affine Placement::to_source() const
{
    return area_to_source(inside_inset(region, inset), picture, orientation);
}

Rect Placement::shown() const
{
    return enclosing(inside_inset(region, inset), region);
}

bool Placement::scales() const
{
    return warp || oriented(region.size(), orientation) != picture.size() || inset != Inset{};
}

Rect whole(Size size)
{
    return {0, 0, size.width, size.height};
}

Area area_of(const Rect &rect)
{
    return {1.0 * rect.x, 1.0 * rect.y, 1.0 * rect.width, 1.0 * rect.height};
}

Affine scaling_between(Size from, Size to)
{
    return {{1.0 * to.width / from.width, 0, 0, 0, 1.0 * to.height / from.height, 0}};
}

Rect clamp_rect(unsigned x, unsigned y, unsigned width, unsigned height, const Rect &bounds)
{
    return between(x, y, int64_t{x} + width, int64_t{y} + height, bounds);
}

Rect intersect(const Rect &a, const Rect &b)
{
    return between(a.x, a.y, int64_t{a.x} + a.width, int64_t{a.y} + a.height, b);
}

Rect around_both(const Rect &a, const Rect &b)
{
    if (a.empty() || b.empty())
        return a.empty() ? b : a;
    const int left = std::min(a.x, b.x);
    const int top = std::min(a.y, b.y);
    return {left, top, std::max(a.x + a.width, b.x + b.width) - left, std::max(a.y + a.height, b.y + b.height) - top};
}

Area overlap(const Area &a, const Area &b)
{
    const double left = std::max(a.x, b.x);
    const double top = std::max(a.y, b.y);
    return {left, top, std::min(a.x + a.width, b.x + b.width) - left, std::min(a.y + a.height, b.y + b.height) - top};
}

bool leaves_something(const Margins &margins, Size size)
{
    const Margins cut = resolved(margins, size, size);
    return int64_t{cut.left} + cut.right < size.width && int64_t{cut.top} + cut.bottom < size.height;
}

Rect crop(const Rect &rect, const Margins &margins)
{
    const Margins cut = resolved(margins, rect.size(), rect.size());
    if (!leaves_something(margins, rect.size()))
        throw Error(Error::Kind::Settings, "crop-left=", margins.left, " crop-right=", margins.right,
                    " crop-top=", margins.top, " crop-bottom=", margins.bottom, " leave nothing of a ",
                    to_string(rect.size()), " picture. Crop less.");
    return {rect.x + cut.left, rect.y + cut.top, rect.width - cut.left - cut.right, rect.height - cut.top - cut.bottom};
}

Margins resolved(Margins margins, Size input, Size wanted)
{
    const auto resolve = [](int &first, int &second, int excess) {
        if (first == automatic_margin && second == automatic_margin)
            first = excess / 2;
        if (first == automatic_margin)
            first = std::max(0, excess - second);
        if (second == automatic_margin)
            second = std::max(0, excess - first);
    };
    resolve(margins.left, margins.right, std::max(0, input.width - wanted.width));
    resolve(margins.top, margins.bottom, std::max(0, input.height - wanted.height));
    return margins;
}

Rect rounded(const Area &area)
{
    constexpr double far = 1 << 29;
    const auto nearest = [&](double value) { return static_cast<int>(std::lround(std::clamp(value, -far, far))); };
    const int left = nearest(area.x);
    const int top = nearest(area.y);
    return {left, top, nearest(area.x + area.width) - left, nearest(area.y + area.height) - top};
}

Rect enclosing(const Area &area, const Rect &bounds)
{
    const auto [left, right] = clamped_ends(area.x, area.width, bounds.x, bounds.width);
    const auto [top, bottom] = clamped_ends(area.y, area.height, bounds.y, bounds.height);
    return between(std::floor(left), std::floor(top), std::ceil(right), std::ceil(bottom), bounds);
}

Size oriented(Size size, const Orientation &orientation)
{
    return orientation.transposed ? Size{size.height, size.width} : size;
}

Placement place(const Rect &region, Fraction input_aspect, const Orientation &orientation, Fit fit, Size output,
                Fraction output_aspect, FitRounding rounding)
{
    Placement placement = {region, whole(output), orientation};
    const double upright = display_aspect(region.size(), input_aspect);
    const double wider = (orientation.transposed ? 1 / upright : upright) / display_aspect(output, output_aspect);
    const Size boxed = rounding == FitRounding::Nearest ? reshape_to_nearest(output, wider) : reshape(output, wider, 0);
    if (fit == Fit::Letterbox)
        placement.picture = centred(boxed, whole(output));
    else if (fit == Fit::LetterboxTopLeft)
        placement.picture = whole(boxed);
    else if (fit == Fit::Crop)
        placement.region = centred(reshape(region.size(), orientation.transposed ? wider : 1 / wider, 0.5), region);
    return placement;
}

Placement place(const Area &area, const Rect &bounds, Fraction input_aspect, const Orientation &orientation, Fit fit,
                Size output, Fraction output_aspect, FitRounding rounding)
{
    if (const Rect rect = enclosing(area, bounds); area_of(rect) == area)
        return place(rect, input_aspect, orientation, fit, output, output_aspect, rounding);
    const double upright = area.width / area.height * display_aspect({1, 1}, input_aspect);
    const double wider = (orientation.transposed ? 1 / upright : upright) / display_aspect(output, output_aspect);
    const auto [asked, full_picture] = fitted(area, wider, orientation.transposed, fit, output);

    // An output pixel belongs to the picture if all of it has a source. The tolerance is for rounding errors.
    const Affine to_source = area_to_source(asked, full_picture, orientation);
    const Area covered = clamped(to_source.inverse().apply(clamped(asked, bounds)), full_picture);
    constexpr double tolerance = 1e-3;
    const Rect picture = between(std::ceil(covered.x - tolerance), std::ceil(covered.y - tolerance),
                                 std::floor(covered.x + covered.width + tolerance),
                                 std::floor(covered.y + covered.height + tolerance), full_picture);
    const auto placement = showing(to_source, bounds, picture, orientation);
    if (!placement)
        throw Error(Error::Kind::Settings, "crop-rect shows nothing of the ", to_string(bounds.size()),
                    " picture. Move it inside.");
    return *placement;
}

std::optional<Placement> clipped(const Placement &placement, const Rect &bounds)
{
    const Rect picture = intersect(placement.picture, bounds);
    if (picture.empty())
        return std::nullopt;
    return picture == placement.picture
               ? placement
               : showing(placement.to_source(), placement.region, picture, placement.orientation);
}

std::string to_string(Size size)
{
    return concat(size.width, "x", size.height);
}

std::string to_string(const Rect &rect)
{
    return concat(to_string(rect.size()), " at (", rect.x, ", ", rect.y, ")");
}

} // namespace gstcl
