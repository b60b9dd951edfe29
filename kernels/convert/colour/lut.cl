// SPDX-License-Identifier: LGPL-2.1-or-later
// What the two kinds of LUT share: see Lut in gst/image/lut.hpp.

#include "common.cl"

// The table's entries begin at `first_entry`. Along each axis it has `side` of them.
PARAMETER(global const float4 *, lut)
PARAMETER(int, first_entry)
PARAMETER(int, side)
// These take each component's domain to the range from 0 to 1.
PARAMETER(float4, domain_start)
PARAMETER(float4, domain_scale)
