// SPDX-License-Identifier: LGPL-2.1-or-later
// All the taps of a block lie in a short window of each row. Aligned loads fetch the window, and selects move it to the
// front. A GPU cannot index its registers, so each sample of the window is then added to every output that could need
// it, mostly with a weight of 0.
#include "nodes/convert/blocks/sliding_taps.hpp"

#include "nodes/convert/blocks/block_runs.hpp"
#include "nodes/convert/blocks/chunk_reader.hpp"
#include "support/rounding.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gstcl {
namespace {

// The position of the picture's first sample, and the step to the next.
std::pair<double, double> start_and_step(const AxisGrids &grids)
{
    const int first = grids.axis.picture.start / grids.out.pixels_per_sample;
    const double start = centre_of(grids.axis, grids.in, grids.out, first);
    return {start, centre_of(grids.axis, grids.in, grids.out, first + 1) - start};
}

SlidingTaps::Line fixed_point_line(double start, double step)
{
    const int64_t fine = std::llround(std::ldexp(step, 32));
    return {static_cast<int>(std::lround(std::ldexp(start, 16))), static_cast<int>(fine >> 16),
            static_cast<int>(fine & UINT16_MAX), std::bit_cast<int>(static_cast<float>(step))};
}

// Whether the block's line of chroma is made from the same four rows as its two lines of pixels.
bool halves_rows(const Step &step)
{
    return step.source.format.y_shift() < step.target.format.y_shift();
}

int cell_bytes(const PixelFormat &format, int plane)
{
    return format.coarsest_in(plane).group_bits / 8;
}

// The largest chunks that are aligned, and that the end of a row does not cut off.
int aligned_bytes(const Picture &source, const PlaneLayouts &layouts, int plane)
{
    const Chunks chunks = Chunks::of(source.format, plane, layouts[plane], readable_bytes(source, plane), false);
    return chunks.are_aligned ? chunks.bytes : 1;
}

bool suits_sliding_taps(const Step &step, const PlaneLayouts &source)
{
    const Filtering &filtering = step.filtering;
    const PixelFormat linear = without_tiles(step.source.format);
    for (int p = 0; p < linear.planes; p++)
        if (!std::has_single_bit(static_cast<unsigned>(cell_bytes(linear, p))) ||
            aligned_bytes(step.source, source, p) < 4)
            return false;
    const bool is_bilinear = (filtering.method == Method::Bilinear || filtering.method == Method::OpencvLinear) &&
                             filtering.chroma_resampler == GST_VIDEO_RESAMPLER_METHOD_LINEAR &&
                             filtering.chroma_mode == GST_VIDEO_CHROMA_MODE_FULL;
    // A position has 16 bits of fraction, and as many for the rest.
    const bool is_precise_enough =
        (step.target.format.depth() <= 10 || std::holds_alternative<TensorWriter>(step.writer)) &&
        std::max(step.source.size.width, step.source.size.height) <= max_side / 2 &&
        std::max(step.target.size.width, step.target.size.height) <= max_side / 2;
    const Placement &placement = step.placements.front();
    return is_bilinear && is_precise_enough && linear.is_regular() && linear.x_shift() < 2 && linear.y_shift() < 2 &&
           placement.scales() && placement.orientation == Orientation{} && !step.fields &&
           step.inputs({true, false}) == 0 && !(halves_rows(step) && step.target.cosited_y);
}

class SlidingCode {
public:
    SlidingCode(const Block &block, const SlidingTaps &taps)
        : block_(block), step_(block.step), format_(step_.source.format), taps_(taps), writer_(block, listing_),
          lines_(lines_in_block(block))
    {
    }

    Listing::Code write()
    {
        for (int plane = 0; plane < format_.planes; plane++)
            filter_plane(plane);
        for (const BlockRun &run : runs_of(block_, lines_)) {
            const auto filtered = [&](int c, float scale) {
                return concat(vector_literal("float", sums_[{run.chroma, run.line, c}], 4), " * ",
                              float_literal(scale));
            };
            writer_.put(run, codes_of(block_, listing_, run, filtered));
        }
        return listing_.finish();
    }

private:
    // A component of the source on its way to one grid of the output.
    struct Use {
        bool out_chroma;
        int component;
        int pair;
        int shift;
    };

    struct RowTap {
        std::string row;
        std::string weight;
    };

    std::string integer(const std::string &expression) { return listing_.value("int", expression, 1); }
    std::string real(const std::string &expression) { return listing_.value("float", expression, 1); }
    int lanes_of(const Use &use) const { return 4 >> output_shift(block_, use.out_chroma, true); }

    std::vector<Use> uses_of(int plane) const
    {
        std::vector<Use> uses;
        for (const bool chroma : {false, true})
            for (const int c : components_in_mask(step_.inputs(chroma)))
                if (format_.components[c].plane == plane)
                    uses.push_back({chroma, c, pair_index(step_, chroma, c), format_.components[c].x_shift});
        return uses;
    }

    // Of the first lane, in the component's samples, with 16 bits of fraction.
    std::string position_across(const Use &use)
    {
        return integer(concat("position_of(place.x * ", lanes_of(use), ", across", use.pair, ")"));
    }

    // A reduction has no position outside the region.
    std::string held_across(const Use &use, const std::string &position)
    {
        if (taps_.reduces[use.pair])
            return position;
        return integer(concat("held(", position, ", region_columns.x >> ", use.shift, " << 16, region_columns.y >> ",
                              use.shift, " << 16)"));
    }

    // A lane's position in samples from `origin`, which has 16 bits of fraction.
    std::string lane_position(const Use &use, int lane, const std::string &origin)
    {
        const std::string first = position_across(use);
        const std::string step = concat("across", use.pair);
        if (taps_.reduces[use.pair] && lane > 0)
            return real(concat(lane_position(use, 0, origin), " + ", lane, " * as_float(", step, ".w)"));
        const std::string own = lane > 0 ? integer(concat(first, " + ", lane, " * ", step, ".y")) : first;
        return real(concat("(float)(", held_across(use, own), " - ", origin, ") * 0x1p-16f"));
    }

    // The bilinear weight of a sample for a position that lies from `first` to `last`. At those two it takes less work.
    std::string tent(const std::string &position, int sample, int first, int last)
    {
        return real(sample == first  ? concat("clamp(", sample + 1, " - ", position, ", 0.0f, 1.0f)")
                    : sample == last ? concat("clamp(", position, " - ", sample - 1, ", 0.0f, 1.0f)")
                                     : concat("tent(", position, " - ", sample, ")"));
    }

    // The weights of four rows, for 4:2:0 chroma that lies this far below the second.
    std::vector<std::string> halving_weights(const std::string &at)
    {
        if (taps_.has_full_chroma_height())
            return {real(concat("0.25f - 0.25f * ", at)), real(concat("0.5f - 0.25f * ", at)),
                    real(concat("0.25f + 0.25f * ", at)), real(concat("0.25f * ", at))};
        std::vector<std::string> weights;
        for (int row = -1; row <= 2; row++)
            weights.push_back(real(concat("tent((", at, " - ", row, ") * chroma_narrowing)")));
        const std::string scale = real(concat("1.0f / (", join(weights, " + "), ")"));
        for (std::string &weight : weights)
            weight = real(concat(weight, " * ", scale));
        return weights;
    }

    std::string position_down(int pair, const BlockLine &line)
    {
        const int lines = 2 >> output_shift(block_, line.chroma, false);
        const std::string first = integer(concat("position_of(place.y * ", lines, ", down", pair, ")"));
        return line.index == 0 ? first : integer(concat(first, " + down", pair, ".y"));
    }

    std::vector<RowTap> taps_down(const Use &use, const BlockLine &line)
    {
        const int plane = format_.components[use.component].plane;
        const bool shares_rows = halves_rows(step_) && (line.chroma || format_.planes == 1);
        const std::string middle =
            shares_rows ? position_down(GridPair{true, true}.index(), {true, 0}) : position_down(use.pair, line);
        std::string at = real(concat("(float)(", middle, " & 65535) * 0x1p-16f"));
        // Each line of pixels lies half a step from the chroma's, which is at most one row.
        if (shares_rows && !line.chroma)
            at = real(concat(at, line.index == 0 ? " - " : " + ", "0.5f * as_float(down", use.pair, ".w)"));
        const int first = shares_rows && (line.chroma || line.index == 0) ? -1 : 0;
        const int last = shares_rows && (line.chroma || line.index == 1) ? 2 : 1;
        std::vector<RowTap> taps;
        for (int row = first; row <= last; row++)
            taps.push_back({integer(concat("held((", middle, " >> 16) + ", row, ", top_rows.s", plane,
                                           ", bottom_rows.s", plane, ")")),
                            shares_rows && line.chroma ? halving_weights(at)[row + 1] : tent(at, row, first, last)});
        return taps;
    }

    // The last sample of the window that a lane may need.
    int last_tap(const Use &use, int lane, int cell_shift) const
    {
        // The window begins at a cell. Chroma that is not co-sited may move that back by half a cell.
        const bool is_skewed =
            std::ranges::any_of(uses_of(format_.components[use.component].plane), [&](const Use &other) {
                return other.pair != use.pair &&
                       !(step_.source.cosited_x && (step_.target.cosited_x || step_.target.format.x_shift() == 0));
            });
        return (1 << (cell_shift - use.shift)) + (is_skewed ? 1 : 0) + lane * (taps_.reduces[use.pair] ? 2 : 1);
    }

    // The words of a row from the cell at byte `column` on.
    std::vector<std::string> window(int plane, const std::string &row, const std::string &column, int bytes)
    {
        const int cell = cell_bytes(format_, plane);
        const Chunks chunks = {std::min<int>(aligned_bytes(step_.source, block_.source, plane),
                                             std::max(std::bit_ceil<unsigned>(bytes), 4u))};
        // The window of a block's last pixels may reach beyond the row, but only with samples that have no weight.
        const std::string start = concat("(", column, " & -", chunks.bytes, ")");
        std::vector<std::string> words;
        for (int at = 0; at < bytes + std::max(chunks.bytes - cell, 0); at += chunks.bytes) {
            const std::string held = integer(
                at == 0 ? start
                        : concat("LEAST(", start, " + ", at, ", source_bytes.s", plane, " - ", chunks.bytes, ")"));
            const std::string chunk =
                listing_.value(chunks.words_type(), chunk_in_source(chunks, plane, held, row), chunks.words());
            for (int i = 0; i < chunks.words(); i++)
                words.push_back(chunks.words() > 1 ? lane_of(chunk, i) : chunk);
        }
        for (int by = chunks.bytes / 2; by >= std::max(cell, 4); by /= 2)
            for (size_t i = 0; i + by / 4 < words.size(); i++)
                words[i] = listing_.value(
                    "uint", concat("(", column, " & ", by, ") != 0 ? ", words[i + by / 4], " : ", words[i]), 1);
        // A shift by 32 bits would shift by none, so the next word moves in two steps.
        words.emplace_back("0u");
        for (size_t i = 0; cell < 4 && i + 1 < words.size(); i++)
            words[i] = listing_.value(
                "uint",
                concat(words[i], " >> (", column, " & 3) * 8 | ", words[i + 1], " << 8 << (~", column, " & 3) * 8"), 1);
        return words;
    }

    void filter_plane(int plane)
    {
        const std::vector<Use> uses = uses_of(plane);
        const int cell_shift = format_.coarsest_in(plane).x_shift;
        std::string first_cell;
        int cells = 0;
        for (const Use &use : uses) {
            const std::string own =
                integer(concat(held_across(use, position_across(use)), " >> ", 16 + cell_shift - use.shift));
            first_cell =
                first_cell.empty() || first_cell == own ? own : integer(concat("LEAST(", first_cell, ", ", own, ")"));
            cells = std::max(cells, (last_tap(use, lanes_of(use) - 1, cell_shift) >> (cell_shift - use.shift)) + 1);
        }
        for (int cell = 0; cell < cells; cell++)
            for (const Use &use : uses)
                for (int i = 0; i < 1 << (cell_shift - use.shift); i++)
                    add_sample(use, first_cell, cells, (cell << (cell_shift - use.shift)) + i);
    }

    // Filters one column of the window into each line, and adds it to the lanes that may need it.
    void add_sample(const Use &use, const std::string &first_cell, int cells, int sample)
    {
        const Component &c = format_.components[use.component];
        const int cell_shift = format_.coarsest_in(c.plane).x_shift;
        const int cell = cell_bytes(format_, c.plane);
        const std::string column = integer(concat(first_cell, " * ", cell));
        for (const BlockLine &line : lines_) {
            if (line.chroma != use.out_chroma)
                continue;
            std::string value;
            for (const auto &[row, weight] : taps_down(use, line)) {
                const std::vector<std::string> words = window(c.plane, row, column, cells * cell);
                const LoadedRow loaded = {block_, c, {4}, [&](int word) { return words[word]; }};
                const std::string code = real(concat(values_in(loaded, {sample * c.group_bits + c.bits[0]}), ".s0"));
                value = real(concat(value, value.empty() ? "" : " + ", code, " * ", weight));
            }
            std::vector<std::string> &sums = sums_[{line.chroma, line.index, use.component}];
            sums.resize(lanes_of(use));
            for (int lane = 0; lane < lanes_of(use); lane++) {
                const int first = taps_.reduces[use.pair] ? lane : 0;
                const int last = last_tap(use, lane, cell_shift);
                if (sample < first || sample > last)
                    continue;
                const std::string origin = integer(concat(first_cell, " << ", 16 + cell_shift - use.shift));
                const std::string weight = tent(lane_position(use, lane, origin), sample, first, last);
                sums[lane] = real(concat(sums[lane], sums[lane].empty() ? "" : " + ", value, " * ", weight));
            }
        }
    }

    const Block &block_;
    const Step &step_;
    const PixelFormat &format_;
    const SlidingTaps &taps_;
    Listing listing_;
    ChunkWriter writer_;
    std::vector<BlockLine> lines_;
    // For a grid, a line and a component of the source, what has been added up in each lane.
    std::map<std::tuple<bool, int, int>, std::vector<std::string>> sums_;
};

} // namespace

std::optional<SlidingTaps> sliding_taps(const Step &step, const PlaneLayouts &source)
{
    if (!suits_sliding_taps(step, source))
        return std::nullopt;
    const Placement &placement = step.placements.front();
    // Rounding may put a ratio of exactly 1 or 2, or a position on the region's edge, on either side.
    constexpr double slack = 1e-9;
    SlidingTaps taps;
    for (const GridPair pair : grid_pairs) {
        if (step.inputs(pair) == 0)
            continue;
        const AxisGrids across = step.axis(placement, pair, Direction::Across);
        const AxisGrids down = step.axis(placement, pair, Direction::Down);
        const auto [left, step_across] = start_and_step(across);
        const auto [top, step_down] = start_and_step(down);
        const double right =
            left + step_across * (divide_up(across.axis.picture.length, across.out.pixels_per_sample) - 1);
        const auto [start, length] = across.axis.region;
        const int first = start / across.in.pixels_per_sample;
        const int last = (start + length - 1) / across.in.pixels_per_sample;
        const bool reduces = step_across > 1 - slack && left > first - slack && right < last + slack;
        const bool is_halved = pair.out_chroma && halves_rows(step);
        if (step_across > (reduces ? 2 : 1) + slack || (is_halved && step_down > 4 + slack))
            return std::nullopt;
        taps.reduces[pair.index()] = reduces;
        taps.across[pair.index()] = fixed_point_line(left, step_across);
        taps.down[pair.index()] = fixed_point_line(top, step_down);
        // If the height stays, two rows are averaged.
        if (is_halved &&
            (down.axis.region.length != down.axis.picture.length || down.axis.inset != std::array{0.0, 0.0}))
            taps.chroma_height = static_cast<float>(std::clamp(step_down, 1.0, 2.0));
    }
    return taps;
}

Listing::Code sliding_taps_code(const Block &block, const SlidingTaps &taps)
{
    return SlidingCode(block, taps).write();
}

} // namespace gstcl
