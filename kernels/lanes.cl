// SPDX-License-Identifier: LGPL-2.1-or-later
// The vocabulary of all stages. A work-item holds LANES lanes, and a lane holds two neighbouring pixels.
//
// The host defines LANES, the formats (SRC_*, DST_*) and what the samplers see of the source (IN_*); see
// render/program_source.cpp. Arguments marked const, and the counters of unrolled loops, are known when compiling, so
// the branches on them cost nothing.

// Built-in functions get vectors for all their arguments: Oclgrind computes min(vector, scalar) wrongly.

#define INLINE static inline __attribute__((always_inline))
// Mostly for a picture's edges. Inlined, their preparations would be hoisted into the path of every block.
#if ANY_ALIGNMENT
// A CPU's compiler otherwise saves its vectors for the call on the common path.
#define RARE static __attribute__((noinline, cold))
#else
#define RARE static __attribute__((noinline))
#endif
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

typedef JOIN(float, LANES) floatN;
typedef JOIN(int, LANES) intN;
typedef JOIN(uint, LANES) uintN;
typedef JOIN(ushort, LANES) ushortN;
#define as_floatN JOIN(as_float, LANES)
#define as_intN JOIN(as_int, LANES)
#define as_uintN JOIN(as_uint, LANES)
#define convert_floatN JOIN(convert_float, LANES)
#define convert_intN JOIN(convert_int, LANES)
#define convert_uintN JOIN(convert_uint, LANES)

#if LANES == 2
#define LANE_NUMBERS ((int2)(0, 1))
#define FIRST_LANES(v) (v).s01
#define PADDED_TO_16(v) (v).s0101010101010101
#define PUSH_FRONT(x, v) ((float2)(x, (v).s0))
#define PUSH_BACK(v, x) ((float2)((v).s1, x))
#elif LANES == 4
#define LANE_NUMBERS ((int4)(0, 1, 2, 3))
#define FIRST_LANES(v) (v).s0123
#define PADDED_TO_16(v) (v).s0123012301230123
#define PUSH_FRONT(x, v) ((float4)(x, (v).s012))
#define PUSH_BACK(v, x) ((float4)((v).s123, x))
#else
#define LANE_NUMBERS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define FIRST_LANES(v) (v).s01234567
#define PADDED_TO_16(v) (v).s0123456701234567
#define PUSH_FRONT(x, v) ((float8)(x, (v).s012, (v).s3456))
#define PUSH_BACK(v, x) ((float8)((v).s1234, (v).s567, x))
#endif

#define BLOCK_WIDTH (2 * LANES)
#define LEFT 0
#define TOP 1
#define RIGHT 2
#define BOTTOM 3

// Sets of components are bit masks, in the order Y, U, V, A or R, G, B, A.
#define HAS(components, c) (((components) >> (c)) & 1)
#define CHROMA 6
#define IN_CHROMA (IN_X_SHIFT ? CHROMA : 0)
#define IN_FULL (IN_COMPONENTS & ~IN_CHROMA)
#define DST_CHROMA (DST_X_SHIFT ? CHROMA : 0)
#define DST_FULL (DST_COMPONENTS & ~DST_CHROMA)

typedef union {
    uintN all;
    uint lane[LANES];
} UintLanes;

typedef union {
    intN all;
    int lane[LANES];
} IntLanes;

typedef struct {
    floatN c[4];
} Samples;

// A subsampled component has one sample in a lane, in first.
typedef struct {
    Samples first, second;
} Pairs;

typedef struct {
    global const uchar *buffer[4];
    global const int *tables;
    const Settings *settings;
} Source;

typedef struct {
    global uchar *buffer[4];
    int slot_offset;
    const Settings *settings;
} Target;

#define KERNEL_ARGUMENTS                                                                                               \
    global const uchar *restrict src0, global const uchar *restrict src1, global const uchar *restrict src2,           \
        global const uchar *restrict src3, global uchar *restrict dst0, global uchar *restrict dst1,                   \
        global uchar *restrict dst2, global uchar *restrict dst3, global const int *restrict tables,                   \
        const Settings settings

#define OPEN_FRAMES(source, target, slot_start)                                                                        \
    Source source;                                                                                                     \
    Target target;                                                                                                     \
    source.buffer[0] = src0;                                                                                           \
    source.buffer[1] = src1;                                                                                           \
    source.buffer[2] = src2;                                                                                           \
    source.buffer[3] = src3;                                                                                           \
    target.buffer[0] = dst0;                                                                                           \
    target.buffer[1] = dst1;                                                                                           \
    target.buffer[2] = dst2;                                                                                           \
    target.buffer[3] = dst3;                                                                                           \
    target.slot_offset = (slot_start);                                                                                 \
    source.tables = tables;                                                                                            \
    source.settings = target.settings = &settings

// An address is one 32-bit offset from its buffer: each step in 64 bits would cost a GPU two more instructions.
INLINE global const uchar *source_at(const Source *source, const int p, int offset)
{
    return source->buffer[p] + (uint)(source->settings->src_offset[p] + offset);
}

INLINE global uchar *target_at(const Target *target, const int p, int offset)
{
    return target->buffer[p] + (uint)(target->settings->dst_offset[p] + target->slot_offset + offset);
}

INLINE Samples no_samples(void)
{
    Samples samples;
    samples.c[0] = samples.c[1] = samples.c[2] = samples.c[3] = (floatN)(0.0f);
    return samples;
}

INLINE Pairs no_pairs(void)
{
    Pairs pairs;
    pairs.first = pairs.second = no_samples();
    return pairs;
}

// The built-in clamp also orders NaNs, which costs a CPU three times as much.
INLINE floatN clamp_lanes(floatN value, float high)
{
    value = value > 0.0f ? value : (floatN)(0.0f);
    return value < high ? value : (floatN)(high);
}

INLINE uintN swap_bytes(uintN word, const int swap_mask)
{
    if (swap_mask & 1)
        word = ((word >> 8) & 0x00ff00ffu) | ((word & 0x00ff00ffu) << 8);
    if (swap_mask & 2)
        word = (word >> 16) | (word << 16);
    return word;
}
