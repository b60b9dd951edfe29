// SPDX-License-Identifier: LGPL-2.1-or-later
// The fast kernel of a warp, with the files of kernels/warp. A work-item makes a run in each of two rows, or of four
// for 4:2:0, and so two rows of chroma.

#include "common.cl"
#include "convert/pass.cl"
#include "convert/write/codes.cl"
#include "convert/write/runs.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"
#include "warp/codes.cl"

FUNCTION Pixels high_halves(Pixels chroma)
{
    return FOUR(Pixels, chroma.c0, (floatN)(chroma.c1.hi, chroma.c1.hi), (floatN)(chroma.c2.hi, chroma.c2.hi),
                chroma.c3);
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = BLOCK_X;
    const int chroma_row = 2 * (int)get_global_id(1);
    const int top = chroma_row << DST_Y_SHIFT;
    if (x >= end_x || top >= dst_size.y)
        return;
    const int end = LEAST(top + (2 << DST_Y_SHIFT), dst_size.y);
#if DST_CHROMA
    Pixels chroma = pixels_at(1, x >> 1, chroma_row, ARGUMENTS);
#endif
#if DST_Y_SHIFT
    write_run(encode(chroma, x >> 1, chroma_row, ARGUMENTS), CHROMA, x, chroma_row, ARGUMENTS);
    if (top + 2 < end)
        write_run(encode(high_halves(chroma), x >> 1, chroma_row + 1, ARGUMENTS), CHROMA, x, chroma_row + 1, ARGUMENTS);
#endif
#pragma unroll 1
    for (int y = top; y < end; y++) {
        Codes codes = encode(pixels_at(0, x, y, ARGUMENTS), x, y, ARGUMENTS);
#if DST_CHROMA & EVERY_ROW
        codes = with_chroma_codes(codes, encode(chroma, x >> 1, y, ARGUMENTS));
        chroma = high_halves(chroma);
#endif
        write_run(codes, EVERY_ROW, x, y, ARGUMENTS);
    }
}
