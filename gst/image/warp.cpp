// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/warp.hpp"

namespace gstcl {
namespace {

// The formulas are templates, so that they serve for a point and for a whole rectangle of them.

template <typename Number>
Coordinates<Number> through(const Affine &affine, const Coordinates<Number> &p)
{
    const auto &m = affine.m;
    // Multiplying an infinite coordinate by 0 would spoil the other one, so a plain scaling keeps them apart.
    if (m[1] == 0 && m[3] == 0)
        return {p.x * m[0] + m[2], p.y * m[4] + m[5]};
    return {p.x * m[0] + p.y * m[1] + m[2], p.x * m[3] + p.y * m[4] + m[5]};
}

// The angle of a ray to the axis, over its distance from the axis. It falls as that distance grows.
double angle_over_radius(double radius_squared)
{
    const double radius = std::sqrt(radius_squared);
    return radius < 1e-8 ? 1 : std::atan(radius) / radius;
}

Interval angle_over_radius(const Interval &radius_squared)
{
    return {angle_over_radius(radius_squared.high), angle_over_radius(radius_squared.low)};
}

template <typename Number>
Coordinates<Number> distorted(const Lens &lens, const Coordinates<Number> &ray)
{
    const auto &k = lens.distortion;
    const Number xx = squared(ray.x);
    const Number yy = squared(ray.y);
    const Number rr = xx + yy;
    if (lens.model == LensModel::Fisheye) {
        const Number ratio = angle_over_radius(rr);
        const Number aa = squared(ratio) * rr;
        const Number scale = ratio * (1 + aa * (k[0] + aa * (k[1] + aa * (k[2] + aa * k[3]))));
        return {ray.x * scale, ray.y * scale};
    }
    const Number scale = (1 + rr * (k[0] + rr * (k[1] + rr * k[4]))) / (1 + rr * (k[5] + rr * (k[6] + rr * k[7])));
    const Number xy = ray.x * ray.y * 2;
    const Coordinates<Number> bent = {ray.x * scale + xy * k[2] + (rr + xx * 2) * k[3],
                                      ray.y * scale + (rr + yy * 2) * k[2] + xy * k[3]};
    if (!lens.has_prism_or_tilt())
        return bent;
    const Number x = bent.x + rr * (k[8] + rr * k[9]);
    const Number y = bent.y + rr * (k[10] + rr * k[11]);
    const auto m = lens.tilt().m;
    const Number depth = x * m[6] + y * m[7] + 1;
    return {x * m[0] / depth, (x * m[3] + y * m[4]) / depth};
}

Point looked_up(const Correction &correction, const Point &place)
{
    return correction.map->at(place, correction.longest_step);
}

Extents looked_up(const Correction &correction, const Extents &places)
{
    return correction.map->at(places);
}

bool is_hole(const Point &point)
{
    return std::isnan(point.x);
}

bool is_hole(const Extents &extents)
{
    return extents.x.empty();
}

template <typename Number>
Coordinates<Number> source_of(const Warp &warp, Coordinates<Number> place)
{
    if (const auto &lens = warp.correction.lens) {
        place = through(lens->from_rays(), distorted(*lens, through(lens->to_rays(), place)));
    } else if (warp.correction.map) {
        place = looked_up(warp.correction, through(shift_by(-0.5, -0.5), place));
        if (is_hole(place))
            return place;
        place = through(shift_by(0.5, 0.5), place);
    }
    return through(warp.to_frame, place);
}

bool is_within(Point point, const Area &area, double slack)
{
    return point.x >= area.x - slack && point.x <= area.x + area.width + slack && point.y >= area.y - slack &&
           point.y <= area.y + area.height + slack;
}

} // namespace

Projective Projective::of(const Affine &affine)
{
    const auto &a = affine.m;
    return {{a[0], a[1], a[2], a[3], a[4], a[5], 0, 0, 1}};
}

Projective Projective::after(const Projective &first) const
{
    Projective product = {{}};
    for (size_t i = 0; i < m.size(); i++)
        for (size_t k = 0; k < 3; k++)
            product.m[i] += m[i / 3 * 3 + k] * first.m[3 * k + i % 3];
    return product;
}

std::optional<Projective> Projective::inverse() const
{
    const auto at = [this](size_t row, size_t column) { return m[row % 3 * 3 + column % 3]; };
    Projective result;
    double determinant = 0;
    // The size of the determinant's terms. If they cancel, rounding leaves a tiny share of this instead of 0.
    double terms = 0;
    for (size_t i = 0; i < m.size(); i++) {
        const size_t row = i / 3;
        const size_t column = i % 3;
        const double forward = at(row + 1, column + 1) * at(row + 2, column + 2);
        const double backward = at(row + 1, column + 2) * at(row + 2, column + 1);
        result.m[3 * column + row] = forward - backward;
        if (row == 0) {
            determinant += m[i] * (forward - backward);
            terms += std::abs(m[i]) * (std::abs(forward) + std::abs(backward));
        }
    }
    if (!(std::abs(determinant) > 1e-12 * terms))
        return std::nullopt;
    for (double &number : result.m)
        number /= determinant;
    const bool is_finite = std::ranges::all_of(result.m, [](double number) { return std::isfinite(number); });
    return is_finite ? std::optional(result) : std::nullopt;
}

Affine Lens::to_rays() const
{
    return Affine{{ideal[0], 0, ideal[2] + 0.5, 0, ideal[1], ideal[3] + 0.5}}.inverse();
}

Affine Lens::from_rays() const
{
    return {{camera[0], 0, camera[2] + 0.5, 0, camera[1], camera[3] + 0.5}};
}

bool Lens::has_prism_or_tilt() const
{
    return std::any_of(distortion.begin() + 8, distortion.end(), [](double coefficient) { return coefficient != 0; });
}

// The product of OpenCV's two rotations and its projection, divided by its last number.
Projective Lens::tilt() const
{
    const double cos_x = std::cos(distortion[12]);
    const double cos_y = std::cos(distortion[13]);
    const double tan_x = std::tan(distortion[12]);
    const double tan_y = std::tan(distortion[13]);
    return {{1 / cos_y, 0, 0, -tan_x * tan_y, 1 / cos_x, 0, tan_y / cos_x, -tan_x, 1}};
}

Point Warp::flat(Point output) const
{
    const auto &m = to_flat.m;
    const double w = m[6] * output.x + m[7] * output.y + m[8];
    if (w <= 0)
        return {NAN, NAN};
    return {(m[0] * output.x + m[1] * output.y + m[2]) / w, (m[3] * output.x + m[4] * output.y + m[5]) / w};
}

// A perspective turns a rectangle into a convex shape, so its corners bound it. That fails if the horizon, where the
// divisor is 0, crosses the rectangle.
Extents Warp::flat(const Extents &output) const
{
    const auto &m = to_flat.m;
    const Interval divisor = output.x * m[6] + output.y * m[7] + m[8];
    if (divisor.high <= 0)
        return {};
    if (!divisor.misses(0))
        return {{-INFINITY, INFINITY}, {-INFINITY, INFINITY}};
    Extents extents;
    for (const double y : {output.y.low, output.y.high}) {
        for (const double x : {output.x.low, output.x.high}) {
            const Point corner = flat(Point{x, y});
            extents.x.include(corner.x);
            extents.y.include(corner.y);
        }
    }
    return extents;
}

Point Warp::source(Point output) const
{
    return source_of(*this, flat(output));
}

Extents Warp::source(const Extents &output) const
{
    const Extents places = flat(output);
    return is_hole(places) ? places : source_of(*this, places);
}

std::optional<Affine> Warp::affine() const
{
    if (correction.is_set() || !to_flat.is_affine())
        return std::nullopt;
    Affine result;
    for (size_t i = 0; i < result.m.size(); i++)
        result.m[i] = to_flat.m[i] / to_flat.m[8];
    return to_frame.after(result);
}

Warp Warp::after(const Affine &first) const
{
    Warp warp = *this;
    warp.to_flat = to_flat.after(Projective::of(first));
    return warp;
}

WayBack WayBack::after(const WayBack &first) const
{
    WayBack both = first;
    both.warps_.insert(both.warps_.end(), warps_.begin(), warps_.end());
    const auto joined = both.affine();
    return joined ? WayBack(*joined) : both;
}

std::optional<WayBack> WayBack::up_to(const WayBack &rest) const
{
    if (const std::optional<Affine> last = rest.affine())
        return WayBack(last->inverse()).after(*this);
    if (rest.warps_.size() > warps_.size() || !std::equal(rest.warps_.rbegin(), rest.warps_.rend(), warps_.rbegin()))
        return std::nullopt;
    WayBack start = *this;
    start.warps_.resize(warps_.size() - rest.warps_.size());
    return start;
}

Point WayBack::apply(Point point) const
{
    for (const Warp &warp : warps_)
        point = warp.source(point);
    return point;
}

Extents WayBack::bounds(Extents points) const
{
    for (const Warp &warp : warps_)
        if (!is_hole(points))
            points = warp.source(points);
    return points;
}

std::optional<Affine> WayBack::affine() const
{
    Affine all;
    for (const Warp &warp : warps_) {
        const auto next = warp.affine();
        if (!next)
            return std::nullopt;
        all = next->after(all);
    }
    return all;
}

Affine shift_by(double x, double y)
{
    return {{1, 0, x, 0, 1, y}};
}

std::shared_ptr<const Warp> with_source_moved(Warp warp, const Affine &move)
{
    warp.to_frame = move.after(warp.to_frame);
    return std::make_shared<const Warp>(std::move(warp));
}

std::optional<Affine> WayBack::affine_near(Point point) const
{
    constexpr double step = 0.25;
    const Point centre = apply(point);
    const Point right = apply(Point{point.x + step, point.y});
    const Point below = apply(Point{point.x, point.y + step});
    const Affine slope = {{(right.x - centre.x) / step, (below.x - centre.x) / step, centre.x,
                           (right.y - centre.y) / step, (below.y - centre.y) / step, centre.y}};
    const Affine near = affine().value_or(slope.after(shift_by(-point.x, -point.y)));
    return Projective::of(near).inverse() ? std::optional(near) : std::nullopt;
}

const Warp *warp_among(const std::vector<Placement> &placements)
{
    const auto found = std::ranges::find_if(placements, [](const Placement &one) { return one.warp != nullptr; });
    return found == placements.end() ? nullptr : found->warp.get();
}

Warp warp_of(const Placement &placement)
{
    return placement.warp ? *placement.warp : Warp{Projective::of(placement.to_source())};
}

bool has_source(const Warp &warp, const Rect &region, Point output, double slack)
{
    const Point flat = warp.flat(output);
    return is_within(flat, warp.shown, slack) && is_within(source_of(warp, flat), area_of(region), slack);
}

} // namespace gstcl
