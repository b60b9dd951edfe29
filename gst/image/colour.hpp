// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/lut.hpp"
#include "image/picture.hpp"

#include <cstdint>
#include <functional>
#include <memory>

namespace gstcl {

// An affine map of three components, and another of alpha.
struct ColourMatrix {
    // Each row has three factors and an offset.
    std::array<std::array<double, 4>, 3> rows = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    double alpha_factor = 1;
    double alpha_offset = 0;

    ColourMatrix after(const ColourMatrix &first) const;
    ColourMatrix inverse() const;
    std::array<double, 4> apply(const std::array<double, 4> &colour) const;
    bool uses(int output, int input) const;
    bool is_identity(const PixelFormat &format) const;
};

// The values mean what videobalance's properties do.
struct Balance {
    double brightness = 0;
    double contrast = 1;
    double hue = 0;
    double saturation = 1;
};

struct ColourOptions {
    GstVideoMatrixMode matrix_mode = GST_VIDEO_MATRIX_MODE_FULL;
    bool converts_primaries = false;
    bool linear_light = false;
    GstVideoAlphaMode alpha_mode = GST_VIDEO_ALPHA_MODE_COPY;
    double alpha_value = 1;
    // If this is false, the codes stay as they are between SDR, PQ and HLG.
    bool allows_tone_mapping = true;
    std::shared_ptr<const Lut> lut;
    Balance balance;
    bool weights_by_alpha = false;
    // The colours have been multiplied by alpha, and must stay so.
    bool is_premultiplied = false;
};

// Whether the signal changes between SDR, PQ and HLG, in any direction. That also converts the primaries.
bool converts_signal(const Picture &input, const Picture &output, const ColourOptions &options);

// A conversion as four matrices, in the order in which they apply. Between them the colour is R'G'B'A from 0 to 1.
struct ColourMatrices {
    ColourMatrix decode;
    // This also applies alpha-mode=mult, since both belong after the resampling. It leaves the primaries alone if a
    // change of signal converts them.
    ColourMatrix primaries;
    ColourMatrix balance;
    ColourMatrix encode;

    ColourMatrix combined() const { return encode.after(balance.after(primaries.after(decode))); }
};

ColourMatrix rgb_to_xyz(GstVideoColorPrimaries primaries);
// The identity if either is unknown.
ColourMatrix between_primaries(GstVideoColorPrimaries from, GstVideoColorPrimaries to);

// Float formats and tensors count as holding values from 0 to 1.
ColourMatrices colour_matrices(const Picture &input, const Picture &output, const ColourOptions &options);

// The codes of a full-range ARGB colour in the picture's format and colorimetry. In an HDR picture it counts as sRGB.
std::array<double, 4> code_values(uint32_t argb, const Picture &picture);

// A transfer function as a table. Entry i holds its value at (i / curve_steps) to the power of 4, which puts most
// entries near black, where the functions are steepest.
constexpr int curve_steps = 4096;
std::vector<float> tabulate_curve(const std::function<double(double)> &curve);

} // namespace gstcl
