// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads pairs on a CPU, where filling a vector lane by lane is slow. If the lanes are near each other, x86 loads the
// bytes that they span and picks each lane's word with a permutation, for which OpenCL's shuffle() is too slow on PoCL.

#include "common.cl"
#include "convert/access/pairs.cl"
#include "convert/access/runs.cl"
#include "convert/read/cells.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

// The code for each instruction set defines two functions. lanes_are_near() says whether the columns fit into a span.
// If so, near_words() gives the word that begins at each lane's column, and reads no further than SPAN_BYTES past the
// last column. The columns must rise or fall from the first lane to the last.
#if defined(__AVX512BW__)
#define SPAN_BYTES(cell) 128
typedef short __attribute__((vector_size(64))) Shorts;
#define AS_SHORTS(words) __builtin_astype(words, Shorts)

FUNCTION bool lanes_are_near(intN columns, const int cell)
{
    return cell % 3 != 0 && MOST(columns.s0, columns.sf) - LEAST(columns.s0, columns.sf) <= SPAN_BYTES(cell) - 4;
}

// A permutation moves two bytes at least, so a lane at an odd distance is shifted, and has only three right bytes.
FUNCTION uintN near_words(global const uchar *row, intN columns, const int cell)
{
    const int start = LEAST(columns.s0, columns.sf);
    global const Whole *span = (global const Whole *)(row + start);
    const intN distances = columns - start;
    const Shorts places = AS_SHORTS((distances >> 1) * 0x10001 + 0x10000);
    const uintN words =
        __builtin_astype(__builtin_ia32_vpermi2varhi512(AS_SHORTS(span[0]), places, AS_SHORTS(span[1])), uintN);
    return cell == 1 ? words >> BITS_OF(distances << 3 & 8) : words;
}
#elif defined(__AVX2__)
// AVX2 shuffles bytes quickly only within 16, so each four lanes have a span of their own. Every 16 bytes of it cost a
// shuffle, and so it is only as long as the usual reductions need. A wide filter's cells are twice as large.
#define SPAN_BYTES(cell) (16 * ((cell) == 1 ? 1 : EVEN_COLUMNS ? LEAST((cell) / 2 + 1, 4) : 2))
typedef char __attribute__((vector_size(32))) Bytes;
#define AS_BYTES(words) __builtin_astype(words, Bytes)

FUNCTION int8 places_in_spans(int8 columns)
{
    return columns - LEAST(columns.s00004444, columns.s33337777);
}

FUNCTION bool lanes_are_near(intN columns, const int cell)
{
    const int8 room = SPAN_BYTES(cell) - 4 - MOST(places_in_spans(columns.lo), places_in_spans(columns.hi));
    return __builtin_ia32_movmskps256(as_float8(room)) == 0;
}

FUNCTION uint8 eight_words(global const uchar *row, int8 columns, const int cell)
{
    global const Quarter *left = (global const Quarter *)(row + LEAST(columns.s0, columns.s3));
    global const Quarter *right = (global const Quarter *)(row + LEAST(columns.s4, columns.s7));
    // Each of a lane's four bytes gets the lane's place, and then its own distance from that.
    const uint8 first_bytes =
        (uint8)(0u, 0x04040404u, 0x08080808u, 0x0c0c0c0cu, 0u, 0x04040404u, 0x08080808u, 0x0c0c0c0cu);
    Bytes places = AS_BYTES(
        as_uint8(__builtin_ia32_pshufb256(AS_BYTES(places_in_spans(columns)), AS_BYTES(first_bytes))) + 0x03020100u);
    Bytes words = AS_BYTES((uint8)(0u));
#pragma unroll
    for (int i = 0; i < SPAN_BYTES(cell) / 16; i++) {
        // A negative place gives 0, so each byte comes from one part of the span.
        words |= __builtin_ia32_pshufb256(AS_BYTES(((uint8)(left[i], right[i]))),
                                          16 * i + 16 < SPAN_BYTES(cell) ? places | places > (char)15 : places);
        places -= (char)16;
    }
    return as_uint8(words);
}

FUNCTION uintN near_words(global const uchar *row, intN columns, const int cell)
{
    return (uintN)(eight_words(row, columns.lo, cell), eight_words(row, columns.hi, cell));
}
#endif

// These take the offsets from memory, which is faster than taking them out of a vector. They are not inlined, since
// that would take the compiler seconds.
#define SHORT_AT(lane) (uint)(*(global const StoredShort *)(data + at[lane]))
#define WORD_AT(lane) *(global const StoredWord *)(data + at[lane])
RARE uintN gather_shorts(global const uchar *data, const int *at)
{
    return FOR_LANES(SHORT_AT, LANE_NUMBERS);
}

RARE uintN gather_words(global const uchar *data, const int *at)
{
    return FOR_LANES(WORD_AT, LANE_NUMBERS);
}

FUNCTION WordPairs load_pairs(const int c, intN at, int start, PARAMETERS)
{
    const int cell = SRC_CELL_BYTES(c);
    // What the lanes share goes into the pointer, which leaves the offsets the same from one row to the next.
    global const uchar *data = SRC_DATA(SRC_PLANE(c)) + start;
    // The row's next lanes will be near this.
    PREFETCH(data + at.s0 + 12 * (at.s7 - at.s0));
#if defined(SPAN_BYTES)
    const int last_start = PICK(src_end, SRC_PLANE(c)) - SPAN_BYTES(cell) - cell - MOST(at.s0, at.sf);
    if (!RARELY(!lanes_are_near(at, cell) || start > last_start)) {
        const uintN words = near_words(data, at, cell);
        return PAIR_FITS_WORD(c) ? split_words(words, c) : WORD_PAIRS(words, near_words(data + cell, at, cell));
    }
#endif
    const intN stored = at;
    const int *offsets = (const int *)&stored;
    if (PAIR_FITS_WORD(c))
        return split_words(cell == 1 ? gather_shorts(data, offsets) : gather_words(data, offsets), c);
    // A whole word at the second cell might reach past the buffer. So it is loaded a little early, and shifted.
    const int spare = 4 - SRC_WORD_BYTES(c);
    return WORD_PAIRS(gather_words(data, offsets), gather_words(data + cell - spare, offsets) >> (uint)(8 * spare));
}
