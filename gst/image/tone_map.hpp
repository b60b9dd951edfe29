// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/colour.hpp"

namespace gstcl {

bool is_hdr(GstVideoTransferFunction transfer);

// From light to an SDR display's signal: `slope * light` below `toe`, else `scale * (light + lift)^exponent - offset`.
struct DisplayCurve {
    double exponent = 1;
    double lift = 0;
    double scale = 1;
    double offset = 0;
    double toe = 0;
    double slope = 0;

    double signal_of(double light) const;
    double light_of(double signal) const;
};

// A signal's light, from 0 to 1: on the display for SDR and PQ, and in the scene for HLG.
double light_of_signal(GstVideoTransferFunction transfer, double signal);

// HLG holds the scene's light, and BT.2100's display of 1000 cd/m² raises its luminance to this power.
constexpr double hlg_system_gamma = 1.2;
// Clamps a colour of BT.2020 to 0..1, and scales it so that its luminance is raised to the power of `gamma`.
std::array<double, 4> with_system_gamma(std::array<double, 4> colour, double gamma);

// From SDR, PQ or HLG R'G'B' to that of an HDR picture, by BT.2408: the light on the display stays the same, and SDR's
// white is the reference white. What is brighter than HLG's display is clipped.
struct ToHdr {
    ToHdr(const GstVideoColorimetry &from, const GstVideoColorimetry &to);

    std::array<double, 4> apply(std::array<double, 4> colour) const;

    GstVideoTransferFunction from;
    GstVideoTransferFunction to;
    // From the light of the input's display to that of the output's, each as a share of its peak.
    ColourMatrix between_displays;
};

// From PQ or HLG R'G'B' to that of an SDR picture. kernels/convert/colour/tone_map.cl computes what apply() does.
// Light is counted in reference whites.
struct ToneMap {
    // BT.2408's level, in cd/m², for what is white in SDR.
    static constexpr double reference_white = 203;

    ToneMap(const Picture &hdr, const Picture &sdr);

    std::array<double, 4> apply(std::array<double, 4> colour) const;
    // BT.2390's curve, which takes the peak to 1.
    double compress(double light) const;

    bool is_hlg;
    // The curve leaves light below the knee as it is.
    double peak;
    double knee;
    // Between the knee and the peak the curve is a spline on PQ's scale: `white_signal - bend * (peak_signal -
    // signal)^3`.
    double white_signal;
    double peak_signal;
    double bend;
    ColourMatrix primaries;
    // How much each of the SDR picture's primaries adds to luminance.
    std::array<double, 4> luminances;
    DisplayCurve display;
};

} // namespace gstcl
