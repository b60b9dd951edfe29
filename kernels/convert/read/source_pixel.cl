// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable reader. The host chooses stored.cl or bayer.cl to define it.

#include "common.cl"

// The position is counted in the components' own grid. The other components are 0.
FUNCTION float4 source_pixel(const int components, int x, int y, PARAMETERS);
