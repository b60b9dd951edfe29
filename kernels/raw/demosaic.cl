// SPDX-License-Identifier: LGPL-2.1-or-later
// What lies between a mosaic's reader and its filter. NEAR(across, down) is the sample that far from the pixel, and
// GREEN() the same in a second plane, which only differences.cl reads.

#include "common.cl"
#include "lanes.cl"

#if LANES == 1
// Defined in convert/read/bayer.cl.
FUNCTION float raw_at(const int p, int x, int y, PARAMETERS);

#define NEIGHBOURHOOD int x, int y, PARAMETERS
#define NEAR(across, down) raw_at(0, x + (across), y + (down), ARGUMENTS)
#define GREEN(across, down) raw_at(1, x + (across), y + (down), ARGUMENTS)
#else
// Defined in convert/read/lines.cl: LANES samples of a line, beginning at `first`. The work-item's own pixels begin
// at 4.
typedef Pixels Line;
FUNCTION floatN samples_in(Line line, const int first);

// Five lines of the first plane and three of the second. `shift` moves all the pixels to the right.
#define NEIGHBOURHOOD                                                                                                  \
    Line top, Line above, Line level, Line below, Line bottom, Line green_above, Line green_level, Line green_below,   \
        const int shift
#define NEAR(across, down)                                                                                             \
    samples_in((down) == -2   ? top                                                                                    \
               : (down) == -1 ? above                                                                                  \
               : (down) == 0  ? level                                                                                  \
               : (down) == 1  ? below                                                                                  \
                              : bottom,                                                                                 \
               4 + shift + (across))
#define GREEN(across, down)                                                                                            \
    samples_in((down) == -1 ? green_above : (down) == 0 ? green_level : green_below, 4 + shift + (across))
#endif

// The host chooses linear.cl, green.cl or differences.cl to define this.
FUNCTION Pixels demosaic(NEIGHBOURHOOD, intN is_green, intN red_row);

// The absolute difference. It avoids fabs(), which on PoCL is a library function that takes long to link.
FUNCTION floatN apart(floatN a, floatN b)
{
    return FLOATS_IN(BITS_OF(a - b) & 0x7fffffffu);
}
