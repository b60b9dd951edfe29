// SPDX-License-Identifier: LGPL-2.1-or-later
// The fast reader of a mosaic. A line is the balanced samples of a row, from 4 before a work-item's pixels to 4 after
// them. Runs begin at multiples of 4 samples, which are whole bytes in any packing.

#include "common.cl"
#include "convert/access/runs.cl"
#include "convert/read/cells.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"
#include "raw/demosaic.cl"
#include "raw/levels.cl"
#include "raw/samples.cl"

// How many samples beyond its own a work-item may load.
CONSTANT(LINE_REACH)
CONSTANT(HAS_FEW_REGISTERS)

#if SRC_GROUP_SAMPLES(0) > 1
#define QUAD_BYTES (SRC_DEPTH(0) / 2)
#define LAST_WORD_BIT (8 * (QUAD_BYTES - 4))

// The first and the last four of the 5 or 6 bytes that hold four packed samples.
FUNCTION uint2 quad_words(global const uchar *row, int x)
{
    const int byte = (x >> 2) * QUAD_BYTES;
#if ALIGNMENT < 4
    return (uint2)(*(global const StoredWord *)AT(row, byte),
                   *(global const StoredWord *)AT(row, byte + QUAD_BYTES - 4));
#else
    // A GPU would split two unaligned loads into bytes. So this loads aligned words, which reach up to 3 bytes further.
    global const uint *words = (global const uint *)AT(row, byte & ~3);
    const uint shift = 8 * (byte & 3);
    const uint first = words[0] >> shift | words[1] << 8 << (24 - shift);
    return (uint2)(first, first >> LAST_WORD_BIT | words[1] >> shift << (32 - LAST_WORD_BIT));
#endif
}

// For each lane, `count` bits from `bit` on, out of the group of four packed samples that the lane belongs to.
FUNCTION uintN field_in(uintN first, uintN last, intN bit, const int count)
{
    const intN in_first = bit + count <= 32;
    return (in_first ? first : last) >> BITS_OF(in_first ? bit : bit - LAST_WORD_BIT) & ONES(count);
}

FUNCTION uintN raw_run(global const uchar *row, int x)
{
#if LANES == 4
    const uint2 words = quad_words(row, x);
    const uintN first = words.xxxx, last = words.yyyy;
#else
    const uint8 words =
        (uint8)(quad_words(row, x), quad_words(row, x + 4), quad_words(row, x + 8), quad_words(row, x + 12));
    const uintN first = words.s0000222244446666, last = words.s1111333355557777;
#endif
    const intN lane = LANE_NUMBERS & 3;
    if (SRC_LOW_BITS_LAST)
        return field_in(first, last, FIRST_BIT(lane), 8) << LOW_BITS | field_in(first, last, LOW_BIT(lane), LOW_BITS);
    return field_in(first, last, FIRST_BIT(lane), SRC_DEPTH(0));
}
#else
FUNCTION uintN raw_run(global const uchar *row, int x)
{
    if (SRC_CELL_BYTES(0) == 1)
        return WIDEN(AS(ucharN, *(global const Quarter *)AT(row, x)));
    if (SRC_CELL_BYTES(0) == 4)
        return *(global const Whole *)AT(row, 4 * x);
    const uintN words = WIDEN(AS(ushortN, *(global const Half *)AT(row, 2 * x)));
    return (SRC_SWAP_MASK ? words >> 8 | words << 8 : words) & ONES(SRC_DEPTH(0));
}
#endif

// A run that may reach beyond the frame's sides. It rotates the vector instead of indexing it, because an index would
// make the compiler keep it in slow scratch memory.
RARE uintN mirrored_run(global const uchar *row, int x, int width)
{
    uintN samples = NO_WORDS;
#pragma unroll 1
    for (int i = 0; i < LANES; i++) {
        samples.s0 = raw_sample(row, mirrored(x + i, width));
        samples = samples.NEXT_LANE;
    }
    return samples;
}

// A line is three runs: c0 begins 4 samples before the work-item's pixels, c1 at them and c2 4 samples after. With 16
// lanes c0 and c2 overlap and hold the whole line, so c1 is not loaded. SAMPLES_FROM() takes two swizzles: one into the
// whole line for 4 lanes, and one into each of those two runs for 16.
#if LANES == 4
#define MIRRORED_START s0321
#define SAMPLES_FROM(four, eight) line.s##four
#else
#define MIRRORED_START s43210123456789ab
#define SAMPLES_FROM(four, eight) (LANE_NUMBERS < 8 ? line.c0.s##eight##eight : line.c2.s##eight##eight)
#endif

// `kind_of_row` has the parity of y, which decides the row's colours. Unlike y it is a constant, so the compiler can
// fold the choice of gains.
FUNCTION Line line_at(const int p, int x, int y, const int kind_of_row, PARAMETERS)
{
    if (p >= SRC_PLANES)
        return NO_PIXELS;
    global const uchar *row = RAW_ROW(p, mirrored(y, src_size.y));
    uintN early, on_time = NO_WORDS, late;
    // With two planes, a small GPU has too few registers to choose between the two ways at an edge.
    if (EDGES && ((HAS_FEW_REGISTERS && SRC_PLANES > 1) || RARELY(x + LANES + LINE_REACH > src_size.x))) {
        early = mirrored_run(row, x - 4, src_size.x);
        if (LANES == 4)
            on_time = mirrored_run(row, x, src_size.x);
        late = mirrored_run(row, x + 4, src_size.x);
    } else {
        if (LANES == 4)
            on_time = raw_run(row, x);
        early = raw_run(row, MOST(x - 4, 0));
        early = x == 0 ? early.MIRRORED_START : early;
        late = raw_run(row, x + 4);
    }
#define BALANCED(run) balanced(run, LANE_NUMBERS, kind_of_row, ARGUMENTS)
    return FOUR(Line, BALANCED(early), LANES == 4 ? BALANCED(on_time) : (floatN)(0.0f), BALANCED(late), (floatN)(0.0f));
}

FUNCTION floatN samples_in(Line line, const int first)
{
    return first == 1   ? SAMPLES_FROM(1234, 12345678)
           : first == 2 ? SAMPLES_FROM(2345, 23456789)
           : first == 3 ? SAMPLES_FROM(3456, 3456789a)
           : first == 4 ? SAMPLES_FROM(4567, 456789ab)
           : first == 5 ? SAMPLES_FROM(5678, 56789abc)
                        : SAMPLES_FROM(6789, 6789abcd);
}
