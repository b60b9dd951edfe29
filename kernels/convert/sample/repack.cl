// SPDX-License-Identifier: LGPL-2.1-or-later
// Moves codes to another format without changing them, two rows at a time. 4:2:2 becomes 4:2:0 by averaging two rows.

#include "common.cl"
#include "convert/access/runs.cl"
#include "convert/pass.cl"
#include "convert/read/cells.cl"
#include "convert/read/runs.cl"
#include "convert/write/runs.cl"
#include "formats.cl"
#include "frames.cl"
#include "lanes.cl"

// The left, top, right and bottom of what is read, all inclusive.
PARAMETER(int4, region)
// For a source without alpha.
PARAMETER(int, alpha_code)

// Gives the codes of a component, and loads its run unless the component before it has left that in `run`.
FUNCTION uintN read_codes(const int components, const int c, Run *run, int x, int row, PARAMETERS)
{
    if (!HAS(components, c))
        return (uintN)((uint)alpha_code);
    if (!SHARES_PLANE(components, c))
        *run = run_of(c, region.x + x, row, ARGUMENTS);
    return code_in(words_in_run(*run, c), c);
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int x = BLOCK_X;
    const int y = 2 * (int)get_global_id(1);
    if (x >= end_x || y >= dst_size.y)
        return;
    const int below = LEAST(y + 1, dst_size.y - 1);
    const int inputs = SRC_COMPONENTS & DST_COMPONENTS;
    const int every_row = SRC_Y_SHIFT ? inputs & ~CHROMA : inputs;

    Run run;
#define MOVE_ROW(name, row)                                                                                            \
    const uintN name##0 = read_codes(every_row, 0, &run, x, region.y + row, ARGUMENTS);                                \
    const uintN name##1 = read_codes(every_row, 1, &run, x, region.y + row, ARGUMENTS);                                \
    const uintN name##2 = read_codes(every_row, 2, &run, x, region.y + row, ARGUMENTS);                                \
    const uintN name##3 = read_codes(every_row, 3, &run, x, region.y + row, ARGUMENTS);                                \
    write_components(name##0, name##1, name##2, name##3, EVERY_ROW, x, row, ARGUMENTS);
    MOVE_ROW(upper, y)
    MOVE_ROW(lower, below)
#if DST_Y_SHIFT && SRC_Y_SHIFT
    const uintN u = read_codes(CHROMA, 1, &run, x, (region.y + y) >> 1, ARGUMENTS);
    const uintN v = read_codes(CHROMA, 2, &run, x, (region.y + y) >> 1, ARGUMENTS);
    write_components(NO_WORDS, u, v, NO_WORDS, CHROMA, x, y >> 1, ARGUMENTS);
#elif DST_Y_SHIFT
#define MEAN(a, b) (uintN)(((a).lo + (b).lo + 1) >> 1, (uintH)(0u))
    write_components(NO_WORDS, MEAN(upper1, lower1), MEAN(upper2, lower2), NO_WORDS, CHROMA, x, y >> 1, ARGUMENTS);
#endif
}
