// SPDX-License-Identifier: LGPL-2.1-or-later
// What the warp sampler computes. docs/pixels.md defines it.
#pragma once

#include "image/warp.hpp"
#include "nodes/convert/step.hpp"

namespace gstcl {

// A method as numbers, since the kernel works out each tap's weight itself.
struct WarpFilter {
    enum class Shape { Nearest, Tent, Cubic, Sinc };

    // `Nearest` and `Tent` take two samples each way, and the others as many as their width needs.
    Shape shape = Shape::Tent;
    // How far the filter reaches, in widths.
    double lobes = 1;
    // At each place the filter's width is the reduction there, held between 1 and `most_reduction`, divided by
    // `sharpness`.
    double sharpness = 1;
    double most_reduction = 1;
    // For `Cubic`: the coefficients, from the constant one up, for distances below 1 and for the rest.
    Colour inner = {};
    Colour outer = {};
    // For `Sinc`: the weight is (sinc(d) - sharpen) sinc(d window).
    double sharpen = 0;
    double window = 0;

    bool is_wide() const { return shape == Shape::Cubic || shape == Shape::Sinc; }
};

WarpFilter warp_filter_of(const Step &step, const Placement &placement);

// The input's grid as the warp's filter sees it.
Grid warp_input_grid(const Step &step, bool chroma, bool vertical);

// A rectangle around every pixel of the step's target that this rectangle of its source contributes to.
Rect reach_through_warp(const Step &step, const Placement &placement, const Rect &rect);
// The same for a shape, as runs_of() gives it. The parts that come back follow its outline, and may overlap.
std::vector<Rect> reach_through_warp(const Step &step, const Placement &placement, std::span<const Rect> runs);

} // namespace gstcl
