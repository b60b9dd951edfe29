// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable reader of a mosaic. One of the filters in kernels/raw follows it.

FUNCTION float raw_at(const int p, int x, int y, PARAMETERS)
{
    return balanced(raw_sample(RAW_ROW(p, mirrored(y, src_size.y)), mirrored(x, src_size.x)), x, y, ARGUMENTS);
}

#define NEIGHBOURHOOD int x, int y, PARAMETERS
#define NEAR(across, down) raw_at(0, x + (across), y + (down), ARGUMENTS)
#define GREEN(across, down) raw_at(1, x + (across), y + (down), ARGUMENTS)

FUNCTION Pixels demosaic(NEIGHBOURHOOD, intN is_green, intN red_row);

FUNCTION float4 source_pixel(const int components, int x, int y, PARAMETERS)
{
    return demosaic(x, y, ARGUMENTS, IS_GREEN(x, y), IS_RED_ROW(y));
}
