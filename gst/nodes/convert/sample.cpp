// SPDX-License-Identifier: LGPL-2.1-or-later
#include "kernel_sources.h"
#include "nodes/convert/stages.hpp"
#include "nodes/convert/tap_tables.hpp"
#include "nodes/raw/stages.hpp"
#include "support/rounding.hpp"

#include <cmath>

namespace gstcl {
namespace {

// A halfway sample keeps the input's range in the middle third of its own, so that a filter can overshoot either way.
// This is both the level of the input's 0 and the size of that range.
constexpr double halfway_zero = 1.0 / 3;

Extent whole_target(const PassBuilder &builder, int item_rows)
{
    const Step &step = builder.step();
    return {0, step.target.size.width, builder.lanes, divide_up(step.target.size.height, item_rows),
            static_cast<int>(step.placements.size())};
}

void add_pixel_stages(const PassBuilder &builder)
{
    builder.spec.define("FULL_INPUTS", builder.step().inputs(false));
    builder.spec.define("CHROMA_INPUTS", builder.step().inputs(true));
    add_reader(builder);
    add_operations(builder);
    add_writer(builder);
}

template <typename Slots>
void add_border(const PassBuilder &builder, const Slots &slots)
{
    std::vector<Int4> pictures;
    pictures.reserve(slots.size());
    for (const auto &slot : slots)
        pictures.push_back(slot.picture.empty() ? Rect{}.corners() : slot.picture.corners());
    builder.spec.slot_value("picture", pictures, builder.step().batch, builder.tables);
    builder.spec.value("border", to_floats(builder.step().border));
}

Extent add(const PassBuilder &builder, const BlockSampler &sampler)
{
    return add_block_sampler(builder, sampler);
}

Extent add(const PassBuilder &builder, const DirectSampler &sampler)
{
    const auto &[across, down] = sampler;
    KernelSpec &spec = builder.spec;
    spec.value("region", builder.step().placements.front().region.corners());
    spec.value("enlarge", Float4{across.enlarge[0], across.enlarge[1], down.enlarge[0], down.enlarge[1]});
    spec.value("reduce", Float4{across.reduce[0], across.reduce[1], across.reduce[2], down.reduce[2]});
    add_pixel_stages(builder);
    spec.include(kernels::sample_direct);
    Extent extent = whole_target(builder, 2);
    // The kernel may begin one row above the picture.
    extent.items_down = builder.step().target.size.height / 2 + 1;
    return extent;
}

Extent add(const PassBuilder &builder, const MosaicSampler &sampler)
{
    return add_mosaic_sampler(builder, sampler);
}

// The pairs of grids whose filter has four taps in this direction.
int four_tap_pairs(const Step &step, Direction direction)
{
    int mask = 0;
    for (const GridPair pair : grid_pairs) {
        const AxisGrids grids = step.axis(step.placements.front(), pair, direction);
        if (step.inputs(pair) != 0 && fixed_tap_count(grids.in, grids.out, step.filtering) > 2)
            mask |= 1 << pair.index();
    }
    return mask;
}

void add_positions(const PassBuilder &builder)
{
    const Step &step = builder.step();
    const int pitch = round_up(step.target.size.width, builder.lanes);
    std::vector<Int4> across_at(step.placements.size());
    std::vector<Int4> down_at(step.placements.size());
    // In an unscaled quarter turn each sample comes from a single input row, and the kernel can skip the next one.
    bool whole_rows = step.transposed();
    for (size_t slot = 0; slot < step.placements.size(); slot++) {
        // A spare slot loads positions and does not use them, so any words will do.
        if (step.placements[slot].picture.empty()) {
            if (builder.tables.words().size() < 3 * static_cast<size_t>(pitch))
                builder.tables.reserve(3 * static_cast<size_t>(pitch));
            continue;
        }
        for (const GridPair pair : grid_pairs) {
            if (step.inputs(pair) == 0)
                continue;
            const PairTaps across = step.pair_taps(step.placements[slot], pair, Direction::Across);
            const PairTaps down = step.pair_taps(step.placements[slot], pair, Direction::Down);
            across_at[slot][pair.index()] = add_positions_across(builder.tables, across, pitch);
            down_at[slot][pair.index()] = add_positions_down(builder.tables, down);
            whole_rows = whole_rows && (pair.in_chroma || across.takes_whole_samples());
        }
    }
    KernelSpec &spec = builder.spec;
    spec.slot_value("across_at", across_at, step.batch, builder.tables);
    spec.slot_value("down_at", down_at, step.batch, builder.tables);
    spec.value("across_pitch", pitch);
    spec.value("whole_rows", whole_rows ? 1 : 0);
    spec.value("row_step", step.fields ? 2 : 1);
}

// The rows of a work-item share the positions of its columns. That saves work, and takes registers.
int narrow_item_rows(const PassBuilder &builder)
{
    if (builder.pass.is_textured())
        return 4;
    return builder.kind == KernelKind::Mobile ? 1 << builder.step().target.format.y_shift() : 2;
}

Extent add(const PassBuilder &builder, const NarrowSampler &)
{
    KernelSpec &spec = builder.spec;
    const Step &step = builder.step();
    const int item_rows = narrow_item_rows(builder);
    spec.define("ITEM_ROWS", item_rows);
    spec.define("FRACTION_BITS", step.fraction_bits());
    spec.define("TRANSPOSED", step.transposed());
    spec.define("EVEN_COLUMNS", false);
    spec.define("FOUR_TAPS_ACROSS", four_tap_pairs(step, Direction::Across));
    spec.define("FOUR_TAPS_DOWN", four_tap_pairs(step, Direction::Down));
    add_positions(builder);
    add_border(builder, step.placements);
    add_pixel_stages(builder);
    spec.include(kernels::sample_narrow);
    return whole_target(builder, item_rows);
}

Extent add(const PassBuilder &builder, const TileSampler &sampler)
{
    constexpr int tiles_per_item = 8;
    KernelSpec &spec = builder.spec;
    const Step &step = builder.step();
    const int side = builder.lanes;
    // The lanes lie along the source's rows.
    const bool turns = step.transposed();
    const Direction along = turns ? Direction::Down : Direction::Across;
    const Direction between = turns ? Direction::Across : Direction::Down;
    const int pitch = round_up(turns ? step.target.size.height : step.target.size.width, side);
    const int four_taps_between = four_tap_pairs(step, between);
    const int band_words = (four_taps_between != 0 ? 9 : 4) * side + 1;
    std::vector<Int4> lanes_at(step.placements.size());
    std::vector<Int4> bands_at(step.placements.size());
    for (size_t slot = 0; slot < step.placements.size(); slot++) {
        const Placement &placement = step.placements[slot];
        for (const GridPair pair : grid_pairs) {
            if (step.inputs(pair) == 0 || placement.picture.empty())
                continue;
            const AxisGrids grids = step.axis(placement, pair, between);
            const Bands bands = {side / grids.out.pixels_per_sample, band_words, step.fields ? 2 : 1,
                                 (step.source.size.height - 1) / grids.in.pixels_per_sample};
            lanes_at[slot][pair.index()] =
                add_positions_across(builder.tables, step.pair_taps(placement, pair, along), pitch);
            bands_at[slot][pair.index()] = add_bands(builder.tables, step.pair_taps(placement, pair, between), bands);
        }
    }
    spec.define("ITEM_TILES", tiles_per_item);
    spec.define("FRACTION_BITS", step.fraction_bits());
    spec.define("TRANSPOSED", turns);
    spec.define("EVEN_COLUMNS", false);
    spec.define("FOUR_TAPS_ALONG", four_tap_pairs(step, along));
    spec.define("FOUR_TAPS_BETWEEN", four_taps_between);
    spec.slot_value("lanes_at", lanes_at, step.batch, builder.tables);
    spec.slot_value("bands_at", bands_at, step.batch, builder.tables);
    spec.value("lanes_pitch", pitch);
    spec.value("band_words", band_words);
    spec.value("is_unscaled", sampler.is_unscaled ? 1 : 0);
    spec.value("origin", Int2{step.placements.front().region.x, step.placements.front().region.y});
    add_border(builder, step.placements);
    add_pixel_stages(builder);
    spec.include(kernels::sample_tiles);
    Extent extent = whole_target(builder, turns ? tiles_per_item * side : side);
    extent.item_width = turns ? side : tiles_per_item * side;
    return extent;
}

Extent add(const PassBuilder &builder, const ColumnSampler &sampler)
{
    KernelSpec &spec = builder.spec;
    const PixelFormat &format = builder.step().source.format;
    const int sample_bytes = format.depth() > 8 ? 2 : 1;
    const int mask = ((1 << format.depth()) - 1) << format.components[0].bits[0] % (8 * sample_bytes);
    const TapTable table = add_row_pairs(builder.tables, sampler.down, halfway_zero / mask);
    const int row_pairs = divide_up(sampler.down.size(), 2);
    spec.define("SAMPLE_BYTES", sample_bytes);
    spec.define("SAMPLE_MASK", mask);
    spec.value("plane", sampler.plane);
    spec.value("taps_at", table.at);
    spec.value("entry_words", table.pitch);
    spec.value("row_pairs", row_pairs);
    spec.value("zero_level", static_cast<float>(halfway_zero));
    spec.include(kernels::sample_columns);

    const Rect &region = builder.step().placements.front().region;
    const Component &coarsest = format.coarsest_in(sampler.plane);
    const int first = (region.x >> coarsest.x_shift) * coarsest.group_bits / 8 / sample_bytes;
    const int end = row_bytes(format, sampler.plane, region.x + region.width) / sample_bytes;
    return {first / builder.lanes * builder.lanes, end, builder.lanes, row_pairs};
}

Extent add(const PassBuilder &builder, const RowSampler &sampler)
{
    KernelSpec &spec = builder.spec;
    const Step &step = builder.step();
    float heaviest = 0;
    for (const Taps &taps : sampler.across)
        for (const float weight : taps.weights)
            heaviest = std::max(heaviest, std::abs(weight));
    // The weights become 16-bit integers, in which `unit` stands for 1. Their rounding may add one, hence the margin.
    const double unit = heaviest > 0 ? std::floor((INT16_MAX - 1) / heaviest) : 1;
    Int4 across_at = {};
    Int4 pair_count = {};
    for (const GridPair pair : grid_pairs) {
        const int shift = pair.out_chroma ? 1 : 0;
        const BlockTable table = add_blocks(builder.tables, sampler.across[pair.index()],
                                            step.placements.front().picture.x >> shift, builder.lanes >> shift, unit);
        across_at[pair.index()] = table.at;
        pair_count[pair.index()] = table.pairs;
    }
    // A small GPU has registers for two rows only if little is done with few planes.
    const bool is_light = step.has_only_matrices() && step.source.format.x_shift() > 0 &&
                          step.source.format.planes < 3 && step.target.format.sample_type == SampleType::Video;
    const int item_rows = builder.kind != KernelKind::Mobile || is_light ? 2 : 1;
    spec.define("ITEM_ROWS", item_rows);
    spec.define("EVEN_COLUMNS", true);
    spec.value("across_at", across_at);
    spec.value("pair_count", pair_count);
    spec.value("first_row", sampler.first_row);
    spec.value("sum_scale", static_cast<float>(sampler.highest_code / (halfway_zero * UINT16_MAX * unit)));
    spec.value("sum_bias", static_cast<float>(-sampler.highest_code));
    add_border(builder, step.placements);
    add_pixel_stages(builder);
    spec.include(kernels::sample_rows);
    return whole_target(builder, item_rows);
}

Extent add_portable_kernel(const PassBuilder &builder)
{
    const PixelFormat &format = builder.step().target.format;
    builder.spec.include(kernels::sample_portable);
    Extent extent = whole_target(builder, 1 << format.y_shift());
    extent.item_width = 1 << format.x_shift();
    return extent;
}

Extent add(const PassBuilder &builder, const TapSampler &sampler)
{
    KernelSpec &spec = builder.spec;
    const Step &step = builder.step();
    int row_step = 1;
    const auto add_direction = [&](auto member, const std::array<const char *, 2> &names) {
        std::vector<Int4> starts(sampler.slots.size());
        std::vector<Int4> pitches(sampler.slots.size());
        for (size_t slot = 0; slot < sampler.slots.size(); slot++) {
            for (const GridPair pair : grid_pairs) {
                const Taps &taps = (sampler.slots[slot].*member)[pair.index()];
                const TapTable table = add_plain_taps(builder.tables, taps);
                starts[slot][pair.index()] = table.at;
                pitches[slot][pair.index()] = table.pitch;
                row_step = std::max(row_step, taps.step);
            }
        }
        spec.slot_value(names[0], starts, step.batch, builder.tables);
        spec.slot_value(names[1], pitches, step.batch, builder.tables);
    };
    add_direction(&TapSampler::Slot::across, {"across_at", "across_entry"});
    add_direction(&TapSampler::Slot::down, {"down_at", "down_entry"});
    spec.define("SAMPLED_CHROMA", sampler.sampled_chroma);
    spec.value("row_step", row_step);
    spec.value("transposed", sampler.transposed ? 1 : 0);
    add_border(builder, sampler.slots);
    add_pixel_stages(builder);
    spec.include(kernels::sample_taps);
    return add_portable_kernel(builder);
}

Extent add(const PassBuilder &builder, const WarpSampler &sampler)
{
    add_border(builder, builder.step().placements);
    add_pixel_stages(builder);
    add_warp(builder);
    if (!sampler.is_fast)
        return add_portable_kernel(builder);
    builder.spec.include(kernels::sample_warp);
    return whole_target(builder, 2 << builder.step().target.format.y_shift());
}

} // namespace

Extent add_stages(const PassBuilder &builder)
{
    return std::visit([&](const auto &sampler) { return add(builder, sampler); }, builder.pass.sampler);
}

} // namespace gstcl
