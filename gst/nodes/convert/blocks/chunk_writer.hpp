// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block.hpp"
#include "nodes/convert/blocks/listing.hpp"

#include <map>
#include <tuple>

namespace gstcl {

// Neighbouring samples of one line of a block, on the output's full grid or on that of its chroma.
struct BlockRun {
    bool chroma = false;
    int line = 0;
    int first = 0;
    int count = 0;
};

// Writes the code that packs a block's codes into chunks, and stores each chunk as soon as it is full.
class ChunkWriter {
public:
    ChunkWriter(const Block &block, Listing &listing);

    // Each code is an expression for a uintN. The components that are not on the run's grid have none.
    void put(const BlockRun &run, const std::array<std::string, 4> &codes);

private:
    // A vector of up to 4 bytes a lane, which holds one component or a pixel's whole cell.
    struct Units {
        std::string name;
        int bytes;
        const Component &component;
    };

    struct OpenChunk {
        int bytes = 0;
        // A CPU shuffles the units together at the end. A GPU adds each to its word at once, which frees a register.
        std::vector<std::string> parts;
    };

    // A plane, and a row and a chunk that are counted from the block's corner.
    using Place = std::tuple<int, int, int>;

    void place(const BlockRun &run, const Units &units);
    void add_to_chunk(int plane, int row, int byte, const std::string &unit, int unit_bytes);
    void store(const Place &place, const std::string &words);

    const Block &block_;
    const PixelFormat &format_;
    Listing &listing_;
    std::array<Chunks, max_planes> chunks_;
    std::map<Place, OpenChunk> open_;
};

} // namespace gstcl
