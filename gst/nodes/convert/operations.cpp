// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/operations.hpp"

#include <algorithm>

namespace gstcl {

int MatrixOperation::inputs_for(int outputs) const
{
    const int colours = outputs & colour_components;
    const int alpha = keeps_alpha ? outputs & alpha_component : 0;
    if (mixing == Mixing::None || colours == 0)
        return colours | alpha;
    if (mixing == Mixing::WithinChroma)
        return colours | ((colours & chroma_components) != 0 ? chroma_components : 0) | alpha;
    return (mixing == Mixing::All ? colour_components : colours | chroma_components) | alpha;
}

Colour CurveOperation::apply(Colour colour) const
{
    const auto function = encodes ? gst_video_transfer_function_encode : gst_video_transfer_function_decode;
    for (int c = 0; c < 3; c++)
        colour[c] = function(transfer, std::clamp(colour[c], 0.0, 1.0));
    return colour;
}

Colour LutOperation::apply(const Colour &colour) const
{
    const Lut::Rgb rgb = {colour[0], colour[1], colour[2]};
    const auto [red, green, blue] = is_cube ? lut->through_cube(table, rgb) : lut->through_curves(table, rgb);
    return {red, green, blue, colour[3]};
}

Colour AlphaWeightOperation::apply(Colour colour) const
{
    for (int c = 0; c < 3; c++)
        colour[c] = divides ? std::clamp(colour[c] / std::max(colour[3], least_alpha), 0.0, 1.0)
                            : std::clamp(colour[c], 0.0, 1.0) * colour[3];
    return colour;
}

} // namespace gstcl
