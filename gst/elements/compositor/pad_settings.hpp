// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/paint/layers.hpp"
#include "settings/converter_settings.hpp"

namespace gstcl {

// The values are those of compositor's `sizing-policy`.
enum class Sizing { Stretch, KeepAspect };

// What the element as a whole says about the size of each input's picture.
struct SizeRules {
    Fraction output_aspect;
    bool zero_is_unscaled = true;

    bool operator==(const SizeRules &) const = default;
};

// The properties of one of clcompositor's sink pads. Only a few of a converter's properties are installed on the pad,
// and converter-config can set most of the others.
struct PadSettings : ConverterSettings {
    PadSettings() : ConverterSettings({})
    {
        add_borders = false;
        // A wall's tiles are far smaller than their inputs, and two taps would skip most pixels.
        method = Method::Bilinear2;
    }

    int x = 0;
    int y = 0;
    int width = -1;
    int height = -1;
    double alpha = 1;
    Blend blend = Blend::Over;
    Sizing sizing = Sizing::Stretch;
    bool premultiplied = false;

    Job job(const Negotiated *earlier) const override;
    // The picture's rectangle, counted from (x, y), as compositor has it. It may be empty.
    Rect box(const FrameFormat &input, const SizeRules &rules) const;
};

void install_pad_properties(const PropertyInstaller &add);

} // namespace gstcl
