// SPDX-License-Identifier: LGPL-2.1-or-later
// A warp's filter. The host chooses two_taps.cl or wide.cl to define it.

#include "common.cl"
#include "lanes.cl"
#include "warp/places.cl"

// How far the source's x and y move from one output sample to the next, in c0 and c1. `chroma` is 1 for the output's
// chroma grid, and x and y are in pixels from the output's centre.
FUNCTION Pixels strides_at(const int chroma, Places places, floatN x, floatN y, PARAMETERS);

// `chroma` is 1 for the input's chroma grid.
FUNCTION Pixels filtered_at(const int components, const int chroma, Places places, Pixels strides, PARAMETERS);
