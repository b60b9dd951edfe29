// SPDX-License-Identifier: LGPL-2.1-or-later
// The sampler of the portable kernel.

#include "common.cl"

// The host chooses taps.cl or warp/codes.cl to define this. `chroma` is 1 for the output's chroma grid, in which x and
// y are then counted.
FUNCTION uint4 codes_at(const int chroma, int x, int y, PARAMETERS);
