// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/source_box.hpp"

namespace gstcl {
namespace {

// Limits the time that an absurdly large box can take. A box of up to this many pixels is searched pixel by pixel.
constexpr double most_steps_a_side = 1024;

void include_corners(Extents &found, const WayBack &way, const Extents &part)
{
    for (const double y : {part.y.low, part.y.high}) {
        for (const double x : {part.x.low, part.x.high}) {
            const Point corner = way.apply(Point{x, y});
            found.x.include(corner.x);
            found.y.include(corner.y);
        }
    }
}

// Whether `found` holds all of `wanted` that lies between 0 and `length`.
bool covers(const Interval &found, const Interval &wanted, int length)
{
    return found.low <= std::max(wanted.low, 0.0) && found.high >= std::min<double>(wanted.high, length);
}

// A lens bends a box's sides, and a map may send a point in the middle of the box anywhere, so the corners are not
// enough. This halves the box again and again, and skips each part that cannot add to what has been found.
Extents search(const WayBack &way, const Extents &box, Size source)
{
    const double smallest_side = std::max(1.0, std::max(box.x.length(), box.y.length()) / most_steps_a_side);
    Extents found;
    std::vector<Extents> parts = {box};
    while (!parts.empty()) {
        const Extents part = parts.back();
        parts.pop_back();
        const Extents bounds = way.bounds(part);
        if (bounds.x.misses(Interval(0, source.width)) || bounds.y.misses(Interval(0, source.height)) ||
            (covers(found.x, bounds.x, source.width) && covers(found.y, bounds.y, source.height)))
            continue;
        if (std::max(part.x.length(), part.y.length()) <= smallest_side) {
            include_corners(found, way, part);
            continue;
        }
        const auto longer = part.x.length() >= part.y.length() ? &Extents::x : &Extents::y;
        const double middle = (part.*longer).low + (part.*longer).length() / 2;
        (parts.emplace_back(part).*longer).high = middle;
        (parts.emplace_back(part).*longer).low = middle;
    }
    return found;
}

} // namespace

std::optional<Area> box_in_source(const WayBack &way, const Area &box, Size source)
{
    // Much farther out, a double could no longer halve a part of the box.
    const double reach = std::abs(box.x) + std::abs(box.y) + box.width + box.height;
    if (!(box.width > 0 && box.height > 0 && reach < 0x1p40))
        return std::nullopt;
    const Extents points = {{box.x, box.x + box.width}, {box.y, box.y + box.height}};
    Extents found;
    if (way.affine())
        include_corners(found, way, points);
    else
        found = search(way, points, source);

    const double left = std::max(found.x.low, 0.0);
    const double top = std::max(found.y.low, 0.0);
    const Area area = {left, top, std::min<double>(found.x.high, source.width) - left,
                       std::min<double>(found.y.high, source.height) - top};
    return area.width > 0 && area.height > 0 ? std::optional(area) : std::nullopt;
}

} // namespace gstcl
