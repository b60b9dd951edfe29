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

double CurveOperation::system_gamma() const
{
    if (transfer != GST_VIDEO_TRANSFER_ARIB_STD_B67 || way == Way::Decode || way == Way::Encode)
        return 1;
    return encodes() ? 1 / hlg_system_gamma : hlg_system_gamma;
}

double CurveOperation::apply(double value) const
{
    const auto function = encodes()            ? gst_video_transfer_function_encode
                          : way == Way::Decode ? gst_video_transfer_function_decode
                                               : light_of_signal;
    return function(transfer, std::clamp(value, 0.0, 1.0));
}

Colour CurveOperation::apply(Colour colour) const
{
    if (encodes())
        colour = with_system_gamma(colour, system_gamma());
    for (int c = 0; c < 3; c++)
        colour[c] = apply(colour[c]);
    if (!encodes())
        colour = with_system_gamma(colour, system_gamma());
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
