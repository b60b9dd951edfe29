// SPDX-License-Identifier: LGPL-2.1-or-later
// From PQ or HLG R'G'B' to that of SDR: see ToneMap in gst/image/tone_map.hpp. Light is counted in reference whites.
// The curves are computed, since the loads from tables would cost more on every kind of device.

#define AT_LEAST(lanes, least) MOST(lanes, (floatN)(least))
#define AT_MOST(lanes, most) LEAST(lanes, (floatN)(most))
#define LN_2 0.69314718f

#if LANES > 1 && !ON_CPU
#define HAS_FAST_POWERS 1
#define LOG2(lanes) native_log2(lanes)
#define EXP2(lanes) native_exp2(lanes)
#else
// A CPU's library spends most of its time on cases that do not arise here. Both series are good to single precision.
#define LOG2(lanes) series_log2(lanes)
#define EXP2(lanes) series_exp2(lanes)

FUNCTION floatN series_log2(floatN x)
{
    // The mantissa is taken from the root of 1/2 to the root of 2, where the series of atanh converges quickly.
    const uint root_of_half = 0x3f3504f3u;
    const uintN bits = BITS_OF(x) + (0x3f800000u - root_of_half);
    const floatN mantissa = FLOATS_IN((bits & 0x7fffffu) + root_of_half);
    const floatN s = (mantissa - 1.0f) / (mantissa + 1.0f);
    const floatN s2 = s * s;
    const floatN series = 2 / LN_2 + s2 * (2 / LN_2 / 3 + s2 * (2 / LN_2 / 5 + s2 * (2 / LN_2 / 7)));
    return s * series + (TO_FLOATS(bits >> 23) - 127.0f);
}

// For x from -127 to 127.
FUNCTION floatN series_exp2(floatN x)
{
    const intN exponent = TO_INTS(x + 127.5f);
    const floatN t = (x - TO_FLOATS(exponent - 127)) * LN_2;
    const floatN t2 = t * t;
    const floatN tail = (1.0f / 24 + t * (1.0f / 120)) + t2 * (1.0f / 720);
    return ((1.0f + t) + t2 * ((0.5f + t * (1.0f / 6)) + t2 * tail)) * FLOATS_IN(exponent << 23);
}
#endif

#define POWER(lanes, exponent) EXP2(LOG2(lanes) * (exponent))

// The constants of BT.2100.
#define PQ_M1 0.1593017578125f
#define PQ_M2 78.84375f
#define PQ_C1 0.8359375f
#define PQ_C3 18.6875f
#define HLG_A 0.17883277f
#define HLG_B 0.28466892f
#define HLG_C 0.55991073f
#define PQ_TOP (10000.0f / REFERENCE_WHITE)
#define HLG_TOP (1000.0f / REFERENCE_WHITE)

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
    signal = AT_LEAST(signal, 1e-6f);
    const floatN t = LOG2(AT_MOST(signal, 1.0f)) * (-LN_2 / PQ_M2);
    const floatN distance = t * (1.0f - t * (0.5f - t * (1.0f / 6 - t * (1.0f / 24 - t * (1.0f / 120)))));
    return POWER(((1 - PQ_C1) - distance) / ((1 - PQ_C1) + PQ_C3 * distance), 1 / PQ_M1) * PQ_TOP;
}
#endif

FUNCTION floatN scene_light_of_hlg(floatN signal)
{
    signal = SATURATE(signal);
    const floatN bright = (EXP2((signal - HLG_C) * (1 / (HLG_A * LN_2))) + HLG_B) * (1.0f / 12);
    return signal <= 0.5f ? signal * signal * (1.0f / 3) : bright;
}

// The host fits polynomials to the tone curve and to the display's. They are summed four terms at a time, which makes
// the chain of dependent operations short.
#define FOUR_TERMS(factors, t) (((factors).x + (factors).y * t) + (t * t) * ((factors).z + (factors).w * t))
#define KNEE limits.x
#define LIFT limits.y
#define TOE limits.z
#define TOE_SLOPE limits.w

// What the tone curve multiplies light by, from the knee up.
FUNCTION floatN gain_at(floatN light, PARAMETERS)
{
    const floatN root = 1.0f / sqrt(sqrt(light));
    floatN t = root * variables.x + variables.y;
    t = AT_LEAST(t, -1.0f);
    t = AT_MOST(t, 1.0f);
    const floatN t4 = (t * t) * (t * t);
    const floatN compressed =
        FOUR_TERMS(shoulder_low, t) + t4 * (FOUR_TERMS(shoulder_middle, t) + t4 * FOUR_TERMS(shoulder_high, t));
    return compressed * ((root * root) * (root * root));
}

FUNCTION floatN display_signal(floatN light, PARAMETERS)
{
    light = SATURATE(light);
    const floatN t = sqrt(sqrt(light + LIFT)) * variables.z + variables.w;
    const floatN above_toe = FOUR_TERMS(signal_low, t) + (t * t) * (t * t) * FOUR_TERMS(signal_high, t);
    return light < TOE ? light * TOE_SLOPE : above_toe;
}

#define WEIGHTED(weights, r, g, b) ((r) * (weights).x + (g) * (weights).y + (b) * (weights).z)

FUNCTION Pixels operate(Pixels pixels, PARAMETERS)
{
#if IS_HLG
    const floatN r = scene_light_of_hlg(pixels.c0);
    const floatN g = scene_light_of_hlg(pixels.c1);
    const floatN b = scene_light_of_hlg(pixels.c2);
    const floatN exposure = POWER(r * 0.2627f + g * 0.6780f + b * 0.0593f, 0.2f) * HLG_TOP;
#else
    const floatN r = light_of_pq(pixels.c0);
    const floatN g = light_of_pq(pixels.c1);
    const floatN b = light_of_pq(pixels.c2);
    const float exposure = 1.0f;
#endif
    const floatN red = WEIGHTED(to_red, r, g, b) * exposure;
    const floatN green = WEIGHTED(to_green, r, g, b) * exposure;
    const floatN blue = WEIGHTED(to_blue, r, g, b) * exposure;

    // A colour outside the gamut moves straight towards the gray of its luminance until it is inside.
    floatN gray = WEIGHTED(luminances, red, green, blue);
    gray = AT_LEAST(gray, 1e-20f);
    floatN dimmest = LEAST(red, green);
    dimmest = LEAST(dimmest, blue);
    floatN brightest = MOST(red, green);
    brightest = MOST(brightest, blue);
    const floatN purity = gray / (gray - AT_MOST(dimmest, 0.0f));

    // All three get the gain that the curve gives to the brightest, so their proportions stay.
    const floatN top = gray + (brightest - gray) * purity;
    const floatN gain = gain_at(AT_LEAST(top, KNEE), ARGUMENTS);

    pixels.c0 = display_signal((gray + (red - gray) * purity) * gain, ARGUMENTS);
    pixels.c1 = display_signal((gray + (green - gray) * purity) * gain, ARGUMENTS);
    pixels.c2 = display_signal((gray + (blue - gray) * purity) * gain, ARGUMENTS);
    return pixels;
}
