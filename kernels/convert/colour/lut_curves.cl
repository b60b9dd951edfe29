// SPDX-License-Identifier: LGPL-2.1-or-later
// A 1D LUT: a curve for each colour component, linear between its entries. An entry has four floats.

#include "common.cl"
#include "convert/colour/lut.cl"
#include "lanes.cl"

FUNCTION floatN through_curve(floatN value, const int c, PARAMETERS)
{
    const floatN at = SATURATE((value - PICK(domain_start, c)) * PICK(domain_scale, c)) * (float)(side - 1);
    const intN entry = LEAST(TO_INTS(at), (intN)(side - 2));
#define CURVE_FLOAT(index) ((global const uint *)lut)[4 * (first_entry + (index)) + c]
    const floatN low = FLOATS_IN(FOR_LANES(CURVE_FLOAT, entry));
    return low + (FLOATS_IN(FOR_LANES(CURVE_FLOAT, entry + 1)) - low) * (at - TO_FLOATS(entry));
}

FUNCTION Pixels operate(Pixels pixels, PARAMETERS)
{
    pixels.c0 = through_curve(pixels.c0, 0, ARGUMENTS);
    pixels.c1 = through_curve(pixels.c1, 1, ARGUMENTS);
    pixels.c2 = through_curve(pixels.c2, 2, ARGUMENTS);
    return pixels;
}
