// SPDX-License-Identifier: LGPL-2.1-or-later
// A transfer curve on the three colour components. Its table is indexed by the fourth root, because transfer functions
// are steep near 0.

#include "common.cl"
#include "frames.cl"
#include "lanes.cl"

CONSTANT(CURVE_STEPS)
PARAMETER(int, curve_at)

FUNCTION floatN look_up(floatN value, PARAMETERS)
{
    const floatN at = sqrt(sqrt(SATURATE(value))) * (float)CURVE_STEPS;
    const intN step = min(TO_INTS(at), (intN)(CURVE_STEPS - 1));
#define CURVE_ENTRY(index) tables[curve_at + (index)]
    const floatN low = FLOATS_IN(FOR_LANES(CURVE_ENTRY, step));
    return low + (FLOATS_IN(FOR_LANES(CURVE_ENTRY, step + 1)) - low) * (at - TO_FLOATS(step));
}

FUNCTION Pixels operate(Pixels pixels, PARAMETERS)
{
    pixels.c0 = look_up(pixels.c0, ARGUMENTS);
    pixels.c1 = look_up(pixels.c1, ARGUMENTS);
    pixels.c2 = look_up(pixels.c2, ARGUMENTS);
    return pixels;
}
