// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/framing.hpp"

namespace gstcl {

constexpr const char *par_field = "pixel-aspect-ratio";

// Fixes width, height and pixel-aspect-ratio to the values that videoscale would choose for this input. It keeps the
// display aspect if it can, then the height, then the width.
void fixate_size(GstStructure *output, const PreferredSize &preferred);

} // namespace gstcl
