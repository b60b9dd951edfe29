// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block.hpp"
#include "nodes/convert/blocks/sliding_taps.hpp"
#include "plan/kernel_spec.hpp"

namespace gstcl {

struct BlockLimits {
    bool on_cpu = false;
    // As a Listing counts them. A block has more than are wanted only if the shortest one does.
    int wanted_registers = 0;
    int most_registers = 0;
    // A kernel with constant taps serves one ratio and one crop. One with sliding taps serves any ratio up to 2.
    bool allows_constant_taps = true;
    bool allows_sliding_taps = true;

    bool operator==(const BlockLimits &) const = default;
};

// The code for one block, and the rectangle of the output that is covered with such blocks.
struct BlockGrid {
    // It defines the draw_block() of kernels/convert/blocks/blocks.cl.
    std::shared_ptr<const GeneratedText> text;
    Rect area;
    Size block;
    // The byte and the row of each source plane from which the first block counts its chunks and rows.
    std::array<int, max_planes> first_columns = {};
    std::array<int, max_planes> first_rows = {};
    std::optional<SlidingTaps> sliding;
};

// The picture's grid and then those of its bars, which together make the whole target.
using BlockGrids = std::vector<BlockGrid>;

bool blocks_can_read(const PixelFormat &format);

// Empty if the step's formats, geometry or filter do not suit blocks. It calls no OpenCL.
BlockGrids block_grids(const Step &step, const PlaneLayouts &source, const PlaneLayouts &target,
                       const BlockLimits &limits);

// The same grids for another region of the source. Null unless their code serves that too.
std::shared_ptr<const BlockGrids> slid_to(const BlockGrids &grids, const Step &step, const PlaneLayouts &source);

} // namespace gstcl
