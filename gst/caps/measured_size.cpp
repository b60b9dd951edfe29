// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/measured_size.hpp"

#include "support/text.hpp"

namespace gstcl {

Size MaskScaling::first_input(Size input) const
{
    std::call_once(first_->once, [&] { first_->size = input; });
    return first_->size;
}

std::vector<Affine> MaskScaling::to_input(Size input, std::optional<Size> reference) const
{
    const Size first = first_input(input);
    if (reference || first == input)
        return {scaling_between(reference.value_or(input), input)};
    return {scaling_between(first, input), Affine{}};
}

std::optional<std::string> MaskScaling::warning(Size input, std::optional<Size> reference) const
{
    const Size first = first_input(input);
    if (reference || first == input)
        return std::nullopt;
    return concat("The masks were set for an input of ", to_string(first), ", which is now ", to_string(input),
                  ", so each hides both its old pixels and its scaled place. Set reference-size=<", first.width, ",",
                  first.height, ">, or set masks again.");
}

std::optional<std::string> StaleGeometry::check(const Framing &framing, Size input)
{
    std::vector<std::string> stale;
    const auto follow = [&](const char *name, bool is_set, bool is_unchanged) {
        Size &set_at = set_at_[name];
        if (!is_unchanged)
            set_at = input;
        if (is_set && set_at != input)
            stale.push_back(concat(name, " (set for ", to_string(set_at), ")"));
    };
    const Correction &correction = framing.correction;
    follow("the crop", framing.margins.counts_pixels() && !framing.crop_rect && !correction.map,
           framing.margins == last_.margins);
    follow("crop-rect", framing.crop_rect && !correction.map, framing.crop_rect == last_.crop_rect);
    follow("converter-config's source rectangle", framing.source_rect.is_set() && !correction.map,
           framing.source_rect == last_.source_rect);
    follow("camera-matrix", correction.lens.has_value(), correction.lens == last_.correction.lens);
    follow("remap-location", correction.map != nullptr, correction.map == last_.correction.map);
    follow("perspective", framing.perspective && !correction.map, framing.perspective == last_.perspective);
    last_ = framing;
    if (stale.empty() || framing.reference_size)
        return std::nullopt;
    return concat("The input is now ", to_string(input), ", which may no longer fit ", join(stale, " or "),
                  ". Set reference-size, and the geometry scales with the input.");
}

} // namespace gstcl
