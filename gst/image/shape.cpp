// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/shape.hpp"

#include <algorithm>
#include <tuple>

namespace gstcl {
namespace {

// Where an edge passes the middle of a row, and whether it goes down there.
struct Crossing {
    int row;
    double x;
    int winding;
};

// Adds the pixels that an edge passes through, and notes where it crosses the middles of their rows.
void trace_edge(Point from, Point to, const Rect &frame, std::vector<Rect> &parts, std::vector<Crossing> &crossings)
{
    const int winding = from.y < to.y ? 1 : -1;
    if (winding < 0)
        std::swap(from, to);
    const auto x_at = [&](double y) { return from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)); };
    const Rect rows = enclosing({0, from.y, 1, to.y - from.y}, {0, frame.y, 1, frame.height});
    for (int row = rows.y; row < rows.y + rows.height; row++) {
        const double top = row > from.y ? x_at(row) : from.x;
        const double bottom = row + 1 < to.y ? x_at(row + 1) : to.x;
        parts.push_back(enclosing({std::min(top, bottom), 1.0 * row, std::abs(bottom - top), 1}, frame));
        if (const double middle = row + 0.5; from.y <= middle && middle < to.y)
            crossings.push_back({row, x_at(middle), winding});
    }
}

} // namespace

Shape::Shape(std::vector<Point> corners) : corners_(std::move(corners))
{
    Extents extents;
    for (const auto &[x, y] : corners_) {
        extents.x.include(x);
        extents.y.include(y);
    }
    bounds_ = {extents.x.low, extents.y.low, extents.x.length(), extents.y.length()};
}

Shape Shape::moved(const Affine &move) const
{
    if (!is_polygon())
        return Shape(move.apply(bounds_));
    std::vector<Point> corners = corners_;
    for (Point &corner : corners) {
        const auto [x, y] = move.apply(corner.x, corner.y);
        corner = {x, y};
    }
    return Shape(std::move(corners));
}

std::vector<Rect> Shape::pixels(const Rect &frame) const
{
    if (const Rect rect = enclosing(bounds_, frame); rect.empty() || !is_polygon())
        return rect.empty() ? std::vector<Rect>() : std::vector{rect};
    // A pixel that no edge passes through lies wholly inside or wholly outside, so the middle of its row tells which.
    std::vector<Rect> parts;
    std::vector<Crossing> crossings;
    for (size_t i = 0; i < corners_.size(); i++)
        trace_edge(corners_[i], corners_[(i + 1) % corners_.size()], frame, parts, crossings);
    std::ranges::sort(crossings, {}, [](const Crossing &crossing) { return std::tie(crossing.row, crossing.x); });
    int winding = 0;
    for (size_t i = 0; i + 1 < crossings.size(); i++) {
        const Crossing &left = crossings[i];
        winding += left.winding;
        if (winding != 0)
            parts.push_back(enclosing({left.x, 1.0 * left.row, crossings[i + 1].x - left.x, 1}, frame));
    }
    return runs_of(parts);
}

bool Shape::operator==(const Shape &other) const
{
    const auto is_same = [](const Point &a, const Point &b) { return a.x == b.x && a.y == b.y; };
    return bounds_ == other.bounds_ && std::ranges::equal(corners_, other.corners_, is_same);
}

std::vector<Rect> runs_of(std::span<const Rect> parts)
{
    std::vector<Rect> rows;
    for (const Rect &part : parts)
        for (int y = part.y; !part.empty() && y < part.y + part.height; y++)
            rows.push_back({part.x, y, part.width, 1});
    std::ranges::sort(rows, {}, [](const Rect &row) { return std::tie(row.y, row.x); });
    std::vector<Rect> runs;
    for (const Rect &row : rows) {
        if (!runs.empty() && runs.back().y == row.y && runs.back().x + runs.back().width >= row.x)
            runs.back() = around_both(runs.back(), row);
        else
            runs.push_back(row);
    }
    return runs;
}

Rect around_all(std::span<const Rect> parts)
{
    Rect around;
    for (const Rect &part : parts)
        around = around_both(around, part);
    return around;
}

Share share_of(const Rect &rect, std::span<const Rect> runs)
{
    int full_rows = 0;
    for (auto run = std::ranges::lower_bound(runs, rect.y, {}, &Rect::y);
         run != runs.end() && run->y < rect.y + rect.height; ++run) {
        const Rect common = intersect(*run, rect);
        if (!common.empty() && common.width < rect.width)
            return Share::Some;
        full_rows += common.empty() ? 0 : 1;
    }
    return full_rows == 0 ? Share::None : full_rows == rect.height ? Share::All : Share::Some;
}

} // namespace gstcl
