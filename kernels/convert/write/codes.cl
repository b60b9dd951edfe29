// SPDX-License-Identifier: LGPL-2.1-or-later
// Turns values into the target's codes. The position is counted in the pixels' own grid.

#include "common.cl"
#include "convert/pass.cl"
#include "frames.cl"
#include "lanes.cl"

// The host chooses rounded.cl, dithered.cl, tensor.cl or floats.cl to define this.
FUNCTION uintN encode_one(floatN value, const int c, int x, int y, PARAMETERS);

// Each code is a whole byte, and is rounded. x86 can then leave clamping to cells.cl, which gets it for free.
CONSTANT(HAS_PLAIN_BYTES)
#if HAS_PLAIN_BYTES && defined(__AVX2__)
#define CLAMPS_WHILE_PACKING 1
#endif

FUNCTION Codes encode(Pixels pixels, int x, int y, PARAMETERS)
{
    Codes codes;
    codes.c0 = encode_one(pixels.c0, 0, x, y, ARGUMENTS);
    codes.c1 = encode_one(pixels.c1, 1, x, y, ARGUMENTS);
    codes.c2 = encode_one(pixels.c2, 2, x, y, ARGUMENTS);
    codes.c3 = encode_one(pixels.c3, 3, x, y, ARGUMENTS);
#if BATCH
    // A spare slot has an empty picture, and holds zero bytes.
    const uint kept = IN_SLOT(picture).z < IN_SLOT(picture).x ? 0u : ~0u;
    codes.c0 &= kept;
    codes.c1 &= kept;
    codes.c2 &= kept;
#endif
    return codes;
}
