// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/frame_layout.hpp"
#include "nodes/convert/blocks/block_axis.hpp"
#include "nodes/convert/blocks/listing.hpp"

namespace gstcl {

using PlaneLayouts = std::array<PlaneLayout, max_planes>;

// How a plane is loaded or stored: in chunks of a row. One has up to 16 bytes on a GPU, and 16 samples on a CPU.
struct Chunks {
    int bytes = 16;
    // Each begins at a multiple of its size.
    bool are_aligned = true;

    // For a kernel that has `bytes` at multiples of `spacing` within the plane's rows. A GPU is slow with a chunk that
    // is not aligned, so it gets smaller ones that are.
    static Chunks of(const PixelFormat &format, int plane, const PlaneLayout &layout, int spacing, bool on_cpu,
                     int sample_bytes = 1);

    int words() const { return (bytes + 3) / 4; }
    // A chunk's type in memory, as kernels/convert/blocks/chunks.cl names it, and the same without the alignment.
    std::string type() const;
    std::string vector_type() const;
    // Its type in registers.
    std::string words_type() const;
};

// What one work-item makes. The code works in the source's orientation: a line of the block lies along the source's
// rows, so that after a quarter turn it is a column of the output.
struct Block {
    const Step &step;
    const PlaneLayouts &source;
    const PlaneLayouts &target;
    BlockAxis along;
    BlockAxis lines;
    bool on_cpu = false;
    // Lines that read the same rows are filtered together. That loads each row once, but takes more registers.
    bool shares_rows = true;

    // The samples in a vector.
    int lanes() const { return on_cpu ? 16 : 4; }
    const BlockAxis &across() const { return step.transposed() ? lines : along; }
    const BlockAxis &down() const { return step.transposed() ? along : lines; }
    // Has a CPU fetch the bytes of a later block. `pointer` is to this byte of the block's own part of a row.
    void prefetch(Listing &listing, int byte, const std::string &pointer, bool goes_backwards) const;
};

} // namespace gstcl
