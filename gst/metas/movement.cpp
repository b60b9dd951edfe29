// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/movement.hpp"

#include "image/source_box.hpp"
#include "image/warp_search.hpp"

#include <cmath>

namespace gstcl {
namespace {

Point centre_of(const Rect &rect)
{
    return {rect.x + rect.width / 2.0, rect.y + rect.height / 2.0};
}

// The pixels of a picture that touch a box of its source.
Rect box_in_picture(const WayBack &way, const Area &box, Size picture)
{
    if (const std::optional<Affine> affine = way.affine())
        return enclosing(box_in_source(WayBack(affine->inverse()), box, picture).value_or(Area{}), whole(picture));
    return around_passing(whole(picture), 1, [&](const Rect &part) {
        const Extents sources =
            way.bounds(Extents{Interval(part.x, part.x + part.width), Interval(part.y, part.y + part.height)});
        return !sources.x.empty() && !sources.x.misses({box.x, box.x + box.width}) &&
               !sources.y.misses({box.y, box.y + box.height});
    });
}

} // namespace

MatrixTransform matrix_transform(const GstVideoInfo &input, const Rect &from, const GstVideoInfo &output,
                                 const Rect &to, const Affine &map)
{
    MatrixTransform transform = {&input,
                                 {from.x, from.y, from.width, from.height},
                                 &output,
                                 {to.x, to.y, to.width, to.height},
                                 {{}, {}, {0, 0, 1}}};
    for (size_t i = 0; i < map.m.size(); i++)
        transform.matrix[i / 3][i % 3] = static_cast<gfloat>(map.m[i]);
    return transform;
}

Rect moved_box(const Rect &box, const Placement &placement)
{
    if (placement.warp)
        return box_in_output(placement, area_of(box));
    const Rect visible = intersect(box, placement.shown());
    if (visible.empty() || placement.picture.empty())
        return {};
    const Area moved = placement.to_source().inverse().apply(area_of(visible));
    const Rect nearest = intersect(rounded(moved), placement.picture);
    // A box of less than a pixel must not vanish, since an element downstream may have to mask it.
    return nearest.empty() ? enclosing(moved, placement.picture) : nearest;
}

Movement::Movement(Size source, const Placement &placement, Size output)
    : origin_(source), target_(output), from_target_(warp_of(placement)),
      move_box_([placement](const Rect &box) { return moved_box(box, placement); })
{
}

Movement::Movement(Size origin, WayBack from_origin, Size target, WayBack from_target, Size source)
    : origin_(origin), target_(target), from_origin_(std::move(from_origin)), from_target_(std::move(from_target))
{
    // Both pictures may have come through the same lens. Leaving it out keeps the boxes tight.
    if (std::optional<WayBack> direct = from_origin_.up_to(from_target_)) {
        from_origin_ = std::move(*direct);
        from_target_ = {};
        source = target;
    }
    move_box_ = [there = from_origin_, back = from_target_, source, target](const Rect &box) {
        const std::optional<Area> in_source = box_in_source(there, area_of(box), source);
        return in_source ? box_in_picture(back, *in_source, target) : Rect{};
    };
}

std::optional<Affine> Movement::affine() const
{
    const std::optional<Affine> there = from_origin_.affine();
    const std::optional<Affine> back = from_target_.affine();
    return there && back ? std::optional(back->inverse().after(*there)) : std::nullopt;
}

std::optional<Affine> Movement::affine_for(const Rect &box, const Rect &moved) const
{
    const std::optional<Affine> there = from_origin_.affine_near(centre_of(box));
    const std::optional<Affine> back = from_target_.affine_near(centre_of(moved));
    return there && back ? std::optional(back->inverse().after(*there)) : std::nullopt;
}

Point Movement::origin_of(Point point, Point guess) const
{
    // This is Newton's method. It takes one round where the way from the origin is affine.
    constexpr int most_rounds = 8;
    constexpr double near_enough = 1.0 / 16;
    const Point source = from_target_.apply(point);
    for (int round = 0; round < most_rounds; round++) {
        const std::optional<Affine> slope = from_origin_.affine_near(guess);
        if (!slope)
            break;
        const auto [x, y] = slope->inverse().apply(source.x, source.y);
        if (from_origin_.affine() || std::hypot(x - guess.x, y - guess.y) < near_enough)
            return {x, y};
        guess = {x, y};
    }
    return {NAN, NAN};
}

} // namespace gstcl
