// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/halves.hpp"

#include "image/warp.hpp"
#include "nodes/convert/blocks/block_planner.hpp"

#include <utility>

namespace gstcl {
namespace {

Halves both(Scene first, Scene second)
{
    return {std::make_shared<const Scene>(std::move(first)), std::make_shared<const Scene>(std::move(second))};
}

// A layout of the same codes that the general kernels take.
PixelFormat regular_form(const PixelFormat &format)
{
    const PixelFormat linear = without_tiles(format);
    return linear.is_regular() ? linear : planar_form(format);
}

bool is_repacking(const Scene &scene)
{
    const PixelFormat &from = scene.source.format;
    const PixelFormat &to = scene.target.format;
    return !scene.placements.front().scales() &&
           (to.name == regular_form(from).name || to.name == planar_form(from).name ||
            from.name == regular_form(to).name);
}

Halves unpacked_first(Scene scene)
{
    Scene first = repacking(scene.source, regular_form(scene.source.format));
    scene.source = first.target;
    return both(std::move(first), std::move(scene));
}

Halves tiled_last(Scene scene)
{
    const PixelFormat tiled = std::exchange(scene.target.format, regular_form(scene.target.format));
    return both(scene, repacking(scene.target, tiled));
}

Rect transposed(const Rect &rect)
{
    return {rect.y, rect.x, rect.height, rect.width};
}

Picture transposed(Picture picture)
{
    std::swap(picture.size.width, picture.size.height);
    std::swap(picture.cosited_x, picture.cosited_y);
    return picture;
}

// Only with square cells does a transposition leave each code as it is.
bool can_be_transposed(const PixelFormat &format)
{
    return format.is_regular() && format.sample_type == SampleType::Video && !format.bayer &&
           format.x_shift() == format.y_shift();
}

Scene transposing(const Picture &source)
{
    const Picture target = transposed(source);
    return {source, target, {{whole(source.size), whole(target.size), {.transposed = true}}}};
}

Halves turned_first(Scene scene)
{
    Scene first = transposing(scene.source);
    scene.source = first.target;
    for (Placement &placement : scene.placements) {
        const auto [left, top, right, bottom] = placement.inset;
        placement.region = transposed(placement.region);
        placement.inset = {top, left, bottom, right};
        placement.orientation.transposed = false;
    }
    return both(std::move(first), std::move(scene));
}

Halves turned_last(Scene scene)
{
    scene.target = transposed(scene.target);
    Placement &placement = scene.placements.front();
    placement.picture = transposed(placement.picture);
    placement.orientation = {false, placement.orientation.mirrored_down, placement.orientation.mirrored_across};
    return both(scene, transposing(scene.target));
}

// The smaller of the two pictures is turned, if its format allows.
std::optional<Halves> turned_apart(Scene scene)
{
    const auto pixels = [](const Picture &picture) { return picture.size.width * picture.size.height; };
    const bool can_turn_source = can_be_transposed(scene.source.format);
    // A turned picture has no fields.
    scene.interlaced = false;
    if (can_be_transposed(scene.target.format) && !scene.options.tensor &&
        (!can_turn_source || pixels(scene.target) <= pixels(scene.source)))
        return turned_last(std::move(scene));
    return can_turn_source ? std::optional(turned_first(std::move(scene))) : std::nullopt;
}

} // namespace

Scene repacking(const Picture &source, const PixelFormat &target)
{
    Scene scene = {source, source, {{whole(source.size), whole(source.size)}}};
    scene.target.format = target;
    return scene;
}

std::optional<Halves> split_into_halves(const Scene &scene)
{
    const auto &[from, to] = std::tie(scene.source.format, scene.target.format);
    if (!(is_worth_blocks(scene.source.size) || is_worth_blocks(scene.target.size)) || is_repacking(scene))
        return std::nullopt;
    if (!from.is_regular() && blocks_can_read(from) && from.x_shift() < 2 && is_worth_blocks(scene.source.size))
        return unpacked_first(scene);
    if (to.tiling && is_worth_blocks(scene.target.size))
        return tiled_last(scene);
    const bool is_wide = fixed_tap_count({}, {}, scene.options.filtering) == 0;
    if (is_wide && scene.placements.front().orientation.transposed && !warp_among(scene.placements))
        return turned_apart(scene);
    return std::nullopt;
}

} // namespace gstcl
