// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/step.hpp"

#include <optional>

namespace gstcl {

// An input sample, counted from the block's origin, and its weight.
struct BlockTap {
    int at = 0;
    float weight = 0;

    bool operator==(const BlockTap &) const = default;
};

using BlockTaps = std::vector<BlockTap>;

// One axis of a picture, cut into blocks that all have the same taps.
struct BlockAxis {
    Span region;
    // The pixels of the picture, and of one block. The last block may reach beyond the picture.
    int length = 0;
    int block_length = 0;
    // The first block's origin among the source's pixels, and the distance to the next, which a mirror makes negative.
    int origin = 0;
    int advance = 0;
    // For each pair of grids, the taps of each output sample of a block. They do not stop at the region's ends.
    std::array<std::vector<BlockTaps>, grid_pairs.size()> taps;

    int blocks() const;
    // The index of a block's origin among the samples of a component with this subsampling.
    int origin_of(int block, int shift) const { return (origin + block * advance) >> shift; }
    // The nearest sample of such a component that lies in the region.
    int held_in_region(int sample, int shift) const;
};

// The output pixels after which the taps repeat, and after which both formats begin a new group of samples.
int period_of(const Step &step, Direction direction);

// The length of a block must be a multiple of the period.
BlockAxis block_axis(const Step &step, Direction direction, int block_length);

// The bytes that this many pixels take in a row of a plane, for whole groups of samples.
int bytes_of_pixels(const PixelFormat &format, int plane, int pixels);

} // namespace gstcl
