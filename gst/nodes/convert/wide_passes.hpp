// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/pass.hpp"

namespace gstcl {

// A sampler that filters both axes in one pass, for all slots.
TapSampler tap_sampler(const Step &step);

// In one pass a filter costs its taps across times its taps down, and in two passes only their sum. So a wide filter
// gets two passes, for each slot by itself.

// Down the columns into 16-bit samples, and then along the rows. Empty if that does not suit the step.
std::optional<std::vector<Pass>> fast_wide_passes(const Step &step);

// Two passes of the portable kernel with floats between them. The first filters the axis that leaves the smaller
// picture.
std::vector<Pass> portable_wide_passes(const Step &step);

} // namespace gstcl
