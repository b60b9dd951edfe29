// SPDX-License-Identifier: LGPL-2.1-or-later
// Encodes all components, by whichever encode_one() the writer chose. The position is counted in the pixels' own grid.

FUNCTION Codes encode(Pixels pixels, int x, int y, PARAMETERS)
{
    Codes codes;
    codes.c0 = encode_one(pixels.c0, 0, x, y, ARGUMENTS);
    codes.c1 = encode_one(pixels.c1, 1, x, y, ARGUMENTS);
    codes.c2 = encode_one(pixels.c2, 2, x, y, ARGUMENTS);
    codes.c3 = encode_one(pixels.c3, 3, x, y, ARGUMENTS);
#if BATCH
    // A spare slot has an empty picture, and holds zero bytes.
    const uint kept = PICTURE.z < PICTURE.x ? 0u : ~0u;
    codes.c0 &= kept;
    codes.c1 &= kept;
    codes.c2 &= kept;
#endif
    return codes;
}
