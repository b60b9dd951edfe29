// SPDX-License-Identifier: LGPL-2.1-or-later
// Moves bytes between memory and lanes, in the widest accesses that the address allows.

#define MAX_LANE_WORDS 6

// Each lane's bytes, as little-endian words.
typedef struct {
    uintN word[MAX_LANE_WORDS];
} Words;

INLINE Words no_words(void)
{
    Words words;
#pragma unroll
    for (int k = 0; k < MAX_LANE_WORDS; k++)
        words.word[k] = (uintN)(0u);
    return words;
}

INLINE void set_lane(UintLanes *lanes, const int i, uint4 words)
{
    lanes[0].lane[i] = words.x;
    lanes[1].lane[i] = words.y;
    lanes[2].lane[i] = words.z;
    lanes[3].lane[i] = words.w;
}

INLINE Words words_of(const UintLanes *lanes)
{
    Words words = no_words();
#pragma unroll
    for (int k = 0; k < 4; k++)
        words.word[k] = lanes[k].all;
    return words;
}

// A chunk is 2, 4, 8, 12 or 16 bytes at any address.
#if ANY_ALIGNMENT

typedef struct __attribute__((packed)) {
    ushort value;
} Unaligned2;
typedef struct __attribute__((packed)) {
    uint value;
} Unaligned4;
typedef struct __attribute__((packed)) {
    uint2 value;
} Unaligned8;
typedef struct __attribute__((packed)) {
    uint4 value;
} Unaligned16;

INLINE uint4 load_chunk(global const uchar *at, const int size)
{
    if (size == 16)
        return ((global const Unaligned16 *)at)->value;
    uint4 chunk = (uint4)(0u);
    if (size == 2)
        chunk.x = ((global const Unaligned2 *)at)->value;
    else if (size == 4)
        chunk.x = ((global const Unaligned4 *)at)->value;
    else
        chunk.xy = ((global const Unaligned8 *)at)->value;
    if (size == 12)
        chunk.z = ((global const Unaligned4 *)(at + 8))->value;
    return chunk;
}

INLINE void store_chunk(global uchar *at, uint4 chunk, const int size)
{
    if (size == 2)
        ((global Unaligned2 *)at)->value = (ushort)chunk.x;
    else if (size == 4)
        ((global Unaligned4 *)at)->value = chunk.x;
    else if (size == 16)
        ((global Unaligned16 *)at)->value = chunk;
    else
        ((global Unaligned8 *)at)->value = chunk.xy;
    if (size == 12)
        ((global Unaligned4 *)(at + 8))->value = chunk.z;
}

#define SECOND_CELL_BIT(cell) (8 * (cell))

// Indexing by the cell's own type lets a CPU scale the index as it loads.
INLINE uint4 load_two_cells(const Source *source, const int p, int row_offset, uint x, const int cell)
{
    global const uchar *row = source_at(source, p, row_offset);
    if (cell == 3)
        return (uint4)(load_chunk(row + 3 * x, 4).x, load_chunk(row + 3 * x + 4, 2).x, 0u, 0u);
    return load_chunk(cell == 1   ? row + x
                      : cell == 2 ? (global const uchar *)((global const Unaligned2 *)row + x)
                      : cell == 4 ? (global const uchar *)((global const Unaligned4 *)row + x)
                                  : (global const uchar *)((global const Unaligned8 *)row + x),
                      2 * cell);
}

#else

#define IS_ALIGNED(at, size) (((uint)(size_t)(at) & ((size)-1)) == 0)

typedef union {
    uint4 all;
    uint word[4];
} Chunk;

INLINE uint4 load_chunk(global const uchar *at, const int size)
{
    Chunk chunk;
    chunk.all = (uint4)(0u);
    if (size == 2) {
        chunk.word[0] = IS_ALIGNED(at, 2) ? *(global const ushort *)at : as_ushort(vload2(0, at));
    } else if (size == 16 && IS_ALIGNED(at, 16)) {
        chunk.all = *(global const uint4 *)at;
    } else if (size == 8 && IS_ALIGNED(at, 8)) {
        chunk.all.xy = *(global const uint2 *)at;
    } else if (IS_ALIGNED(at, 4)) {
#pragma unroll
        for (int k = 0; k < 4; k++)
            if (4 * k < size)
                chunk.word[k] = ((global const uint *)at)[k];
    } else {
#pragma unroll
        for (int k = 0; k < 4; k++)
            if (4 * k < size)
                chunk.word[k] = as_uint(vload4(k, at));
    }
    return chunk.all;
}

INLINE void store_chunk(global uchar *at, uint4 value, const int size)
{
    Chunk chunk;
    chunk.all = value;
    if (size == 2) {
        if (IS_ALIGNED(at, 2))
            *(global ushort *)at = (ushort)value.x;
        else
            vstore2(as_uchar4(value.x).xy, 0, at);
    } else if (size == 16 && IS_ALIGNED(at, 16)) {
        *(global uint4 *)at = value;
    } else if (size == 8 && IS_ALIGNED(at, 8)) {
        *(global uint2 *)at = value.xy;
    } else if (IS_ALIGNED(at, 4)) {
#pragma unroll
        for (int k = 0; k < 4; k++)
            if (4 * k < size)
                ((global uint *)at)[k] = chunk.word[k];
    } else {
#pragma unroll
        for (int k = 0; k < 4; k++)
            if (4 * k < size)
                vstore4(as_uchar4(chunk.word[k]), k, at);
    }
}

// The cells are loaded one by one, so nothing is gained by packing them.
#define SECOND_CELL_BIT(cell) 64

INLINE uint2 load_cell(global const uchar *at, const int cell)
{
    if (cell == 8)
        return vload2(0, (global const uint *)at);
    if (cell == 3)
        return (uint2)(at[0] | (uint)at[1] << 8 | (uint)at[2] << 16, 0u);
    return (uint2)(cell == 1 ? *at : cell == 2 ? *(global const ushort *)at : *(global const uint *)at, 0u);
}

// The host picks the general reader for a frame whose cells are not aligned.
INLINE uint4 load_two_cells(const Source *source, const int p, int row_offset, uint x, const int cell)
{
    global const uchar *at = source_at(source, p, row_offset) + x * cell;
    return (uint4)(load_cell(at, cell), load_cell(at + cell, cell));
}

#endif

// Two neighbouring cells for each lane, from a position of its own.
INLINE Words gather_cells(const Source *source, const int p, const IntLanes *x, const IntLanes *y, const int cell)
{
    UintLanes lanes[4];
    union {
        ushortN all;
        uint two_lanes[LANES / 2];
    } shorts;
#pragma unroll
    for (int i = 0; i < LANES; i++) {
        const uint4 cells = load_two_cells(source, p, y->lane[i] * source->settings->src_stride[p], x->lane[i], cell);
        set_lane(lanes, i, cells);
        shorts.two_lanes[i / 2] = i % 2 == 0 ? cells.x : shorts.two_lanes[i / 2] | cells.x << 16;
    }
    // A CPU is short of vector shuffles, so it joins two lanes in an integer and then widens all at once.
    if (ANY_ALIGNMENT && cell == 1)
        lanes[0].all = convert_uintN(shorts.all);
    return words_of(lanes);
}

// A run of lanes of up to 8 bytes is at most four chunks. Lanes of 6 bytes come two to a chunk of 12.
INLINE int chunk_size(const int lane_bytes)
{
    return lane_bytes == 6 ? 12 : LANES * lane_bytes < 16 ? LANES * lane_bytes : 16;
}

INLINE uint4 load_run_chunk(global const uchar *at, const int k, const int lane_bytes)
{
    const int size = chunk_size(lane_bytes);
    if (k * size >= LANES * lane_bytes)
        return (uint4)(0u);
    const uint4 chunk = load_chunk(at + k * size, size);
    return lane_bytes == 6 ? as_uint4(as_uchar16(chunk).s012345676789abab) : chunk;
}

INLINE void store_run_chunk(global uchar *at, uint4 chunk, const int k, const int lane_bytes)
{
    const int size = chunk_size(lane_bytes);
    if (k * size < LANES * lane_bytes)
        store_chunk(at + k * size, lane_bytes == 6 ? as_uint4(as_uchar16(chunk).s01234589abcdeeee) : chunk, size);
}

INLINE Words load_whole_run(global const uchar *at, const int lane_bytes)
{
    if (lane_bytes == 16) {
        UintLanes lanes[4];
#pragma unroll
        for (int i = 0; i < LANES; i++)
            set_lane(lanes, i, load_chunk(at + 16 * i, 16));
        return words_of(lanes);
    }
    Words words = no_words();
    // In two halves: with AVX-512, LLVM makes each load into a uint16 wait for the register's last use.
    const uint8 run = (uint8)(load_run_chunk(at, 0, lane_bytes), load_run_chunk(at, 1, lane_bytes));
    if (lane_bytes == 1) {
        words.word[0] = convert_uintN(FIRST_LANES(as_uchar16(run.s0123)));
    } else if (lane_bytes == 2) {
        words.word[0] = convert_uintN(FIRST_LANES(as_ushort8(run.s0123)));
    } else if (lane_bytes == 4) {
        words.word[0] = FIRST_LANES(run);
    } else {
        const uint8 rest = (uint8)(load_run_chunk(at, 2, lane_bytes), load_run_chunk(at, 3, lane_bytes));
        words.word[0] = FIRST_LANES((uint8)(run.even, rest.even));
        words.word[1] = FIRST_LANES((uint8)(run.odd, rest.odd));
    }
    return words;
}

RARE void load_bytes(UintLanes *lanes, global const uchar *at, int cells, const int cell, const int lane_bytes)
{
    lanes[0].all = lanes[1].all = lanes[2].all = lanes[3].all = (uintN)(0u);
    int from = 0;
    for (int i = 0; i < LANES; i++) {
        for (int k = 0; k < lane_bytes; k++) {
            lanes[k >> 2].lane[i] |= (uint)at[from] << (8 * (k & 3));
            from += from + 1 < cells * cell ? 1 : 1 - cell;
        }
    }
}

// Loads consecutive lanes. Only `cells` cells may be touched; the last one stands in for those after it.
INLINE Words load_run(global const uchar *at, int cells, const int cell, const int lane_bytes)
{
    if (cells * cell >= LANES * lane_bytes)
        return load_whole_run(at, lane_bytes);
    UintLanes lanes[4];
    load_bytes(lanes, at, cells, cell, lane_bytes);
    return words_of(lanes);
}

INLINE void store_whole_run(global uchar *at, const Words *words, const int lane_bytes)
{
    if (lane_bytes > 8) {
        UintLanes lanes[MAX_LANE_WORDS];
#pragma unroll
        for (int k = 0; k < MAX_LANE_WORDS; k++)
            lanes[k].all = words->word[k];
#pragma unroll
        for (int i = 0; i < LANES; i++) {
            const uint4 head = (uint4)(lanes[0].lane[i], lanes[1].lane[i], lanes[2].lane[i], lanes[3].lane[i]);
            store_chunk(at + i * lane_bytes, head, lane_bytes == 12 ? 12 : 16);
            if (lane_bytes == 24)
                store_chunk(at + i * lane_bytes + 16, (uint4)(lanes[4].lane[i], lanes[5].lane[i], 0u, 0u), 8);
        }
        return;
    }
    uint16 run = PADDED_TO_16(words->word[0]);
    if (lane_bytes == 1) {
        run.s01 = as_uint2(convert_uchar8(run.lo));
    } else if (lane_bytes == 2) {
        run.s0123 = as_uint4(convert_ushort8(run.lo));
    } else if (lane_bytes > 4) {
        run.even = PADDED_TO_16(words->word[0]).lo;
        run.odd = PADDED_TO_16(words->word[1]).lo;
    }
    store_run_chunk(at, run.s0123, 0, lane_bytes);
    store_run_chunk(at, run.s4567, 1, lane_bytes);
    store_run_chunk(at, run.s89ab, 2, lane_bytes);
    store_run_chunk(at, run.scdef, 3, lane_bytes);
}

RARE void store_bytes(global uchar *at, int bytes, const UintLanes *lanes, const int lane_bytes)
{
    for (int i = 0; i < LANES; i++)
        for (int k = 0; k < min(lane_bytes, bytes - i * lane_bytes); k++)
            at[i * lane_bytes + k] = (uchar)(lanes[k >> 2].lane[i] >> (8 * (k & 3)));
}

// Stores consecutive lanes, but no more than `bytes` bytes of them.
INLINE void store_run(global uchar *at, int bytes, const Words *words, const int lane_bytes)
{
    if (lane_bytes != 3 && lane_bytes != 5 && bytes >= LANES * lane_bytes) {
        store_whole_run(at, words, lane_bytes);
        return;
    }
    UintLanes lanes[MAX_LANE_WORDS];
#pragma unroll
    for (int k = 0; k < MAX_LANE_WORDS; k++)
        if (4 * k < lane_bytes)
            lanes[k].all = words->word[k];
    store_bytes(at, bytes, lanes, lane_bytes);
}
