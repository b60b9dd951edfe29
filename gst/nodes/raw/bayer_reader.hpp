// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/geometry.hpp"
#include "image/pixel_format.hpp"

namespace gstcl {

// What the gains of white-balance-mode=gray-world are measured on.
struct GrayWorld {
    // At most this many cells are measured across, and as many down.
    static constexpr int grid_side = 64;
    // With each frame, the gains move this share of the way towards those that the frame itself asks for.
    static constexpr double share = 1.0 / 8;
    static constexpr double highest_gain = 8;

    // The part of the frame that is measured, counted in cells of 2x2 pixels.
    Rect cells;
    // The masks, in pixels. Nothing that they hide may show in the gains.
    std::vector<Rect> hidden;
    // A cell with a code above this may be clipped, and does not count.
    double brightest = 0;
    // The gains stay as they are unless each colour's mean is more than this many codes above black.
    double darkest = 0;
};

// Fills in the colours that a mosaic lacks.
struct BayerReader {
    // Each has a file of its name in kernels/raw. Directional demosaicing takes two steps. `Green` makes two planes:
    // each sample's difference from green, and green itself. `Differences` then reads those planes.
    enum class Filter { Linear, Green, Differences };

    Filter filter = Filter::Linear;
    BayerPattern pattern;
    // (code - black) times the gain of the sample's colour gives a value from 0 to 1.
    double black = 0;
    std::array<double, 3> gains = {1, 1, 1};
    std::optional<GrayWorld> gray_world;
    // For each pair of rows in the step's target, whether no later step reads it, so that it need not be made. Empty if
    // all are needed.
    std::vector<bool> unused_row_pairs;

    // How far from a pixel the filter reads.
    int reach() const { return filter == Filter::Differences ? 1 : 2; }
};

} // namespace gstcl
