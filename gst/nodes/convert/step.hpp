// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/warp.hpp"
#include "nodes/convert/operations.hpp"
#include "nodes/raw/bayer_reader.hpp"
#include "plan/scene.hpp"

namespace gstcl {

struct StoredReader {};

using Reader = std::variant<StoredReader, BayerReader>;

// The video writers take values from 0 to 1, for the lowest and the highest code.
struct RoundingWriter {};

struct DitheringWriter {
    // Codes are multiples of this power of two.
    int step = 1;
};

struct TensorWriter {
    Normalisation normalisation;
};

// Keeps values as they are, for a later pass.
struct FloatWriter {};

using Writer = std::variant<RoundingWriter, DitheringWriter, TensorWriter, FloatWriter>;

// A grid of the output and one of the input, each the full grid or that of subsampled chroma.
struct GridPair {
    bool out_chroma = false;
    bool in_chroma = false;

    // As kernels/convert/pass.cl numbers them.
    int index() const { return 2 * out_chroma + in_chroma; }
};

constexpr std::array<GridPair, 4> grid_pairs = {{{false, false}, {false, true}, {true, false}, {true, true}}};

// One of the output's axes.
enum class Direction { Across, Down };

// The arguments of make_taps() and make_pair_taps(), apart from the filtering.
struct AxisGrids {
    Axis axis;
    Grid in;
    Grid out;
};

// One picture made from another: read, resampled, operated on and written. It says what is computed on any device.
struct Step {
    Picture source;
    Reader reader;
    // The source as the sampler sees it. Bayer input appears as R'G'B'.
    Picture sampled;
    Picture target;
    // One for each slot of the target from `first_slot` on. A spare slot's picture is empty.
    std::vector<Placement> placements;
    int first_slot = 0;
    bool batch = false;
    // Even and odd rows are resampled apart.
    bool fields = false;
    Filtering filtering;
    Precision precision = Precision::Exact;
    std::vector<Operation> operations;
    // The operations leave each colour's code as it is, and alpha's too unless the source has none.
    bool keeps_codes = false;
    // What the writer gets where there is no picture.
    Colour border = {};
    Writer writer;
    // The target has 16 bits but only feeds an output of at most 10, so it need not be exact to its last bit.
    bool has_spare_bits = false;

    bool transposed() const { return placements.front().orientation.transposed; }
    // If any slot is warped, all of them go through the warp sampler.
    bool is_warped() const { return warp_among(placements) != nullptr; }
    // The sampled components that the target's full grid, or its chroma grid, is made from.
    int inputs(bool out_chroma) const;
    int inputs(GridPair pair) const;
    AxisGrids axis(const Placement &placement, GridPair pair, Direction direction) const;
    Taps taps(const Placement &placement, GridPair pair, Direction direction) const;
    PairTaps pair_taps(const Placement &placement, GridPair pair, Direction direction) const;
    // How many bits of a position in pair_taps() are the fraction.
    int fraction_bits() const;
    Colour operate(Colour colour) const;
    // Any other operation may magnify the sampler's errors.
    bool has_only_matrices() const;
    // Null if no operation has one.
    std::shared_ptr<const Lut> lut() const;
};

// These two return sets of components, as bit masks.
int components_of(const PixelFormat &format);
// Empty for a format that is not subsampled.
int subsampled_components(const PixelFormat &format);
Grid grid_of(const Picture &picture, bool chroma, bool vertical);

// Plans a scene. That gives one step, or up to three for linear light and weighting by alpha, and Bayer input may add
// two more. Throws if the options cannot be honoured.
std::vector<Step> steps_of(const Scene &scene);

} // namespace gstcl
