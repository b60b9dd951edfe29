// SPDX-License-Identifier: LGPL-2.1-or-later
// Puts each pixel's codes together into the cell that holds them in memory.

#include "common.cl"
#include "convert/write/codes.cl"
#include "formats.cl"
#include "lanes.cl"

#define FIRST_OF(components) (HAS(components, 0) ? 0 : HAS(components, 1) ? 1 : HAS(components, 2) ? 2 : 3)

// The codes come as four vectors, since a kernel with more than four lanes cannot hold them in a GPU's Codes.
#define CODE_PARAMETERS uintN code0, uintN code1, uintN code2, uintN code3
#define CODE_ARGUMENTS code0, code1, code2, code3

#if CLAMPS_WHILE_PACKING
// Each code is a byte, but may still be out of range. x86 clamps for free when it narrows a vector.
typedef char __attribute__((vector_size(32))) PackedBytes;

// Gives four bytes of the first, four of the second, and then the rest of each.
FUNCTION uchar16 bytes_of_two(uint8 first, uint8 second)
{
    const short16 shorts = __builtin_ia32_packssdw256(as_int8(first), as_int8(second));
    return as_uchar16(__builtin_ia32_packuswb128(shorts.lo, shorts.hi));
}

FUNCTION uint8 words_of_bytes(uint8 first, uint8 second, uint8 third, uint8 fourth)
{
    const PackedBytes bytes = __builtin_ia32_packuswb256(__builtin_ia32_packssdw256(as_int8(first), as_int8(second)),
                                                         __builtin_ia32_packssdw256(as_int8(third), as_int8(fourth)));
    // Each half now has four of the first bytes, then four of the second, and so on.
    const uint4 order = (uint4)(0, 1, 2, 3) * 0x01010101u + 0x0c080400u;
    return as_uint8(__builtin_ia32_pshufb256(bytes, __builtin_astype((uint8)(order, order), PackedBytes)));
}

FUNCTION uintN cell_words(CODE_PARAMETERS, const int components, const int word)
{
#define IS_BYTE(c, i) (HAS(components, c) && DST_BIT(c) == 8 * (i))
#define BYTE(i)                                                                                                        \
    (IS_BYTE(0, i)   ? code0                                                                                           \
     : IS_BYTE(1, i) ? code1                                                                                           \
     : IS_BYTE(2, i) ? code2                                                                                           \
     : IS_BYTE(3, i) ? code3                                                                                           \
                     : (uintN)(DST_UNUSED_BITS >> 8 * (i)&255))
    const uintN first = BYTE(0), second = BYTE(1), third = BYTE(2), fourth = BYTE(3);
    // Subsampled chroma is in the low half of the lanes.
    const bool halved = components & DST_CHROMA;
    if (DST_CELL_BYTES(FIRST_OF(components)) == 1)
        return WIDEN(bytes_of_two(first.lo, halved ? first.lo : first.hi).s012389ab4567cdef);
    if (DST_CELL_BYTES(FIRST_OF(components)) == 2 && halved) {
        const ushort8 cells = as_ushort8(bytes_of_two(first.lo, second.lo).s041526378c9daebf);
        return WIDEN(((ushortN)(cells, cells)));
    }
    return (uintN)(words_of_bytes(first.lo, second.lo, third.lo, fourth.lo),
                   words_of_bytes(first.hi, second.hi, third.hi, fourth.hi));
}
#else
// Word `word` of the cells that hold these components.
FUNCTION uintN cell_words(CODE_PARAMETERS, const int components, const int word)
{
#define PLACED(c) (HAS(components, c) && DST_BIT(c) / 32 == word ? code##c << (uint)(DST_BIT(c) % 32) : NO_WORDS)
    return PLACED(0) | PLACED(1) | PLACED(2) | PLACED(3) | DST_UNUSED_BITS;
}
#endif
