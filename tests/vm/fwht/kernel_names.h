// SPDX-License-Identifier: LGPL-2.1-or-later
// What vicodec's codec takes from the kernel, so that it compiles as part of an ordinary program.
#pragma once

#include <arpa/inet.h>
#include <errno.h>
#include <linux/videodev2.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __s16 s16;
typedef __u32 u32;
typedef __s32 s32;
typedef __u64 u64;

#define BIT(n) (1U << (n))
#define GENMASK(high, low) ((~0U >> (31 - (high))) & (~0U << (low)))
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define round_up(value, step) (((value) + (step)-1) / (step) * (step))
#define pr_err(...) fprintf(stderr, __VA_ARGS__)
#define noinline_for_stack
