// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/tone_map.hpp"

#include <variant>

namespace gstcl {

// Sets of components, as bit masks in the order Y, U, V, A or R, G, B, A.
constexpr int luma_component = 1;
constexpr int chroma_components = 6;
constexpr int colour_components = 7;
constexpr int alpha_component = 8;

using Colour = std::array<double, 4>;

// An operation changes each pixel by itself. inputs_for() says which components it needs in order to make the given
// ones; the kernel reads no others. apply() computes it on the host, and the self-tests compare with that.

struct MatrixOperation {
    // Which components feed which. It selects code, so it may say more than the matrix needs.
    enum class Mixing { None, WithinChroma, ChromaIntoAll, All };

    ColourMatrix matrix;
    Mixing mixing = Mixing::All;
    // False if alpha is a constant whatever the matrix.
    bool keeps_alpha = false;

    int inputs_for(int outputs) const;
    Colour apply(const Colour &colour) const { return matrix.apply(colour); }
};

struct CurveOperation {
    // The first two are the transfer function itself, which for SDR and HLG describes a camera. The others lead to the
    // light of a display, and back from that to PQ or HLG.
    enum class Way { Decode, Encode, ToDisplay, FromDisplay };

    GstVideoTransferFunction transfer = GST_VIDEO_TRANSFER_UNKNOWN;
    Way way = Way::Decode;

    bool encodes() const { return way == Way::Encode || way == Way::FromDisplay; }
    // HLG's display also raises the luminance to this power, after decoding or before encoding. Otherwise it is 1.
    double system_gamma() const;
    int inputs_for(int outputs) const { return system_gamma() == 1 ? outputs : outputs | colour_components; }
    // The part that treats each component by itself.
    double apply(double value) const;
    Colour apply(Colour colour) const;
};

struct ToneOperation {
    ToneMap map;

    int inputs_for(int outputs) const { return outputs | colour_components; }
    Colour apply(const Colour &colour) const { return map.apply(colour); }
};

struct LutOperation {
    std::shared_ptr<const Lut> lut;
    // Either the LUT's curves or its cube.
    Lut::Table table;
    bool is_cube = false;

    int inputs_for(int outputs) const { return is_cube ? outputs | colour_components : outputs; }
    Colour apply(const Colour &colour) const;
};

// Multiplies the colours by alpha, or divides them by it.
struct AlphaWeightOperation {
    // Below this an alpha of 8 bits rounds to 0. The colour fades to black there, instead of becoming noise.
    static constexpr double least_alpha = 0.5 / 255;

    bool divides = false;

    int inputs_for(int outputs) const { return outputs | alpha_component; }
    Colour apply(Colour colour) const;
};

using Operation = std::variant<MatrixOperation, CurveOperation, ToneOperation, LutOperation, AlphaWeightOperation>;

} // namespace gstcl
