// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/warp_search.hpp"

namespace gstcl {
namespace {

bool misses_area(const Extents &extents, const Area &area, Point by)
{
    return extents.x.grown(by.x).misses({area.x, area.x + area.width}) ||
           extents.y.grown(by.y).misses({area.y, area.y + area.height});
}

} // namespace

std::array<Rect, 2> bisected(const Rect &rect)
{
    const auto [x, y, width, height] = rect;
    if (width >= height)
        return {{{x, y, width / 2, height}, {x + width / 2, y, width - width / 2, height}}};
    return {{{x, y, width, height / 2}, {x, y + height / 2, width, height - height / 2}}};
}

Rect around_passing(const Rect &all, int smallest_side, const std::function<bool(const Rect &)> &passes)
{
    Rect found;
    std::vector<Rect> parts = {all};
    while (!parts.empty()) {
        const Rect part = parts.back();
        parts.pop_back();
        if (part.empty() || intersect(part, found) == part || !passes(part))
            continue;
        if (std::max(part.width, part.height) <= smallest_side)
            found = around_both(found, part);
        else
            std::ranges::copy(bisected(part), std::back_inserter(parts));
    }
    return found;
}

bool may_show(const Warp &warp, const Extents &output, const Extents &sources, const Area &box, Point reach)
{
    return !sources.x.empty() && !misses_area(sources, box, reach) &&
           !misses_area(warp.flat(output), warp.shown, {warp_slack, warp_slack});
}

Rect box_in_output(const Placement &placement, const Area &box)
{
    const Area visible = overlap(box, area_of(placement.region));
    if (!(visible.width > 0 && visible.height > 0))
        return {};
    const Warp warp = warp_of(placement);
    const auto search = [&](double from_centre) {
        return around_passing(placement.picture, 1, [&](const Rect &part) {
            const Extents points = {Interval(part.x + 0.5, part.x + part.width - 0.5).grown(from_centre),
                                    Interval(part.y + 0.5, part.y + part.height - 0.5).grown(from_centre)};
            if (from_centre != 0 || part.size() != Size{1, 1})
                return may_show(warp, points, warp.source(points), visible);
            // A map's extents hold whole entries, and so are wider than its result for one point.
            const Point source = warp.source(Point{points.x.low, points.y.low});
            return !std::isnan(source.x) && may_show(warp, points, {source.x, source.y}, visible);
        });
    };
    // A box may be so small that it lies between the centres of the output's pixels.
    const Rect by_centres = search(0);
    return by_centres.empty() ? search(0.5 - warp_slack) : by_centres;
}

std::optional<Placement> warped_along(const Placement &placement, const Area &place, Size size)
{
    const Rect picture = box_in_output(placement, place);
    if (picture.empty())
        return std::nullopt;
    const Affine to_pixels =
        Affine{{place.width / size.width, 0, place.x, 0, place.height / size.height, place.y}}.inverse();
    const Rect region = enclosing(to_pixels.apply(area_of(placement.region)), whole(size));
    if (region.empty())
        return std::nullopt;
    return Placement{.region = region, .picture = picture, .warp = with_source_moved(warp_of(placement), to_pixels)};
}

} // namespace gstcl
