// SPDX-License-Identifier: LGPL-2.1-or-later
// Decides whether a step can be made in blocks, and how large they are.
#include "nodes/convert/blocks/block_choice.hpp"

#include "nodes/convert/blocks/block_runs.hpp"
#include "nodes/convert/blocks/chunk_reader.hpp"
#include "nodes/convert/blocks/constant_taps.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <numeric>

namespace gstcl {
namespace {

// Longer code takes long to compile, and would overflow a small GPU's instruction cache.
constexpr int most_instructions = 6000;
constexpr int longest_period = 16;
constexpr int largest_reduction = 8;
constexpr int most_taps = 24;
// With a longer filter, a CPU is faster in the two passes of the general kernels.
constexpr int most_taps_on_cpu = 12;

// The lanes of a vector share the dither's pattern, so a vector must begin where that does.
int dither_period(const Step &step, bool on_cpu)
{
    return !std::holds_alternative<DitheringWriter>(step.writer) ? 1 : on_cpu ? 16 : 4;
}

bool formats_suit_blocks(const Step &step)
{
    const PixelFormat to = without_tiles(step.target.format);
    return std::holds_alternative<StoredReader>(step.reader) && blocks_can_read(step.source.format) &&
           (to.is_regular() || to.sample_type != SampleType::Video) && to.swap_mask == 0 && to.x_shift() < 2;
}

// Neither the picture nor a bar may split a cell, and only a planar format may end within one.
bool picture_suits_blocks(const Step &step, bool on_cpu)
{
    const PixelFormat &format = step.target.format;
    const Rect &picture = step.placements.front().picture;
    const int across = std::max(1 << format.x_shift(), dither_period(step, on_cpu));
    const int down = (step.fields ? 2 : 1) << format.y_shift();
    const int right = picture.x + picture.width;
    const int bottom = picture.y + picture.height;
    return !picture.empty() && picture.x % across == 0 && picture.y % down == 0 &&
           (right % across == 0 || right == step.target.size.width) &&
           (bottom % down == 0 || bottom == step.target.size.height) &&
           (format.planes > 1 || step.target.size.width % (1 << format.x_shift()) == 0);
}

bool sampling_suits_blocks(const Step &step, bool on_cpu)
{
    const Placement &placement = step.placements.front();
    // Beyond the region a block repeats the last sample, and Pillow's filters do not.
    const Method method = step.filtering.method;
    const bool is_pillow = method == Method::PillowBilinear || method == Method::PillowBicubic;
    // A CPU's compiler makes poor code of a transposition.
    const bool can_turn = !on_cpu && dither_period(step, on_cpu) == 1;
    const Size region = oriented(placement.region.size(), placement.orientation);
    // A tone map or a LUT takes far longer than the loads do, and would be in the code once for each run.
    return !step.batch && !step.is_warped() && step.has_only_matrices() && !(is_pillow && placement.scales()) &&
           (can_turn || !step.transposed()) && region.width <= largest_reduction * placement.picture.width &&
           region.height <= largest_reduction * placement.picture.height;
}

int longest_filter(const BlockAxis &axis)
{
    size_t most = 0;
    for (const std::vector<BlockTaps> &outputs : axis.taps)
        for (const BlockTaps &taps : outputs)
            most = std::max(most, taps.size());
    return static_cast<int>(most);
}

// A row beyond the region is replaced by the nearest one, which may belong to the other field.
bool mixes_fields(const Step &step, const BlockAxis &down)
{
    for (const GridPair pair : grid_pairs) {
        const int shift = pair.in_chroma ? step.source.format.y_shift() : 0;
        for (const BlockTaps &taps : down.taps[pair.index()])
            for (const int block : {0, down.blocks() - 1})
                for (const BlockTap &tap : taps)
                    if (const int row = down.origin_of(block, shift) + tap.at; down.held_in_region(row, shift) != row)
                        return step.fields;
    }
    return false;
}

// The lengths to try along one axis, shortest first. The longest is the first that fills whole chunks of this size in
// the planes whose rows it runs along, and a CPU gets only that one.
std::vector<int> block_lengths(const Step &step, Direction direction, int shortest, int chunk_bytes, bool on_cpu)
{
    const Axis axis = step.axis(step.placements.front(), {}, direction).axis;
    const bool across = direction == Direction::Across;
    const auto fills_chunks = [&](int length) {
        const int inputs = length * axis.region.length / axis.picture.length;
        return (across == step.transposed() || bytes_of_pixels(step.source.format, 0, inputs) % chunk_bytes == 0) &&
               (!across || bytes_of_pixels(step.target.format, 0, length) % chunk_bytes == 0) &&
               (!across || !on_cpu || (length >= 64 && length % 32 == 0));
    };
    std::vector<int> lengths = {shortest};
    while (!fills_chunks(lengths.back()) && lengths.back() <= (on_cpu ? 80 : 32))
        lengths.push_back(2 * lengths.back());
    return on_cpu ? std::vector{lengths.back()} : lengths;
}

BlockGrid grid_with(const Block &block, const Listing::Code &code)
{
    const Size size = {block.across().block_length, block.down().block_length};
    // `block` counts along the source's rows and then down them, and `corner` is the block's first pixel.
    const bool turns = block.step.transposed();
    std::string text = concat("FUNCTION void draw_block(int2 place, PARAMETERS)\n{\n", "    const int2 block = place",
                              turns ? ".yx" : "", ";\n", "    const int blocks_along = blocks.", turns ? "y" : "x",
                              ";\n", "    const int2 corner = picture_corner + place * (int2)(", size.width, ", ",
                              size.height, ");\n", code.text, "}\n");
    return {std::make_shared<const GeneratedText>(std::move(text)), block.step.placements.front().picture, size};
}

struct Candidate {
    Block block;
    Listing::Code code;

    // A Mali loads or stores once a cycle, and beside that runs about 28 of the instructions that a Listing counts.
    double cycles_a_pixel() const
    {
        return std::max<double>(code.accesses, code.instructions / 28.0) /
               (block.along.block_length * block.lines.block_length);
    }
};

std::optional<Candidate> candidate_within(Block block, int registers)
{
    for (const bool shares_rows : {true, false}) {
        block.shares_rows = shares_rows;
        Listing::Code code = constant_taps_code(block);
        if (code.instructions > most_instructions * block.lanes() / 4)
            break;
        if (block.on_cpu || code.registers <= registers)
            return Candidate{std::move(block), std::move(code)};
    }
    return std::nullopt;
}

std::optional<Candidate> best_candidate(const Step &step, const PlaneLayouts &source, const PlaneLayouts &target,
                                        const BlockLimits &limits)
{
    const int across = period_of(step, Direction::Across);
    const int down = period_of(step, Direction::Down);
    if (std::max(across, down) > longest_period || step.placements.front().inset != Inset{})
        return std::nullopt;
    const bool turns = step.transposed();
    const Direction along = turns ? Direction::Down : Direction::Across;
    const Direction between = turns ? Direction::Across : Direction::Down;
    const int shortest = turns ? down : std::lcm(across, std::max(dither_period(step, limits.on_cpu), 4));

    // Where each sample goes into many outputs, a compiler needs more registers than a Listing counts.
    const Placement &placement = step.placements.front();
    const bool enlarges =
        placement.picture.width * placement.picture.height > placement.region.width * placement.region.height;
    const int wanted_registers = enlarges ? limits.wanted_registers * 7 / 10 : limits.wanted_registers;

    std::optional<Candidate> best;
    for (const int length : block_lengths(step, along, shortest, 16, limits.on_cpu)) {
        const BlockAxis along_axis = block_axis(step, along, length);
        for (const int lines : block_lengths(step, between, turns ? across : down, 8, limits.on_cpu)) {
            const Block block = {step, source, target, along_axis, block_axis(step, between, lines), limits.on_cpu};
            if (std::max(longest_filter(block.along), longest_filter(block.lines)) >
                    (limits.on_cpu ? most_taps_on_cpu : most_taps) ||
                mixes_fields(step, block.lines))
                return std::nullopt;
            auto candidate = candidate_within(block, best ? wanted_registers : limits.most_registers);
            // A longer block takes longer to compile, so it must gain something.
            if (candidate && (!best || candidate->cycles_a_pixel() < 0.9 * best->cycles_a_pixel()))
                best.emplace(std::move(*candidate));
        }
    }
    return best;
}

std::optional<BlockGrid> constant_taps_grid(const Step &step, const PlaneLayouts &source, const PlaneLayouts &target,
                                            const BlockLimits &limits)
{
    const auto best = best_candidate(step, source, target, limits);
    if (!best)
        return std::nullopt;
    BlockGrid grid = grid_with(best->block, best->code);
    const PixelFormat &format = step.source.format;
    for (int p = 0; p < format.planes; p++) {
        grid.first_columns[p] = first_column(best->block, p);
        grid.first_rows[p] = best->block.lines.origin_of(0, format.coarsest_in(p).y_shift);
    }
    return grid;
}

// A block that reads nothing, or that finds its own taps.
Block block_without_taps(const Step &step, const PlaneLayouts &source, const PlaneLayouts &target, Size size,
                         bool on_cpu)
{
    const Rect &picture = step.placements.front().picture;
    return {step,
            source,
            target,
            {.length = picture.width, .block_length = size.width},
            {.length = picture.height, .block_length = size.height},
            on_cpu};
}

std::optional<BlockGrid> sliding_taps_grid(const Step &step, const PlaneLayouts &source, const PlaneLayouts &target,
                                           const BlockLimits &limits)
{
    const auto taps = sliding_taps(step, source);
    if (!taps)
        return std::nullopt;
    const Block block = block_without_taps(step, source, target, sliding_block_size, false);
    const Listing::Code code = sliding_taps_code(block, *taps);
    if (code.registers > limits.most_registers)
        return std::nullopt;
    BlockGrid grid = grid_with(block, code);
    grid.sliding = taps;
    return grid;
}

BlockGrid bar_grid(Step step, const Rect &bar, const PlaneLayouts &target, bool on_cpu)
{
    step.placements = {{bar, bar}};
    const Size size = {16 << step.target.format.x_shift(), 1 << step.target.format.y_shift()};
    const Block block = block_without_taps(step, target, target, size, on_cpu);
    return grid_with(block, border_code(block));
}

} // namespace

bool blocks_can_read(const PixelFormat &format)
{
    return format.sample_type == SampleType::Video && !format.palette && !format.bayer &&
           !(format.tiling && format.tiling->splits_samples()) && format.swap_mask == 0;
}

BlockGrids block_grids(const Step &step, const PlaneLayouts &source, const PlaneLayouts &target,
                       const BlockLimits &limits)
{
    // A row must have room for a whole chunk.
    const bool is_wide_enough = step.source.size.width >= (limits.on_cpu ? 64 : 16) << step.source.format.x_shift();
    if (!is_wide_enough || !formats_suit_blocks(step) || !picture_suits_blocks(step, limits.on_cpu) ||
        !sampling_suits_blocks(step, limits.on_cpu))
        return {};
    auto picture = limits.allows_constant_taps ? constant_taps_grid(step, source, target, limits) : std::nullopt;
    if (!picture && limits.allows_sliding_taps)
        picture = sliding_taps_grid(step, source, target, limits);
    if (!picture)
        return {};
    const auto [x, y, width, height] = picture->area;
    const Size frame = step.target.size;
    BlockGrids grids = {std::move(*picture)};
    for (const Rect &bar : {Rect{0, 0, frame.width, y}, Rect{0, y + height, frame.width, frame.height - y - height},
                            Rect{0, y, x, height}, Rect{x + width, y, frame.width - x - width, height}})
        if (!bar.empty())
            grids.push_back(bar_grid(step, bar, target, limits.on_cpu));
    return grids;
}

std::shared_ptr<const BlockGrids> slid_to(const BlockGrids &grids, const Step &step, const PlaneLayouts &source)
{
    const auto &before = grids.front().sliding;
    const auto after = before ? sliding_taps(step, source) : std::nullopt;
    if (!before || !after || !after->has_code_of(*before))
        return nullptr;
    auto slid = std::make_shared<BlockGrids>(grids);
    slid->front().sliding = after;
    return slid;
}

} // namespace gstcl
