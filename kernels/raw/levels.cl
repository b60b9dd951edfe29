// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes the black level off a mosaic's samples and applies the white balance. Only the parity of x and y counts.

#include "common.cl"
#include "formats.cl"
#include "lanes.cl"
#include "raw/samples.cl"

PARAMETER(float, bayer_black)
// For red, green and blue. They also scale the samples to the range from 0 to 1.
PARAMETER(float4, bayer_gains)
// The further gains that gray_world.cl has found.
CONSTANT(FOLLOWS_SCENE)
PARAMETER(global const float4 *, scene_gains)

#define IS_GREEN(x, y) ((((x) ^ (y) ^ RED_X ^ RED_Y) & 1) != 0)
#define IS_RED_ROW(y) ((intN)(((y) ^ RED_Y) & 1) == 0)

FUNCTION floatN balanced(uintN samples, intN x, int y, PARAMETERS)
{
#if SRC_DEPTH(0) == 32
    // These are floats from the step that found green, which has applied the levels already.
    return FLOATS_IN(samples);
#else
#if FOLLOWS_SCENE
    const float4 gains = bayer_gains * scene_gains[0];
#else
    const float4 gains = bayer_gains;
#endif
    const floatN red_or_blue = IS_RED_ROW(y) ? (floatN)(gains.x) : (floatN)(gains.z);
    const floatN gain = IS_GREEN(x, y) ? (floatN)(gains.y) : red_or_blue;
    return SATURATE(TO_FLOATS(samples) * gain - bayer_black * gain);
#endif
}
