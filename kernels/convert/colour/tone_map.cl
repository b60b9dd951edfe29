// SPDX-License-Identifier: LGPL-2.1-or-later
// From PQ or HLG R'G'B' to that of SDR: see ToneMap in gst/image/tone_map.hpp. Light is counted in reference whites.
// The curves are computed, since the loads from tables would cost more on every kind of device.

#include "common.cl"
#include "convert/colour/powers.cl"
#include "formats.cl"
#include "lanes.cl"

CONSTANT(IS_HLG)
// In cd/m2.
CONSTANT(REFERENCE_WHITE)
// The rows of the matrix to the output's primaries, and the luminance of each of those.
PARAMETER(float4, to_red)
PARAMETER(float4, to_green)
PARAMETER(float4, to_blue)
PARAMETER(float4, luminances)
// The tone curve's knee, and then the lift, the toe and the toe's slope of the display's curve.
PARAMETER(float4, limits)
// The host fits polynomials to those two curves. These are their factors, and the scale and shift of their variables.
PARAMETER(float4, shoulder_low)
PARAMETER(float4, shoulder_middle)
PARAMETER(float4, shoulder_high)
PARAMETER(float4, signal_low)
PARAMETER(float4, signal_high)
PARAMETER(float4, variables)

// The light of the highest PQ signal.
#define PQ_TOP (10000.0f / REFERENCE_WHITE)

#if DST_DEPTH(0) <= 10 && !HAS_FAST_POWERS
// This quotient of polynomials was fitted to PQ's curve, and takes a third of the time of its formula. It is within 1
// part in 100000 of the light, which is an eighth of a level at worst.
FUNCTION floatN light_of_pq(floatN signal)
{
    const floatN u = sqrt(SATURATE(signal));
    const floatN root =
        (-8.74347563e-07f +
         u * (0.000393657101f + u * (0.0745184794f + u * (0.35846296f + u * (0.0118209692f + u * 0.0474930629f))))) /
        (1.0f + u * (17.5807419f + u * (-40.5711327f + u * (29.5682755f + u * -7.08519506f))));
    return root * root * PQ_TOP;
}
#else
// PQ's formula begins with a root of the signal, which is so near 1 that a float would lose most of its digits. So this
// works with the root's distance from 1, by a power series.
FUNCTION floatN light_of_pq(floatN signal)
{
    // The constants of BT.2100.
    const float m1 = 0.1593017578125f, m2 = 78.84375f, k1 = 0.8359375f, k3 = 18.6875f;
    signal = at_least(signal, 1e-6f);
    const floatN t = LOG2(at_most(signal, 1.0f)) * (-LN_2 / m2);
    const floatN distance = t * (1.0f - t * (0.5f - t * (1.0f / 6 - t * (1.0f / 24 - t * (1.0f / 120)))));
    return power(((1 - k1) - distance) / ((1 - k1) + k3 * distance), 1 / m1) * PQ_TOP;
}
#endif

FUNCTION floatN scene_light_of_hlg(floatN signal)
{
    // The constants of BT.2100.
    const float a = 0.17883277f, b = 0.28466892f, c = 0.55991073f;
    signal = SATURATE(signal);
    const floatN bright = (EXP2((signal - c) * (1 / (a * LN_2))) + b) * (1.0f / 12);
    return signal <= 0.5f ? signal * signal * (1.0f / 3) : bright;
}

// The polynomials are summed four terms at a time, which makes the chain of dependent operations short.
FUNCTION floatN four_terms(float4 factors, floatN t)
{
    return (factors.x + factors.y * t) + (t * t) * (factors.z + factors.w * t);
}

// What the tone curve multiplies light by, from the knee up.
FUNCTION floatN gain_at(floatN light, PARAMETERS)
{
    const floatN root = 1.0f / sqrt(sqrt(light));
    floatN t = root * variables.x + variables.y;
    t = at_least(t, -1.0f);
    t = at_most(t, 1.0f);
    const floatN t4 = (t * t) * (t * t);
    const floatN compressed =
        four_terms(shoulder_low, t) + t4 * (four_terms(shoulder_middle, t) + t4 * four_terms(shoulder_high, t));
    return compressed * ((root * root) * (root * root));
}

FUNCTION floatN display_signal(floatN light, PARAMETERS)
{
    const float lift = limits.y, toe = limits.z, toe_slope = limits.w;
    light = SATURATE(light);
    const floatN t = sqrt(sqrt(light + lift)) * variables.z + variables.w;
    const floatN above_toe = four_terms(signal_low, t) + (t * t) * (t * t) * four_terms(signal_high, t);
    return light < toe ? light * toe_slope : above_toe;
}

FUNCTION floatN weighted(float4 weights, floatN r, floatN g, floatN b)
{
    return r * weights.x + g * weights.y + b * weights.z;
}

FUNCTION Pixels operate(Pixels pixels, PARAMETERS)
{
#if IS_HLG
    const floatN r = scene_light_of_hlg(pixels.c0);
    const floatN g = scene_light_of_hlg(pixels.c1);
    const floatN b = scene_light_of_hlg(pixels.c2);
    const floatN exposure = power(r * 0.2627f + g * 0.6780f + b * 0.0593f, 0.2f) * (1000.0f / REFERENCE_WHITE);
#else
    const floatN r = light_of_pq(pixels.c0);
    const floatN g = light_of_pq(pixels.c1);
    const floatN b = light_of_pq(pixels.c2);
    const float exposure = 1.0f;
#endif
    const floatN red = weighted(to_red, r, g, b) * exposure;
    const floatN green = weighted(to_green, r, g, b) * exposure;
    const floatN blue = weighted(to_blue, r, g, b) * exposure;

    // A colour outside the gamut moves straight towards the gray of its luminance until it is inside.
    floatN gray = weighted(luminances, red, green, blue);
    gray = at_least(gray, 1e-20f);
    floatN dimmest = LEAST(red, green);
    dimmest = LEAST(dimmest, blue);
    floatN brightest = MOST(red, green);
    brightest = MOST(brightest, blue);
    const floatN purity = gray / (gray - at_most(dimmest, 0.0f));

    // All three get the gain that the curve gives to the brightest, so their proportions stay.
    const floatN top = gray + (brightest - gray) * purity;
    const floatN gain = gain_at(at_least(top, limits.x), ARGUMENTS);

    pixels.c0 = display_signal((gray + (red - gray) * purity) * gain, ARGUMENTS);
    pixels.c1 = display_signal((gray + (green - gray) * purity) * gain, ARGUMENTS);
    pixels.c2 = display_signal((gray + (blue - gray) * purity) * gain, ARGUMENTS);
    return pixels;
}
