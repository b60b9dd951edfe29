// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable reader of a mosaic.

#include "common.cl"
#include "convert/read/source_pixel.cl"
#include "frames.cl"
#include "raw/demosaic.cl"
#include "raw/levels.cl"
#include "raw/samples.cl"

FUNCTION float raw_at(const int p, int x, int y, PARAMETERS)
{
    return balanced(raw_sample(RAW_ROW(p, mirrored(y, src_size.y)), mirrored(x, src_size.x)), x, y, ARGUMENTS);
}

FUNCTION float4 source_pixel(const int components, int x, int y, PARAMETERS)
{
    return demosaic(x, y, ARGUMENTS, IS_GREEN(x, y), IS_RED_ROW(y));
}
