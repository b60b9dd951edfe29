// SPDX-License-Identifier: LGPL-2.1-or-later
// What every kernel begins with. The host has defined PARAMETERS as the kernel's own list of parameters, and ARGUMENTS
// as their names. Functions pass that whole list on, so any of them can use any value that the host gave the kernel.
// Macros that begin with SRC_ and DST_ describe the two formats: see gst/exec/format_macros.cpp.

// A set of components is a bit mask, in the order Y, U, V, A or R, G, B, A.
#define HAS(components, c) (((components) >> (c)) & 1)
#define CHROMA 6

#define PICK(four, i) ((i) == 0 ? (four).x : (i) == 1 ? (four).y : (i) == 2 ? (four).z : (four).w)
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))

// A component lies on the full grid or on that of subsampled chroma. These number the pairs of an output grid and an
// input grid.
#define FULL_FROM_FULL 0
#define FULL_FROM_CHROMA 1
#define CHROMA_FROM_FULL 2
#define CHROMA_FROM_CHROMA 3

// Functions take components as constants, and shrink to a few instructions only when they are inlined. A small
// GPU's compiler inlines everything unasked, and may not know the attribute.
#if FORCES_INLINING
#define FUNCTION static inline __attribute__((always_inline))
#else
#define FUNCTION
#endif

// In a batch, the third dimension counts the slots, and each has its own values in the tables.
#define SLOT ((int)get_global_id(2))
#define SLOT_VALUE(at) vload4(SLOT, (global const int *)tables + (at))

// Whether a component is in the same plane of the source as the one before it, which was read too.
#define SHARES_PLANE(components, c) (HAS((components) << 1, c) && SRC_PLANE(c) == SRC_PLANE((c)-1))

// The buffer of each plane.
#if SRC_BUFFERS == 1
#define SRC_DATA(p) src0
#elif SRC_BUFFERS == 2
#define SRC_DATA(p) ((p) == 0 ? src0 : src1)
#elif SRC_BUFFERS == 3
#define SRC_DATA(p) ((p) == 0 ? src0 : (p) == 1 ? src1 : src2)
#else
#define SRC_DATA(p) ((p) == 0 ? src0 : (p) == 1 ? src1 : (p) == 2 ? src2 : src3)
#endif

#if DST_BUFFERS == 1
#define DST_DATA(p) dst0
#elif DST_BUFFERS == 2
#define DST_DATA(p) ((p) == 0 ? dst0 : dst1)
#elif DST_BUFFERS == 3
#define DST_DATA(p) ((p) == 0 ? dst0 : (p) == 1 ? dst1 : dst2)
#else
#define DST_DATA(p) ((p) == 0 ? dst0 : (p) == 1 ? dst1 : (p) == 2 ? dst2 : dst3)
#endif
