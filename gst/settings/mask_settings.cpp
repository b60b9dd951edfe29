// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/mask_settings.hpp"

#include "settings/settings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gstcl {
namespace {

constexpr size_t most_corners = 1024;

bool lie_on_one_line(const std::vector<Point> &corners)
{
    const Point &first = corners.front();
    const auto distance = [&](const Point &corner) { return std::hypot(corner.x - first.x, corner.y - first.y); };
    const Point farthest = std::ranges::max(corners, {}, distance);
    return std::ranges::all_of(corners, [&](const Point &corner) {
        const double twice_area =
            (farthest.x - first.x) * (corner.y - first.y) - (farthest.y - first.y) * (corner.x - first.x);
        return std::abs(twice_area) <= 1e-6 * distance(farthest);
    });
}

Shape shape_in(const Numbers &numbers, size_t entry)
{
    const auto refusal = [entry](const auto &...fault) {
        return FaultySafeguard(concat("Entry ", entry, " of masks ", fault...));
    };
    if (numbers.size() < 4 || numbers.size() % 2 != 0)
        throw refusal("is neither a rectangle nor a polygon. Give masks as <<x,y,width,height>,<x1,y1,x2,y2,x3,y3,...>,"
                      "...>, or <> for none.");
    if (numbers.size() > 2 * most_corners)
        throw refusal("is a polygon with ", numbers.size() / 2, " corners. Give it at most ", most_corners,
                      ", or split it.");
    if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= max_side; }))
        throw refusal("is too large, or has something that is no number. Give it numbers from ", -max_side, " to ",
                      max_side, ".");
    if (numbers.size() == 4) {
        if (numbers[2] < 1 || numbers[3] < 1)
            throw refusal("is an empty rectangle. Give it as <x,y,width,height>, with sides of at least 1.");
        return Shape(Area{numbers[0], numbers[1], numbers[2], numbers[3]});
    }
    std::vector<Point> corners;
    for (size_t i = 0; i < numbers.size(); i += 2)
        corners.push_back({numbers[i], numbers[i + 1]});
    if (lie_on_one_line(corners))
        throw refusal("is a polygon whose corners lie on one line, so it hides nothing. Give it as "
                      "<x1,y1,x2,y2,x3,y3,...>.");
    return Shape(std::move(corners));
}

} // namespace

void from_value(const GValue *value, MaskEntries &member)
{
    member = {};
    from_value(value, static_cast<NumberLists &>(member));
}

void install_mask_properties(const PropertyInstaller &add)
{
    using Self = MaskSettings;
    add(&Self::masks, {.name = "masks",
                       .nick = "Masks",
                       .blurb = "The parts to hide, in input pixels. Each entry is a rectangle, <x,y,width,height>, or "
                                "a polygon, <x1,y1,x2,y2,x3,y3,...>",
                       .is_safeguard = true});
    add(&Self::mask_style,
        {.name = "mask-style",
         .nick = "Mask style",
         .blurb = "What takes the place of a masked part",
         .is_safeguard = true,
         .is_never_faulty = true},
        enum_type<MaskStyle>("GstClMaskStyle", {{MaskStyle::Fill, "fill", "mask-color"},
                                                {MaskStyle::Pixelate, "pixelate", "The means of a few large blocks"},
                                                {MaskStyle::Blur, "blur", "The same means, blended smoothly"}}));
    add(&Self::mask_argb,
        {"mask-color", "Mask color", "The color of mask-style=fill, as 0xAARRGGBB. 0: that of the border",
         controllable},
        0, G_MAXUINT);
    add(&Self::mask_regions,
        {.name = "mask-regions",
         .nick = "Mask regions",
         .blurb = "The labels, with commas between them, of the detections to hide in each frame, or * for all",
         .is_safeguard = true,
         .is_never_faulty = true});
    add(&Self::mask_margin,
        {.name = "mask-margin",
         .nick = "Mask margin",
         .blurb = "The share of its size by which a hidden detection grows on each side",
         .is_safeguard = true,
         .is_never_faulty = true},
        0, 10);
}

void MaskSettings::add_masks(Job &job) const
{
    job.masks = {.labels = Labels(mask_regions),
                 .margin = mask_margin,
                 .style = mask_style,
                 .argb = mask_argb != 0 ? mask_argb : job.options.border_argb};
    for (const Numbers &numbers : masks)
        job.masks.shapes.push_back(shape_in(numbers, job.masks.shapes.size() + 1));
}

void MaskSettings::fit_masks(Job &job, Size input) const
{
    std::vector<Shape> &shapes = job.masks.shapes;
    if (shapes.empty())
        return;
    const std::optional<Size> reference = job.framing.reference_size;
    if (const auto warning = masks.scaling.warning(input, reference))
        job.warnings.push_back(*warning);
    const std::vector<Affine> scalings = masks.scaling.to_input(input, reference);
    bool misses_input = false;
    for (const Shape &shape : std::exchange(shapes, {})) {
        misses_input = misses_input || shape.moved(scalings.front()).pixels(whole(input)).empty();
        for (const Affine &scaling : scalings)
            shapes.push_back(shape.moved(scaling));
    }
    if (misses_input)
        job.warnings.push_back(concat("One of the masks lies outside the ", to_string(reference.value_or(input)),
                                      " input, and hides nothing. Give masks in the input's pixels."));
}

} // namespace gstcl
