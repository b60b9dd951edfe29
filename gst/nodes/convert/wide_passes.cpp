// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/wide_passes.hpp"

#include "support/rounding.hpp"

#include <algorithm>
#include <climits>
#include <utility>

namespace gstcl {
namespace {

// A step for each slot that has a picture, and one for each run of spare slots, which one launch fills.
std::vector<Step> slot_by_slot(const Step &step)
{
    std::vector<Step> parts;
    for (size_t slot = 0; slot < step.placements.size(); slot++) {
        const Placement &placement = step.placements[slot];
        if (slot == 0 || !placement.picture.empty() || !step.placements[slot - 1].picture.empty()) {
            parts.push_back(step);
            parts.back().placements.clear();
            parts.back().first_slot = static_cast<int>(slot);
        }
        parts.back().placements.push_back(placement);
    }
    return parts;
}

int sample_bits(const PixelFormat &format)
{
    return format.depth() > 8 ? 16 : 8;
}

// Whether a row is a list of bytes or of 16-bit words that all hold a sample in the same way.
bool has_plain_samples(const PixelFormat &format)
{
    const int bits = sample_bits(format);
    const int shift = format.components[0].bits[0] % bits;
    return format.depth() >= 8 && shift + format.depth() <= bits &&
           std::ranges::all_of(format.components, [&](const Component &c) {
               return c.depth == format.depth() && c.bits[0] % bits == shift;
           });
}

bool suits_fast_passes(const Step &step)
{
    // The halfway samples have room for three times the input's range, and enough bits for a 10-bit output.
    const Filtering &filtering = step.filtering;
    const bool fits_16_bits =
        filtering.sharpen == 0 && filtering.sharpness <= 1 &&
        (std::holds_alternative<TensorWriter>(step.writer) || step.has_spare_bits || step.target.format.depth() <= 10);
    const auto area = [](int width, int height) { return static_cast<int64_t>(width) * height; };
    const auto [source, target] = std::pair(step.source.size, step.target.size);
    const bool halfway_is_modest = area(source.width, target.height) <=
                                   4 * (area(source.width, source.height) + area(target.width, target.height));
    return !step.transposed() && has_plain_samples(step.source.format) && fits_16_bits && halfway_is_modest;
}

// The same planes and order of samples, with 16 bits for each.
PixelFormat halfway_format(PixelFormat format)
{
    const int bits = sample_bits(format);
    format.name = "halfway " + format.name;
    for (Component &component : format.components) {
        component.depth = 16;
        component.group_bits = component.group_bits / bits * 16;
        component.bits.resize(1);
        component.bits[0] = component.bits[0] / bits * 16;
    }
    return format;
}

// Makes the list longer. The added samples have no taps.
void pad(Taps &taps, int size)
{
    taps.firsts.resize(size);
    taps.counts.resize(size);
    taps.weights.resize(static_cast<size_t>(size) * taps.most);
}

// The first pass filters a plane once for each pair of grids that reads it, and stacks those sets of rows one below the
// other. All planes of one grid get the same stack, so a set begins at the same row in each of them.
void add_fast_passes(std::vector<Pass> &passes, Step step)
{
    const Placement placement = step.placements.front();
    const PixelFormat format = step.source.format;
    RowSampler rows = {.highest_code = (1 << format.depth()) - 1};
    // With one plane for both grids, as in YUY2, all sets go into it.
    const bool one_stack = format.planes == 1;
    std::array<Taps, 2> stacks;
    int most_taps = 0;
    for (const GridPair pair : grid_pairs) {
        rows.across[pair.index()] = step.taps(placement, pair, Direction::Across);
        most_taps = std::max(most_taps, rows.across[pair.index()].most);
        Taps &stack = stacks[pair.in_chroma && !one_stack ? 1 : 0];
        Taps down = step.taps(placement, pair, Direction::Down);
        // A work-item makes two rows from input rows that are near each other, so a set must have an even number.
        pad(down, round_up(down.size(), 2));
        rows.first_row[pair.index()] = down == stack ? 0 : stack.size();
        if (down != stack)
            stack = joined(stack, down);
    }

    const auto first_step = std::make_shared<const Step>(step);
    step.source.format = step.sampled.format = halfway_format(format);
    FrameLayout halfway = {.size = step.source.size};
    std::vector<ColumnSampler> columns;
    for (int plane = 0; plane < format.planes; plane++) {
        const Taps &stack = stacks[format.coarsest_in(plane).x_shift > 0 && !one_stack ? 1 : 0];
        const int stride = round_up(row_bytes(step.source.format, plane, halfway.size.width), own_row_align);
        halfway.planes[plane] = {halfway.bytes, stride};
        halfway.bytes += static_cast<uint64_t>(stride) * round_up(stack.size(), 2);
        if (stack.size() > 0)
            columns.push_back({plane, stack});
    }
    // The second pass reads the same number of taps for every sample, and loads whole vectors. Both may go past the end
    // of the last row, so the buffer has room there.
    constexpr int largest_cell = 8;
    constexpr int longest_load = 256;
    halfway.bytes += (most_taps + 2) * largest_cell + longest_load;
    check_limits(step.source.format, halfway.size, halfway.bytes);

    for (ColumnSampler &sampler : columns)
        passes.push_back({first_step, std::move(sampler), halfway});
    passes.push_back({std::make_shared<const Step>(std::move(step)), std::move(rows), std::nullopt, halfway});
}

// The input samples that any of these taps read.
Span reach_of(const std::array<const Taps *, 2> &lists)
{
    int first = INT_MAX;
    int end = 0;
    for (const Taps *taps : lists) {
        for (int i = 0; i < taps->size(); i++) {
            first = std::min(first, taps->firsts[i]);
            end = std::max(end, taps->last_of(i) + 1);
        }
    }
    return end == 0 ? Span{} : Span{first, end - first};
}

// The first pass turns the picture and filters one axis, with the samples for the output's chroma grid after those for
// its full grid. Along the other axis it copies what the second pass will read, each component on its own grid.
void add_portable_passes(std::vector<Pass> &passes, Step step)
{
    TapSampler second = tap_sampler(step);
    TapSampler::Slot &whole_filter = second.slots.front();
    const Placement placement = step.placements.front();
    const Size region = oriented(placement.region.size(), placement.orientation);
    const bool down_first = static_cast<int64_t>(region.width) * placement.picture.height <=
                            static_cast<int64_t>(placement.picture.width) * region.height;
    PerGridPair<Taps> &early = down_first ? whole_filter.down : whole_filter.across;
    PerGridPair<Taps> &late = down_first ? whole_filter.across : whole_filter.down;

    TapSampler first = {{{}}, std::exchange(second.transposed, false), second.sampled_chroma};
    PerGridPair<Taps> &filtered = down_first ? first.slots.front().down : first.slots.front().across;
    PerGridPair<Taps> &copied = down_first ? first.slots.front().across : first.slots.front().down;
    int filtered_length = 1;
    int copied_length = 1;
    for (const int in_chroma : {0, 1}) {
        const std::array<int, 2> pairs = {in_chroma, 2 + in_chroma};
        const Span reach = reach_of({&late[pairs[0]], &late[pairs[1]]});
        copied[in_chroma] = copying_taps(reach.start, reach.length);
        for (const int pair : pairs) {
            const int start = filtered[in_chroma].size();
            filtered[in_chroma] = joined(filtered[in_chroma], early[pair]);
            early[pair] = copying_taps(start, early[pair].size());
            for (int &index : late[pair].firsts)
                index -= reach.start;
        }
        filtered_length = std::max(filtered_length, filtered[in_chroma].size());
        copied_length = std::max(copied_length, reach.length);
    }
    for (const int in_chroma : {0, 1}) {
        pad(filtered[in_chroma], filtered_length);
        pad(copied[in_chroma], copied_length);
    }

    Picture picture = {.format = float_format(((step.inputs(false) | step.inputs(true)) & alpha_component) != 0),
                       .size =
                           down_first ? Size{copied_length, filtered_length} : Size{filtered_length, copied_length}};
    if (step.sampled.format.components.size() == 1) {
        picture.format.components.resize(1);
        picture.format.planes = 1;
    }
    first.slots.front().picture = whole(picture.size);
    // packed_layout() would refuse this picture if its two sets of samples together were longer than a frame's side may
    // be.
    FrameLayout halfway = {.size = picture.size};
    for (int plane = 0; plane < picture.format.planes; plane++) {
        halfway.planes[plane] = {halfway.bytes, picture.size.width * static_cast<int>(sizeof(float))};
        halfway.bytes += static_cast<uint64_t>(halfway.planes[plane].stride) * picture.size.height;
    }
    check_limits(picture.format, {std::min(picture.size.width, max_side), std::min(picture.size.height, max_side)},
                 halfway.bytes);

    Step first_step = {step.source, step.reader, step.sampled, picture, {placement}};
    first_step.writer = FloatWriter{};
    if (!placement.picture.empty())
        passes.push_back({std::make_shared<const Step>(std::move(first_step)), std::move(first), halfway});
    step.source = step.sampled = picture;
    step.reader = StoredReader{};
    passes.push_back({std::make_shared<const Step>(std::move(step)), std::move(second), std::nullopt, halfway});
}

} // namespace

TapSampler tap_sampler(const Step &step)
{
    TapSampler sampler = {.transposed = step.transposed(),
                          .sampled_chroma = subsampled_components(step.sampled.format)};
    for (const Placement &placement : step.placements) {
        TapSampler::Slot &slot = sampler.slots.emplace_back(TapSampler::Slot{placement.picture});
        for (const GridPair pair : grid_pairs) {
            slot.across[pair.index()] = step.taps(placement, pair, Direction::Across);
            slot.down[pair.index()] = step.taps(placement, pair, Direction::Down);
        }
    }
    return sampler;
}

std::optional<std::vector<Pass>> fast_wide_passes(const Step &step)
{
    if (!suits_fast_passes(step))
        return std::nullopt;
    std::vector<Pass> passes;
    for (Step &part : slot_by_slot(step))
        add_fast_passes(passes, std::move(part));
    return passes;
}

std::vector<Pass> portable_wide_passes(const Step &step)
{
    std::vector<Pass> passes;
    for (Step &part : slot_by_slot(step))
        add_portable_passes(passes, std::move(part));
    return passes;
}

} // namespace gstcl
