// SPDX-License-Identifier: LGPL-2.1-or-later
// The work of kernels/paint/masks.cl. All of a frame's masks are one table, so they cost their area and not their
// number.
#pragma once

#include "nodes/paint/masks.hpp"

namespace gstcl {

// The largest piece, in cells.
constexpr Size mask_piece_size = {16, 8};

// Cells of one block of one mask. No two pieces share a cell.
struct MaskPiece {
    Rect cells;
    // Where its slot of a batch begins, in bytes.
    int slot_offset = 0;
    int block = 0;
    // From a block's number to that of the one below it.
    int block_pitch = 0;
    int unused = 0;
    Rect block_cells;
};

// Says what a block's colour is the mean of. Each mask has a ring of further blocks around its own, which repeat the
// nearest, so that `blur` finds eight neighbours everywhere.
struct MaskBlock {
    int first_piece = 0;
    int pieces = 0;
    int pixels = 0;
    int cells = 0;
};

struct MaskTable {
    std::vector<MaskPiece> pieces;
    std::vector<MaskBlock> blocks;
};

// A cell that several covers share goes to the largest of them. So a small mask does not show a large one in more
// detail.
MaskTable table_of(std::vector<const Cover *> covers, const Picture &target);

} // namespace gstcl
