// SPDX-License-Identifier: LGPL-2.1-or-later
// The types that kernels compute with. A vector has a lane for each of LANES neighbouring samples. Subsampled chroma
// fills only the low half, and a GPU's compiler drops the lanes that nobody uses.

#include "common.cl"

CONSTANT(LANES)
CONSTANT(ON_CPU)
// The device takes longer to convert an integer to a float than to do two other operations.
CONSTANT(SLOW_CONVERSIONS)

#if LANES == 1
// The portable kernel has single numbers under the same names, so that it shares its stages with the fast ones.
typedef float floatN;
typedef int intN;
typedef uint uintN;
typedef ushort ushortN;
typedef float4 Pixels;
typedef uint4 Codes;
#define c0 x
#define c1 y
#define c2 z
#define c3 w
#define FOUR(Type, a, b, c, d) ((Type)(a, b, c, d))

#define LANE_NUMBERS 0
#define FOR_LANES(function, lanes) function(lanes)
#define TO_FLOATS(lanes) ((float)(lanes))
#define TO_INTS(lanes) ((int)(lanes))
#define BITS_OF(lanes) as_uint(lanes)
#define FLOATS_IN(lanes) as_float(lanes)
#define SATURATE(lanes) clamp(lanes, 0.0f, 1.0f)
#define STORE_HALVES(lanes, to) vstore_half_rte(lanes, 0, to)
#define WIDEN(lanes) ((uint)(lanes))
#else
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define floatN JOIN(float, LANES)
#define intN JOIN(int, LANES)
#define uintN JOIN(uint, LANES)
#define ushortN JOIN(ushort, LANES)
#define ucharN JOIN(uchar, LANES)

// A type that ends in H has half as many lanes, and one in Q a quarter. The swizzles give each lane:
//
//     NEXT_LANE, PREVIOUS_LANE     its neighbour, going round at the ends
//     EACH_TWICE                   the chroma sample that covers its pixel
//     NEAREST_OTHER                the second nearest chroma sample; the one before the run is in the last lane
//     CELL_OF_WORD, WORD_OF_CELL   with cells of 3 bytes, the cell in which its word begins, and the other way round
//     FIRST_THIRD to LAST_THIRD    the pixel that it comes from when three channels are interleaved
#if LANES == 4
#define ucharH uchar2
#define uintH uint2
#define uintQ uint
#define LANE_NUMBERS ((int4)(0, 1, 2, 3))
#define LIST_LANES(f, v) f((v).s0), f((v).s1), f((v).s2), f((v).s3)
#define NEXT_LANE s1230
#define PREVIOUS_LANE s3012
#define EACH_TWICE s0011
#define NEAREST_OTHER s3102
#define CELL_OF_WORD s0120
#define WORD_OF_CELL s0012
#define FIRST_THIRD s0001
#define SECOND_THIRD s1122
#define LAST_THIRD s2333
#else
#define ucharH uchar8
#define uintH uint8
#define uintQ uint4
#define LANE_NUMBERS ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define LIST_LANES(f, v)                                                                                               \
    f((v).s0), f((v).s1), f((v).s2), f((v).s3), f((v).s4), f((v).s5), f((v).s6), f((v).s7), f((v).s8), f((v).s9),      \
        f((v).sa), f((v).sb), f((v).sc), f((v).sd), f((v).se), f((v).sf)
#define NEXT_LANE s123456789abcdef0
#define PREVIOUS_LANE sf0123456789abcde
#define EACH_TWICE s0011223344556677
#define NEAREST_OTHER sf102132435465768
#define CELL_OF_WORD s01245689acde0000
#define WORD_OF_CELL s00123345667899ab
#define FIRST_THIRD s0001112223334445
#define SECOND_THIRD s55666777888999aa
#define LAST_THIRD sabbbcccdddeeefff
#endif

// Applies a function that gives a word to each lane.
#define FOR_LANES(function, lanes) ((uintN)(LIST_LANES(function, lanes)))

#if ON_CPU && defined(__clang__)
// PoCL's own conversions and clamps are library functions, which take long to link and become poor code.
#define CONVERT(type, lanes) __builtin_convertvector(lanes, type)
#define SATURATE(lanes) saturated(lanes)
FUNCTION floatN saturated(floatN lanes)
{
    lanes = MOST(lanes, (floatN)(0.0f));
    return LEAST(lanes, (floatN)(1.0f));
}
#else
#define CONVERT(type, lanes) JOIN(convert_, type)(lanes)
#define SATURATE(lanes) clamp(lanes, 0.0f, 1.0f)
#endif

#define AS(type, lanes) JOIN(as_, type)(lanes)
#define TO_FLOATS(lanes) CONVERT(floatN, AS(intN, lanes))
#define TO_INTS(lanes) CONVERT(intN, lanes)
#define WIDEN(lanes) CONVERT(uintN, lanes)
#define BITS_OF(lanes) AS(uintN, lanes)
#define FLOATS_IN(lanes) AS(floatN, lanes)
#define STORE_HALVES(lanes, to) JOIN(JOIN(vstore_half, LANES), _rte)(lanes, 0, to)
#define MIX(a, b, share) ((a) + ((b) - (a)) * (share))

// A call costs a CPU all its vector registers. Told that the call is rare, the compiler saves them only on the way to
// it.
#if ON_CPU
#define RARE static __attribute__((noinline))
#define RARELY(condition) __builtin_expect(condition, 0)
#else
#define RARE FUNCTION
#define RARELY(condition) (condition)
#endif

// Asks a CPU's cache for bytes that will soon be needed. Any address is safe.
#if ON_CPU && defined(__x86_64__)
#define PREFETCH(at) __builtin_prefetch((const void *)(size_t)(at))
#else
#define PREFETCH(at) ((void)0)
#endif

// A GPU adds an unsigned offset to a pointer in fewer steps. A CPU's compiler optimises loops better with a signed one.
#if ON_CPU
#define AT(data, offset) ((data) + (offset))
#else
#define AT(data, offset) ((data) + (uint)(offset))
#endif

// Pixels and Codes hold the four components c0 to c3, each with all its lanes. Mesa's compiler keeps structs in slow
// scratch memory, so with four lanes they are one long vector instead. A GPU never has more lanes in a kernel that uses
// these types.
#if LANES == 4
typedef float16 Pixels;
typedef uint16 Codes;
#define c0 s0123
#define c1 s4567
#define c2 s89ab
#define c3 scdef
#define FOUR(Type, a, b, c, d) ((Type)(a, b, c, d))
#else
typedef struct {
    floatN c0, c1, c2, c3;
} Pixels;

typedef struct {
    uintN c0, c1, c2, c3;
} Codes;
#define FOUR(Type, a, b, c, d) ((Type){a, b, c, d})
#endif

// For codes below 2^23.
FUNCTION floatN values_of_codes(uintN codes)
{
#if SLOW_CONVERSIONS
    // With the code as its low bits, the float 2^23 becomes 2^23 + code.
    return FLOATS_IN(codes | 0x4b000000u) - 0x1p23f;
#else
    return TO_FLOATS(codes);
#endif
}

#define NO_WORDS ((uintN)(0u))
#define NO_CODES FOUR(Codes, NO_WORDS, NO_WORDS, NO_WORDS, NO_WORDS)
#define NO_PIXELS same_pixels((float4)(0.0f))

FUNCTION Pixels same_pixels(float4 pixel)
{
    return FOUR(Pixels, (floatN)(pixel.x), (floatN)(pixel.y), (floatN)(pixel.z), (floatN)(pixel.w));
}

FUNCTION Pixels mixed(Pixels a, Pixels b, floatN share)
{
    return FOUR(Pixels, MIX(a.c0, b.c0, share), MIX(a.c1, b.c1, share), MIX(a.c2, b.c2, share), MIX(a.c3, b.c3, share));
}

FUNCTION Pixels with_chroma(Pixels pixels, Pixels chroma)
{
    return FOUR(Pixels, pixels.c0, chroma.c1, chroma.c2, pixels.c3);
}

FUNCTION Codes with_chroma_codes(Codes codes, Codes chroma)
{
    return FOUR(Codes, codes.c0, chroma.c1, chroma.c2, codes.c3);
}
#endif

#define ALL(number) ((floatN)(number))

// A NaN gives the limit.
FUNCTION floatN at_least(floatN lanes, float low)
{
    return MOST(lanes, ALL(low));
}

FUNCTION floatN at_most(floatN lanes, float high)
{
    return LEAST(lanes, ALL(high));
}
