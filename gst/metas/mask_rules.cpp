// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/mask_rules.hpp"

namespace gstcl {

Masking MaskRules::for_any_frame(const Affine &from_caps) const
{
    Masking masking = {.style = style, .argb = argb};
    for (const Shape &shape : shapes)
        masking.shapes.push_back(shape.moved(from_caps));
    return masking;
}

Masking MaskRules::for_frame(GstBuffer *buffer, const Affine &from_caps, const Affine &from_buffer) const
{
    Masking masking = for_any_frame(from_caps);
    if (labels.empty())
        return masking;
    for (const Detection &detection : DetectionFilter{.labels = labels}.choose(buffer)) {
        const auto [x, y, width, height] = from_buffer.apply(detection.bounds());
        const double grown = 1 + 2 * margin;
        masking.shapes.emplace_back(Area{x - margin * width, y - margin * height, grown * width, grown * height});
    }
    return masking;
}

} // namespace gstcl
