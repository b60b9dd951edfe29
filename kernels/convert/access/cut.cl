// SPDX-License-Identifier: LGPL-2.1-or-later
// Moves the first bytes of a vector, where the end of a row or of a buffer cuts the rest off.
#include "common.cl"
#include "lanes.cl"

#if ON_CPU

RARE uintN load_bytes(global const uchar *at, int count)
{
    uintN words = NO_WORDS;
    for (int i = 0; i < LEAST(count, 4 * LANES); i++)
        ((uchar *)&words)[i] = at[i];
    return words;
}

RARE void store_bytes(global uchar *at, int count, uintN words)
{
    for (int i = 0; i < LEAST(count, 4 * LANES); i++)
        at[i] = ((const uchar *)&words)[i];
}

#else

// These rotate the vector instead of indexing it, because an index would make the compiler keep it in slow scratch
// memory.
FUNCTION uintN load_bytes(global const uchar *at, int count)
{
    uintN words = NO_WORDS;
    for (int i = LEAST(count, 4 * LANES) - 1; i >= 0; i--) {
        if ((i & 3) == 3) {
            words = words.PREVIOUS_LANE;
            // With this the compiler sees that the last lane never comes back, and drops the lanes that nobody uses.
            words.s0 = 0u;
        }
        words.s0 = words.s0 << 8 | at[i];
    }
    return words;
}

FUNCTION void store_bytes(global uchar *at, int count, uintN words)
{
    for (int i = 0; i < LEAST(count, 4 * LANES); i++) {
        at[i] = (uchar)(words.s0 >> 8 * (i & 3));
        if ((i & 3) == 3)
            words = words.NEXT_LANE;
    }
}

#endif
