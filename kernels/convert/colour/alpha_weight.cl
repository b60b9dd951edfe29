// SPDX-License-Identifier: LGPL-2.1-or-later
// Multiplies the colours by alpha before they are resampled, or divides them by it afterwards.

#include "common.cl"
#include "lanes.cl"

CONSTANT(DIVIDES)
// Below this alpha the colour fades to black, instead of becoming noise.
PARAMETER(float, least_alpha)

FUNCTION Pixels operate(Pixels pixels, PARAMETERS)
{
#if DIVIDES
    const floatN factor = 1.0f / MOST(pixels.c3, (floatN)(least_alpha));
    return FOUR(Pixels, SATURATE(pixels.c0 * factor), SATURATE(pixels.c1 * factor), SATURATE(pixels.c2 * factor),
                pixels.c3);
#else
    return FOUR(Pixels, SATURATE(pixels.c0) * pixels.c3, SATURATE(pixels.c1) * pixels.c3,
                SATURATE(pixels.c2) * pixels.c3, pixels.c3);
#endif
}
