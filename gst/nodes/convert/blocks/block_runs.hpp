// SPDX-License-Identifier: LGPL-2.1-or-later
// The output's side of a block's code: which runs it has, and how they are converted and encoded.
#pragma once

#include "nodes/convert/blocks/chunk_writer.hpp"

#include <functional>

namespace gstcl {

// A line of the output's full grid, or of its chroma grid.
struct BlockLine {
    bool chroma;
    int index;
};

// The subsampling of the output's full grid or its chroma grid, along the block's lines or between them.
int output_shift(const Block &block, bool chroma, bool along);
std::vector<int> components_in_mask(int mask);
// The pair of grids through which a component of the source reaches that grid of the output.
int pair_index(const Step &step, bool out_chroma, int component);

// From the top down, with each line of chroma after the lines of pixels that it covers.
std::vector<BlockLine> lines_in_block(const Block &block);
// The runs of these lines, in the order in which the source's rows hold their input.
std::vector<BlockRun> runs_of(const Block &block, const std::vector<BlockLine> &lines);

// Gives a floatN with a component of the source at a run's places, in codes times `scale`.
using Filtered = std::function<std::string(int component, float scale)>;
// Gives a uintN with a component's codes if the run takes them from the source unchanged, or else nothing.
using Moved = std::function<std::string(int component)>;

// The run's codes, for ChunkWriter::put().
std::array<std::string, 4> codes_of(const Block &block, Listing &listing, const BlockRun &run, const Filtered &filtered,
                                    const Moved &moved = nullptr);

// The statements that fill a block with the border's colour.
Listing::Code border_code(const Block &block);

} // namespace gstcl
