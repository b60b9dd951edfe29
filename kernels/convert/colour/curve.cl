// SPDX-License-Identifier: LGPL-2.1-or-later
// A transfer curve on the three colour components. Its table is indexed by the fourth root, because transfer functions
// are steep near 0.

#include "common.cl"
#include "convert/colour/powers.cl"
#include "frames.cl"
#include "lanes.cl"

CONSTANT(CURVE_STEPS)
// For HLG's display, the colour is multiplied by its luminance to the power of `gain_exponent`, before or after the
// table.
CONSTANT(GAMMA_BEFORE)
CONSTANT(GAMMA_AFTER)
PARAMETER(float, gain_exponent)
PARAMETER(int, curve_at)

FUNCTION floatN look_up(floatN value, PARAMETERS)
{
    const floatN at = sqrt(sqrt(SATURATE(value))) * (float)CURVE_STEPS;
    const intN step = min(TO_INTS(at), (intN)(CURVE_STEPS - 1));
#define CURVE_ENTRY(index) tables[curve_at + (index)]
    const floatN low = FLOATS_IN(FOR_LANES(CURVE_ENTRY, step));
    return low + (FLOATS_IN(FOR_LANES(CURVE_ENTRY, step + 1)) - low) * (at - TO_FLOATS(step));
}

#if GAMMA_BEFORE || GAMMA_AFTER
FUNCTION Pixels with_system_gamma(Pixels pixels, PARAMETERS)
{
    const floatN red = SATURATE(pixels.c0);
    const floatN green = SATURATE(pixels.c1);
    const floatN blue = SATURATE(pixels.c2);
    const floatN luminance = red * 0.2627f + green * 0.6780f + blue * 0.0593f;
    const floatN gain = power(at_least(luminance, 1e-20f), gain_exponent);
    return FOUR(Pixels, red * gain, green * gain, blue * gain, pixels.c3);
}
#endif

FUNCTION Pixels operate(Pixels pixels, PARAMETERS)
{
#if GAMMA_BEFORE
    pixels = with_system_gamma(pixels, ARGUMENTS);
#endif
    pixels.c0 = look_up(pixels.c0, ARGUMENTS);
    pixels.c1 = look_up(pixels.c1, ARGUMENTS);
    pixels.c2 = look_up(pixels.c2, ARGUMENTS);
#if GAMMA_AFTER
    pixels = with_system_gamma(pixels, ARGUMENTS);
#endif
    return pixels;
}
