// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable reader of a picture that needs no computing.

#include "common.cl"
#include "convert/read/bytes.cl"
#include "convert/read/source_pixel.cl"

FUNCTION float4 source_pixel(const int components, int x, int y, PARAMETERS)
{
    return (float4)(stored_value(components, 0, x, y, ARGUMENTS), stored_value(components, 1, x, y, ARGUMENTS),
                    stored_value(components, 2, x, y, ARGUMENTS), stored_value(components, 3, x, y, ARGUMENTS));
}
