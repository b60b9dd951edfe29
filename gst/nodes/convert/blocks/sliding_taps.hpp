// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block.hpp"
#include "nodes/convert/blocks/listing.hpp"

namespace gstcl {

// A bilinear filter whose ratio, up to 2, is an argument of the kernel, so that a zoom needs no compiler.
struct SlidingTaps {
    // The positions of the output's samples among the input's, as position_of() in kernels/convert/blocks/chunks.cl
    // takes them.
    using Line = std::array<int, 4>;

    // For each pair of grids.
    std::array<Line, grid_pairs.size()> across = {};
    std::array<Line, grid_pairs.size()> down = {};
    // The step across is from 1 to 2 input samples if this is set, and at most 1 otherwise.
    std::array<bool, grid_pairs.size()> reduces = {};
    // Of the filter that makes 4:2:0 chroma from a source with chroma in every row.
    float chroma_height = 1;

    bool has_full_chroma_height() const { return chroma_height == 2; }
    bool has_code_of(const SlidingTaps &other) const
    {
        return reduces == other.reduces && has_full_chroma_height() == other.has_full_chroma_height();
    }
};

// Empty if the step has another filter or ratio, or rows that are not aligned.
std::optional<SlidingTaps> sliding_taps(const Step &step, const PlaneLayouts &source);

constexpr Size sliding_block_size = {4, 2};

Listing::Code sliding_taps_code(const Block &block, const SlidingTaps &taps);

} // namespace gstcl
