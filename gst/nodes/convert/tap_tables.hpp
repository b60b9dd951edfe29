// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/filter.hpp"
#include "plan/kernel_spec.hpp"

namespace gstcl {

// Each function adds taps to the tables, in the layout that one file of kernels/convert/sample describes and reads.

struct TapTable {
    int at = 0;
    // The words of an entry.
    int pitch = 0;
};

// For taps.cl.
TapTable add_plain_taps(Tables &tables, const Taps &taps);

// For narrow.cl. Across, each list is filled up to `pitch` words.
int add_positions_across(Tables &tables, const PairTaps &taps, int pitch);
int add_positions_down(Tables &tables, const PairTaps &taps);

// For tiles.cl, whose lanes take add_positions_across().
struct Bands {
    int lines = 0;
    // The words of a band's entry.
    int pitch = 0;
    // From a source row to its neighbour, which is at most `last_row`.
    int row_step = 1;
    int last_row = 0;
};

int add_bands(Tables &tables, const PairTaps &taps, const Bands &bands);

// For columns.cl, with each weight times `scale`.
TapTable add_row_pairs(Tables &tables, const Taps &taps, double scale);

// For rows.cl. The taps begin with output sample `first`, and their weights become whole numbers that add up to `unit`.
struct BlockTable {
    int at = 0;
    int pairs = 0;
};

BlockTable add_blocks(Tables &tables, const Taps &taps, int first, int lanes, double unit);

} // namespace gstcl
