// SPDX-License-Identifier: LGPL-2.1-or-later
// A position is the index of an input sample, and in its low bits how far to go on to the next: see PairTaps in
// gst/image/filter.hpp. Four taps are two positions and the second one's share.

#include "common.cl"

CONSTANT(FRACTION_BITS)
// In a quarter turn, the output's rows run along the source's columns.
CONSTANT(TRANSPOSED)

#define FRACTION_MASK ((1u << FRACTION_BITS) - 1)
