// SPDX-License-Identifier: LGPL-2.1-or-later
// Chooses the sampler of a step.
#include "nodes/convert/pass.hpp"

#include "nodes/convert/wide_passes.hpp"
#include "nodes/warp/warps.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// Little-endian, with no sample that lies across two words, and with chroma at most halved.
bool suits_fast_kernels(const PixelFormat &format)
{
    const auto within_word = [](const Component &c) { return c.bits[0] % 32 + c.depth <= 32; };
    return (format.is_regular() || format.sample_type != SampleType::Video) && format.swap_mask == 0 &&
           format.x_shift() < 2 && std::ranges::all_of(format.components, within_word);
}

// The fast kernels load two neighbouring samples at once, so each component must have at least two in a row.
bool can_be_fast(const Step &step, const DeviceTraits &traits)
{
    return traits.kind != KernelKind::Portable && suits_fast_kernels(step.source.format) &&
           suits_fast_kernels(step.target.format) && step.source.size.width > 1 << step.source.format.x_shift();
}

// The most taps that any size can need, or 0 if there is no limit.
int fixed_taps(const Step &step)
{
    int most = 1;
    for (const GridPair pair : grid_pairs) {
        for (const Direction direction : {Direction::Across, Direction::Down}) {
            const AxisGrids grids = step.axis(step.placements.front(), pair, direction);
            const int count = fixed_tap_count(grids.in, grids.out, step.filtering);
            if (count == 0)
                return 0;
            most = std::max(most, count);
        }
    }
    return most;
}

// The fixed weights that take chroma from the input's grid to the output's along one axis. Empty if fixed weights
// cannot do that: the crop splits a chroma sample, the siting moves, or the filter is too wide.
std::optional<Stencil> stencil_of(const Step &step, bool vertical)
{
    const Grid in = grid_of(step.sampled, true, vertical);
    const Grid out = grid_of(step.target, true, vertical);
    const Rect &region = step.placements.front().region;
    const bool fields = step.fields && vertical;
    const bool same_grid = in.pixels_per_sample == out.pixels_per_sample;
    if ((vertical ? region.y : region.x) % (in.pixels_per_sample * (fields ? 2 : 1)) != 0 ||
        (same_grid && in.origin() != out.origin()))
        return std::nullopt;

    // Between equal grids, chroma is filtered only if luma needs it.
    const bool enlarges_for_luma = same_grid && in.pixels_per_sample == 2 && step.inputs({false, true}) != 0;
    if (fields && (!same_grid || enlarges_for_luma))
        return std::nullopt;
    const auto stencil = make_stencil(in, enlarges_for_luma ? Grid{} : out, step.filtering);
    // Chroma that is co-sited vertically needs the row above, and a work-item reads only its own two.
    const bool reduces_rows = vertical && in.pixels_per_sample < out.pixels_per_sample;
    return stencil && reduces_rows && stencil->reduce[0] != 0 ? std::nullopt : stencil;
}

bool fills_target_unscaled(const Step &step)
{
    const Placement &placement = step.placements.front();
    return !step.batch && !placement.scales() && placement.orientation == Orientation{} &&
           placement.picture == whole(step.target.size);
}

std::optional<DirectSampler> direct_sampler(const Step &step)
{
    const bool chroma_needs_both_grids = step.sampled.format.x_shift() > 0 && step.inputs({true, false}) != 0;
    if (!fills_target_unscaled(step) || chroma_needs_both_grids)
        return std::nullopt;
    const auto across = stencil_of(step, false);
    const auto down = stencil_of(step, true);
    if (!across || !down)
        return std::nullopt;
    return DirectSampler{*across, *down};
}

std::optional<Pass> unscaled_pass(const std::shared_ptr<const Step> &step, KernelKind kind)
{
    const auto direct = direct_sampler(*step);
    if (!direct)
        return std::nullopt;
    const bool enlarges_chroma = step->inputs({false, true}) != 0;
    if (kind == KernelKind::Cpu && fixed_taps(*step) != 0 && enlarges_chroma)
        return Pass{step, TileSampler{true}};
    return Pass{step, *direct};
}

// The texture unit's weights have only 8 bits, so no curve may magnify its errors. Its channels have 8 or 16 bits, a
// sample must lie in the top bits of one, and a texel cannot have three channels.
bool suits_texture_unit(const Step &step)
{
    const auto fills_channel = [](const Component &c) {
        const int channel = c.depth > 8 ? 16 : 8;
        return c.depth >= 8 && c.depth <= 16 && (c.bits[0] + c.depth) % channel == 0 && c.group_bits / channel != 3;
    };
    return step.precision == Precision::Fast && !step.fields && step.has_only_matrices() &&
           step.source.format.sample_type == SampleType::Video &&
           std::ranges::all_of(step.source.format.components, fills_channel);
}

std::optional<std::vector<Pass>> fast_passes(const std::shared_ptr<const Step> &step, const DeviceTraits &traits)
{
    if (const auto pass = unscaled_pass(step, traits.kind))
        return std::vector{*pass};
    if (fixed_taps(*step) == 0)
        return fast_wide_passes(*step);
    // A position packs a sample's index and a fraction into 32 bits, which limits the source's size.
    if (std::max(step->source.size.width, step->source.size.height) > 1 << (32 - step->fraction_bits()))
        return std::nullopt;
    const bool textured = traits.image_views && suits_texture_unit(*step);
    if (traits.kind == KernelKind::Cpu && !textured)
        return std::vector{Pass{step, TileSampler{}}};
    return std::vector{Pass{step, NarrowSampler{textured}}};
}

std::vector<Pass> portable_passes(const std::shared_ptr<const Step> &step)
{
    if (fixed_taps(*step) == 0 && std::ranges::any_of(step->placements, &Placement::scales))
        return portable_wide_passes(*step);
    return {{step, tap_sampler(*step)}};
}

std::string describe(const Picture &picture)
{
    const std::string colorimetry = take_string(gst_video_colorimetry_to_string(&picture.colorimetry));
    return concat(picture.format.name, " ", to_string(picture.size), " ", colorimetry);
}

std::string describe_sampling(const Step &step, const Pass &first_pass)
{
    const Sampler &sampler = first_pass.sampler;
    if (const Warp *warp = warp_among(step.placements))
        return warp->correction.lens ? "warped by a lens" : warp->correction.map ? "warped by a map" : "warped";
    if (const auto *blocks = std::get_if<BlockSampler>(&sampler))
        return concat(blocks->grid->sliding ? "sliding" : "constant", " taps in blocks of ",
                      to_string(blocks->grid->block));
    if (first_pass.is_unscaled())
        return "direct";
    const auto most = [&](Direction direction) { return step.taps(step.placements.front(), {}, direction).most; };
    return concat(most(Direction::Across), "x", most(Direction::Down), " taps",
                  first_pass.writes_halfway ? " in two passes" : "", first_pass.is_textured() ? ", textured" : "");
}

std::string describe_operations(const Step &step)
{
    constexpr std::array names = {"", ", curve", ", tone map", ", LUT", ", weighted by alpha"};
    static_assert(names.size() == std::variant_size_v<Operation>);
    std::string text;
    for (const Operation &operation : step.operations)
        text += names[operation.index()];
    return text;
}

} // namespace

bool Pass::is_fast() const
{
    if (const auto *warp = std::get_if<WarpSampler>(&sampler))
        return warp->is_fast;
    return !std::holds_alternative<TapSampler>(sampler);
}

bool Pass::is_textured() const
{
    const auto *narrow = std::get_if<NarrowSampler>(&sampler);
    return narrow && narrow->textured;
}

bool Pass::is_unscaled() const
{
    return std::holds_alternative<DirectSampler>(sampler) || std::holds_alternative<MosaicSampler>(sampler);
}

bool Pass::reads_pairs() const
{
    return (std::holds_alternative<NarrowSampler>(sampler) && !is_textured()) ||
           std::holds_alternative<TileSampler>(sampler) || std::holds_alternative<RowSampler>(sampler);
}

std::vector<Pass> passes_of(const std::shared_ptr<const Step> &step, const DeviceTraits &traits)
{
    if (std::holds_alternative<BayerReader>(step->reader)) {
        const auto direct = traits.kind != KernelKind::Portable ? direct_sampler(*step) : std::nullopt;
        return direct ? std::vector{Pass{step, MosaicSampler{*direct}}} : portable_passes(step);
    }
    if (step->is_warped()) {
        // The fast kernel with a wide filter would need more registers than a Mali has, and scratch memory in their
        // place.
        const bool would_spill =
            traits.kind == KernelKind::Mobile && warp_filter_of(*step, step->placements.front()).is_wide();
        return {{step, WarpSampler{can_be_fast(*step, traits) && !would_spill}}};
    }
    if (can_be_fast(*step, traits))
        if (auto passes = fast_passes(step, traits))
            return std::move(*passes);
    return portable_passes(step);
}

std::vector<Pass> block_passes(const std::shared_ptr<const Step> &step, const std::shared_ptr<const BlockGrids> &grids)
{
    std::vector<Pass> passes;
    for (const BlockGrid &grid : *grids)
        passes.push_back({step, BlockSampler{{grids, &grid}}});
    return passes;
}

bool converts_directly(const Step &step)
{
    return !step.is_warped() && suits_fast_kernels(step.target.format) && direct_sampler(step);
}

std::string to_string(const Step &step, const Pass &first_pass)
{
    const Placement &placement = step.placements.front();
    const Orientation &orientation = placement.orientation;
    return concat(describe(step.source), " -> ", describe(step.target), ": ", to_string(placement.region), " -> ",
                  to_string(placement.picture), orientation.transposed ? ", transposed" : "",
                  orientation.mirrored_across ? ", mirrored across" : "",
                  orientation.mirrored_down ? ", mirrored down" : "", ", ", describe_sampling(step, first_pass),
                  describe_operations(step), std::holds_alternative<DitheringWriter>(step.writer) ? ", dither" : "",
                  step.placements.size() > 1 ? concat(", ", step.placements.size(), " slots") : "",
                  first_pass.is_fast() ? "" : ", portable");
}

} // namespace gstcl
