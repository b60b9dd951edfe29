// SPDX-License-Identifier: LGPL-2.1-or-later
// The sections "HDR to SDR", "LUTs" and "Balance" of docs/pixels.md, for one pixel of R'G'B'.
#pragma once

#include "support/reference.hpp"
#include "support/reference_colour.hpp"

#include <functional>

namespace support {

using ColourMap = std::function<Colour(const Colour &)>;

// Empty unless the signal changes between SDR, PQ and HLG. A GstVideoInfo has no peak, so the settings give it as
// `peak=`, in cd/m².
ColourMap reference_tone_map(const ColourSpace &from, const ColourSpace &to, const Settings &settings);

// The LUT, whose file must be tidy, and then the balance.
ColourMap reference_grading(const ColourSpace &from, const ColourSpace &to, const Settings &settings);

} // namespace support
