// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block.hpp"

#include <functional>

namespace gstcl {

// One component in a row of the source, of which a block holds some chunks in registers.
struct LoadedRow {
    const Block &block;
    const Component &component;
    Chunks chunks;
    // Names a chunk's words.
    std::function<std::string(int chunk)> words_of;
};

// Whether each sample has a word of 16 or 32 bits, in which no other sample of its component lies.
bool fills_words(const Component &component);

// Expressions for the samples that begin at these bits, counted from chunk 0: as a uintN, and as a floatN.
std::string codes_in(const LoadedRow &row, const std::vector<int> &bits);
std::string values_in(const LoadedRow &row, const std::vector<int> &bits);

} // namespace gstcl
