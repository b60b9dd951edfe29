// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block.hpp"
#include "nodes/convert/blocks/listing.hpp"
#include "nodes/convert/blocks/samples.hpp"

namespace gstcl {

// Writes the code that loads a block's input in chunks, and finds samples in them. Samples and rows are counted from
// the block's origin.
class ChunkReader {
public:
    ChunkReader(const Block &block, Listing &listing);

    // The chunk in which a sample begins.
    int chunk_of(int component, int sample) const;
    // Names a row. Each sweep loads its rows anew.
    std::string row(int plane, int at, int sweep);
    // Expressions for these samples of a row, as a uintN and as a floatN.
    std::string codes(int component, const std::vector<int> &samples, const std::string &row);
    std::string values(int component, const std::vector<int> &samples, const std::string &row);

private:
    int bit_of(int component, int sample) const;
    std::vector<int> bits_of(int component, std::vector<int> samples) const;
    LoadedRow row_of(int component, const std::string &row);
    std::string load(int plane, int chunk, const std::string &row);

    const Block &block_;
    const PixelFormat &format_;
    Listing &listing_;
    std::array<Chunks, max_planes> chunks_;
    std::array<int, max_planes> first_columns_ = {};
    std::array<int, max_planes> advances_ = {};
};

// The byte of the plane's rows at which the first block's chunk 0 begins.
int first_column(const Block &block, int plane);

// An expression that loads the chunk at this byte of this row.
std::string chunk_in_source(const Chunks &chunks, int plane, const std::string &column, const std::string &row);

// The bytes of a row of the plane that may be read. A tile is always there as a whole.
int readable_bytes(const Picture &picture, int plane);

} // namespace gstcl
