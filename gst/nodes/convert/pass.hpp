// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/frame_layout.hpp"
#include "nodes/convert/blocks/block_choice.hpp"
#include "nodes/convert/step.hpp"
#include "plan/device_traits.hpp"

namespace gstcl {

template <typename Value>
using PerGridPair = std::array<Value, grid_pairs.size()>;

// The samplers. Each but the first has a file of its name in kernels/convert/sample.

// Code that the host has written for this geometry. It makes the picture, or one of its bars.
struct BlockSampler {
    std::shared_ptr<const BlockGrid> grid;
};

// Converts a picture that keeps its size and orientation.
struct DirectSampler {
    Stencil across;
    Stencil down;
};

// The same for Bayer input.
struct MosaicSampler {
    DirectSampler chroma;
};

// Scales, flips or turns on a GPU, with a filter of two or four taps.
struct NarrowSampler {
    bool textured = false;
};

// The same on a CPU. It also takes an unscaled picture whose chroma must be enlarged.
struct TileSampler {
    bool is_unscaled = false;
};

// The first pass of a wide filter, for one plane.
struct ColumnSampler {
    int plane = 0;
    Taps down;
};

// The second pass of a wide filter.
struct RowSampler {
    PerGridPair<Taps> across;
    // The first pass makes a set of rows for each pair of grids. This is where each set begins in its halfway planes.
    PerGridPair<int> first_row = {};
    // The highest code of the original format. The halfway samples are scaled back to that range.
    int highest_code = 0;
};

struct WarpSampler {
    bool is_fast = false;
};

// The portable kernel's sampler, for any filter.
struct TapSampler {
    struct Slot {
        Rect picture;
        PerGridPair<Taps> across;
        PerGridPair<Taps> down;
    };

    std::vector<Slot> slots;
    bool transposed = false;
    // The components that take the taps of the input's chroma grid.
    int sampled_chroma = 0;
};

using Sampler = std::variant<BlockSampler, DirectSampler, MosaicSampler, NarrowSampler, TileSampler, ColumnSampler,
                             RowSampler, WarpSampler, TapSampler>;

// One kernel's work: a step's reader, operations and writer around a sampler.
struct Pass {
    std::shared_ptr<const Step> step;
    Sampler sampler;
    // A wide filter's first pass writes a halfway picture in place of the target, and its second pass reads that.
    std::optional<FrameLayout> writes_halfway;
    std::optional<FrameLayout> reads_halfway;

    bool is_fast() const;
    bool is_in_blocks() const { return std::holds_alternative<BlockSampler>(sampler); }
    bool is_textured() const;
    // An unscaled pass reads runs of neighbouring pixels. A pass that reads pairs loads two neighbouring samples at a
    // time, from anywhere in a buffer.
    bool is_unscaled() const;
    bool reads_pairs() const;
};

// The passes of a step are either all fast or all portable. Throws if a halfway picture would be beyond the limits.
std::vector<Pass> passes_of(const std::shared_ptr<const Step> &step, const DeviceTraits &traits);

std::vector<Pass> block_passes(const std::shared_ptr<const Step> &step, const std::shared_ptr<const BlockGrids> &grids);

// Whether a fast kernel could make the target from runs of pixels, without taps.
bool converts_directly(const Step &step);

// For the log.
std::string to_string(const Step &step, const Pass &first_pass);

} // namespace gstcl
