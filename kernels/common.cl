// SPDX-License-Identifier: LGPL-2.1-or-later
// What every kernel begins with. The host joins a kernel from the files that its stages choose and those that they
// include, each once.

// A file declares in these two ways what the host gives it. A parameter is an argument of the kernel, and may change
// with every launch. A constant is a macro that selects code, so a new value of it needs the compiler.
#define PARAMETER(type, name)
#define CONSTANT(name)

// The kernel's name, and the list of all its files' parameters.
CONSTANT(KERNEL_NAME)
CONSTANT(KERNEL_PARAMETERS)
// A function that ends its own parameters with PARAMETERS, and is called with ARGUMENTS there, can use any of them. A
// struct would be plainer, but Mesa's compiler keeps structs in slow scratch memory.
CONSTANT(PARAMETERS)
CONSTANT(ARGUMENTS)
CONSTANT(FORCES_INLINING)

// A set of components is a bit mask, in the order Y, U, V, A or R, G, B, A.
#define HAS(components, c) (((components) >> (c)) & 1)
#define CHROMA 6

#define PICK(four, i) ((i) == 0 ? (four).x : (i) == 1 ? (four).y : (i) == 2 ? (four).z : (four).w)
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))

// Functions take components as constants, and shrink to a few instructions only when they are inlined. A small
// GPU's compiler inlines everything unasked, and may not know the attribute.
#if FORCES_INLINING
#define FUNCTION static inline __attribute__((always_inline))
#else
#define FUNCTION
#endif
