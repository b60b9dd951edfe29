// SPDX-License-Identifier: LGPL-2.1-or-later
// The portable reader of a picture that needs no computing.

FUNCTION float4 source_pixel(const int components, int x, int y, PARAMETERS)
{
    return stored_pixel(components, x, y, ARGUMENTS);
}
