// SPDX-License-Identifier: LGPL-2.1-or-later
// The formats of the source and the target. Each constant exists for both, as in SRC_PLANES and DST_PLANES.
// PixelFormat in gst/image/pixel_format.hpp explains the terms. `c` is a component and `p` a plane.

#include "common.cl"

#define FORMAT_CONSTANT(name)

// The set of all components, and that of the subsampled ones.
FORMAT_CONSTANT(COMPONENTS)
FORMAT_CONSTANT(CHROMA)
FORMAT_CONSTANT(PLANES)
// The set of the components in a plane.
FORMAT_CONSTANT(IN_PLANE(p))
// How often chroma is halved.
FORMAT_CONSTANT(X_SHIFT)
FORMAT_CONSTANT(Y_SHIFT)
FORMAT_CONSTANT(X_SHIFT_OF(c))

FORMAT_CONSTANT(PLANE(c))
FORMAT_CONSTANT(DEPTH(c))
// A component repeats after a cell of this many bytes, in which it begins at this bit.
FORMAT_CONSTANT(CELL_BYTES(c))
FORMAT_CONSTANT(BIT(c))
// The same for any format: a group has several samples, and sample k begins at GROUP_BIT(c, k).
FORMAT_CONSTANT(GROUP_BITS(c))
FORMAT_CONSTANT(GROUP_SAMPLES(c))
FORMAT_CONSTANT(GROUP_BIT(c, k))
// The bits of the padding byte in formats such as BGRx, which the kernels set.
FORMAT_CONSTANT(UNUSED_BITS)

FORMAT_CONSTANT(SWAP_MASK)
FORMAT_CONSTANT(MSB_FIRST)
FORMAT_CONSTANT(LOW_BITS_LAST)
FORMAT_CONSTANT(PALETTE)
FORMAT_CONSTANT(TILED)
FORMAT_CONSTANT(TILE_ORDER)
FORMAT_CONSTANT(TILE_BYTES(p))
FORMAT_CONSTANT(TILE_ROWS(p))

// Whether a component is in the same plane of the source as the one before it, which was read too.
#define SHARES_PLANE(components, c) (HAS((components) << 1, c) && SRC_PLANE(c) == SRC_PLANE((c)-1))
