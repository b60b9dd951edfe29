// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/colour.hpp"

namespace gstcl {

enum class Demosaic { Linear, Directional };
enum class WhiteBalance { Manual, GrayWorld };
enum class RawTransfer { None, Srgb, Bt709 };

// How a raw sensor's mosaic becomes R'G'B'. The members are in the order in which they apply.
struct RawOptions {
    unsigned black = 0;
    // Where the sensor saturates. 0 stands for the largest code.
    unsigned white = 0;
    WhiteBalance white_balance = WhiteBalance::Manual;
    std::array<double, 3> gains = {1, 1, 1};
    Demosaic demosaic = Demosaic::Linear;
    ColourMatrix matrix;
    RawTransfer transfer = RawTransfer::None;
};

// Linear for `None`.
GstVideoTransferFunction transfer_function(RawTransfer transfer);

} // namespace gstcl
