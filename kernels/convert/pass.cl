// SPDX-License-Identifier: LGPL-2.1-or-later
// What the stages of a pass share. A reader loads the source's format, a sampler filters and has the kernel function,
// operations change each pixel's colour, and a writer stores the target's format.

#include "common.cl"

// A component lies on the full grid or on that of subsampled chroma. These number the pairs of an output grid and an
// input grid.
enum { FULL_FROM_FULL, FULL_FROM_CHROMA, CHROMA_FROM_FULL, CHROMA_FROM_CHROMA };

// The source's components that the target's full grid, and its chroma grid, are made from.
CONSTANT(FULL_INPUTS)
CONSTANT(CHROMA_INPUTS)
// The source's components that lie on its chroma grid, as the portable sampler and a warp see them.
CONSTANT(SAMPLED_CHROMA)
// Calls the operate() of each file in colour/ that the pass has, in turn.
CONSTANT(OPERATE(pixels))

// The left, top, right and bottom of where a slot's picture is drawn, all inclusive. The rest of the target gets the
// colour `border`.
PARAMETER(int4, picture)
PARAMETER(float4, border)

// A launch makes the columns from `first_x` to the one before `end_x`.
PARAMETER(int, first_x)
PARAMETER(int, end_x)
