// SPDX-License-Identifier: LGPL-2.1-or-later
// The part of Framing that makes warps.
#include "caps/framing.hpp"
#include "image/frame_layout.hpp"
#include "image/warp_search.hpp"
#include "support/error.hpp"

#include <numbers>

namespace gstcl {
namespace {

// No crop or region reaches beyond this.
constexpr Rect no_bounds = {-4 * max_side, -4 * max_side, 8 * max_side, 8 * max_side};
// A map's neighbours that are this many times further apart than usual are on two sides of a seam.
constexpr double seam_steps = 16;

// Clockwise about the area's centre, as it looks with pixels of this shape.
Affine turn_about_centre(const Area &area, double degrees, Fraction pixel_aspect)
{
    const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
    const double aspect = 1.0 * pixel_aspect.numerator / pixel_aspect.denominator;
    const Point centre = {area.x + area.width / 2, area.y + area.height / 2};
    const Affine turn = {{std::cos(radians), -std::sin(radians) / aspect, centre.x, std::sin(radians) * aspect,
                          std::cos(radians), centre.y}};
    return turn.after(shift_by(-centre.x, -centre.y));
}

Affine rows_of(const FrameFormat &format)
{
    return {{1, 0, 0, 0, is_one_field(format) ? 2.0 : 1.0, 0}};
}

// The picture that is cropped and fitted: the input, or what a lens or a map makes of it. Its rows are counted as the
// buffer's are, and without a correction it has the frame's own coordinates.
class FlatPicture {
public:
    // `to_input` scales the correction's result to the input's pixels.
    FlatPicture(const Correction &correction, const Affine &to_input, const FrameView &view, const FrameFormat &input)
        : cropped_(view.cropped), bounds_(view.cropped)
    {
        if (!correction.is_set())
            return;
        warp_ = {Projective::of(rows_of(input)), correction,
                 shift_by(cropped_.x, cropped_.y).after(rows_of(input).inverse()).after(to_input)};
        rows_ = rows_of(input);
        bounds_ = whole(cropped_.size());
        if (correction.map) {
            const Size size = correction.map->size();
            bounds_ = whole({size.width, is_one_field(input) ? (size.height + 1) / 2 : size.height});
            const Area reached = to_input.inverse().apply(area_of(cropped_));
            warp_.correction.longest_step =
                seam_steps * std::max({1.0, reached.width / bounds_.width, reached.height / bounds_.height});
        }
    }

    const Rect &bounds() const { return bounds_; }

    // `to_picture` leads from the output to here. A lens goes on beyond the bounds, and nothing else does.
    Placement show(Placement placement, const Projective &to_picture, const Area &shown) const
    {
        Warp warp = warp_;
        warp.to_flat = warp_.to_flat.after(to_picture);
        warp.shown = rows_.apply(warp.correction.lens ? shown : overlap(shown, area_of(bounds_)));
        placement.region = warp.correction.is_set() ? cropped_ : enclosing(shown, bounds_);
        placement.inset = {};
        placement.warp = std::make_shared<const Warp>(std::move(warp));
        return placement.region.empty() ? Placement{.orientation = placement.orientation} : placement;
    }

    // Where a box of the frame is.
    Rect box(const Area &box) const
    {
        if (!warp_.correction.is_set())
            return enclosing(box, bounds_);
        return box_in_output(show({.picture = bounds_}, {}, area_of(bounds_)), box);
    }

    // From the frame to here, exact at this point of the frame and nearly so around it. Empty if that is not shown.
    std::optional<Affine> from_frame_near(Point point) const
    {
        if (!warp_.correction.is_set())
            return Affine{};
        const Rect found = box({point.x - 0.5, point.y - 0.5, 1, 1});
        const auto to_frame = WayBack(warp_).affine_near({found.x + found.width / 2.0, found.y + found.height / 2.0});
        return to_frame && !found.empty() ? std::optional(to_frame->inverse()) : std::nullopt;
    }

private:
    Rect cropped_;
    Rect bounds_;
    Affine rows_;
    // From this picture's coordinates to the frame's.
    Warp warp_;
};

// How many points of a coarse grid over the picture have a source.
int points_shown(const Placement &placement)
{
    constexpr int side = 16;
    int count = 0;
    for (int row = 0; row < side && placement.warp; row++)
        for (int column = 0; column < side; column++)
            if (has_source(
                    *placement.warp, placement.region,
                    {(column + 0.5) / side * placement.picture.width, (row + 0.5) / side * placement.picture.height}))
                count++;
    return count;
}

// A matrix and its negative are the same perspective, so its sign does not say which side of its horizon lies before
// the camera. The other side would show the sky as a mirror image. The front is taken to be the side on which the
// output shows more of the input, or else that of the output's centre.
Placement in_perspective(const FlatPicture &flat, const Rect &canvas, Projective to_picture)
{
    auto &m = to_picture.m;
    const auto show_with_sign = [&](bool negates) {
        for (double &number : m)
            number = negates ? -number : number;
        return flat.show({.picture = canvas}, to_picture, area_of(no_bounds));
    };
    const Placement central = show_with_sign(m[6] * canvas.width / 2 + m[7] * canvas.height / 2 + m[8] < 0);
    const Placement other = show_with_sign(true);
    return points_shown(other) > points_shown(central) ? other : central;
}

} // namespace

std::vector<Placement> Framing::place_warped(const FrameView &view, const FrameFormat &input,
                                             const FrameFormat &output) const
{
    const Size size = size_in_caps(input);
    const FlatPicture flat(correction, scaling_between(reference_size.value_or(size), size), view, input);
    const Rect canvas = whole(output.picture.size);
    if (perspective) {
        const Affine to_rows = shift_by(flat.bounds().x, flat.bounds().y).after(rows_of(input).inverse());
        const Projective to_picture = Projective::of(to_rows.after(shift_by(0.5, 0.5)))
                                          .after(*perspective)
                                          .after(Projective::of(shift_by(-0.5, -0.5).after(rows_of(output))));
        return {in_perspective(flat, canvas, to_picture)};
    }

    // The output is turned clockwise, so the way back turns the other way, unless a flip lies between.
    const bool flips = (orientation.transposed != orientation.mirrored_across) != orientation.mirrored_down;
    const auto turned = [&](const Area &area, const Affine &then, double angle, const Area &shown) {
        const Placement placement = fitted(area, no_bounds, input, output);
        const Affine turn = turn_about_centre(area, angle + (flips ? rotation : -rotation), pixel_aspect_of(input));
        return flat.show(placement, Projective::of(then.after(turn).after(placement.to_source())), shown);
    };
    const Area shown = cropped_area(flat.bounds(), input, output);
    if (max_regions == 0) {
        const Placement placement = turned(shown, {}, 0, shown);
        if (placement.picture.empty())
            throw Error(Error::Kind::Settings, "crop-rect shows nothing of the ", to_string(flat.bounds().size()),
                        " picture. Move it inside.");
        return {placement};
    }

    std::vector<Placement> placements(max_regions, {.orientation = orientation});
    for (size_t i = 0; i < std::min(view.regions.size(), placements.size()); i++) {
        const auto aligned = view.alignments.find(i);
        if (aligned == view.alignments.end()) {
            const Rect box = intersect(flat.box(area_of(view.regions[i])), enclosing(shown, flat.bounds()));
            if (!box.empty())
                placements[i] = turned(area_of(box), {}, 0, area_of(box));
            continue;
        }
        const auto &[box, angle, to_source, fault] = aligned->second;
        const auto [x, y] = to_source ? to_source->apply(canvas.width / 2.0, canvas.height / 2.0)
                                      : std::array{box.x + box.width / 2.0, box.y + box.height / 2.0};
        const auto from_frame = fault ? std::nullopt : flat.from_frame_near({x, y});
        if (from_frame && to_source)
            placements[i] = flat.show({.picture = canvas, .orientation = orientation},
                                      Projective::of(from_frame->after(*to_source)), shown);
        else if (from_frame && !box.empty())
            placements[i] = turned(area_of(box), *from_frame, angle, shown);
    }
    return placements;
}

} // namespace gstcl
