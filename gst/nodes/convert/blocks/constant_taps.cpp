// SPDX-License-Identifier: LGPL-2.1-or-later
// A block is made in sweeps along the source's rows. A sweep filters its rows into a few lines, filters those lines
// along their length, and converts and stores the result. It does all that a few samples at a time, so that few values
// are alive at once.
#include "nodes/convert/blocks/constant_taps.hpp"

#include "nodes/convert/blocks/block_runs.hpp"
#include "nodes/convert/blocks/chunk_reader.hpp"
#include "nodes/convert/blocks/chunk_writer.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace gstcl {
namespace {

class Sweep {
public:
    Sweep(const Block &block, Listing &listing, ChunkReader &reader, std::vector<BlockLine> lines, int number)
        : block_(block), step_(block.step), listing_(listing), reader_(reader), lines_(std::move(lines)),
          number_(number)
    {
        for (int c = 0; c < 4; c++)
            add_groups(c);
    }

    void write(ChunkWriter &writer)
    {
        for (const BlockRun &run : runs_of(block_, lines_))
            writer.put(run, codes_of(
                                block_, listing_, run, [&](int c, float scale) { return filtered(run, c, scale); },
                                [&](int c) { return moved_codes(run, c); }));
    }

private:
    // Samples of one component that are filtered between the rows together, as one vector.
    struct Group {
        int component;
        int chunk;
        std::vector<int> samples;
        // One for each filter of the component. Empty until the code has been written.
        std::vector<std::string> sums;
    };

    // A sample beyond the region, and the one that stands in for it if the condition holds.
    struct StandIn {
        std::string condition;
        int sample;
    };

    int plane_of(int component) const { return step_.source.format.components[component].plane; }

    const BlockTaps &taps_between(bool chroma, int line, int component) const
    {
        return block_.lines.taps[pair_index(step_, chroma, component)][line];
    }

    const std::vector<BlockTaps> &taps_along(bool chroma, int component) const
    {
        return block_.along.taps[pair_index(step_, chroma, component)];
    }

    // Only the blocks at the two ends have taps beyond the region, and only for samples that the picture has.
    std::vector<StandIn> stand_ins(bool chroma, int component, int output, int sample) const
    {
        const BlockAxis &along = block_.along;
        const int shift = step_.source.format.components[component].x_shift;
        const int pixel = output << output_shift(block_, chroma, true);
        std::vector<StandIn> found;
        const auto is_outside = [&](int block, const std::string &name) {
            const int origin = along.origin_of(block, shift);
            const int held = along.held_in_region(origin + sample, shift) - origin;
            if (held != sample && block * along.block_length + pixel < along.length)
                found.push_back({concat("block.x == ", name), held});
            return held != sample;
        };
        int first = 0;
        while (first < along.blocks() && is_outside(first, concat(first)))
            first++;
        for (int back = 1; along.blocks() - back > first; back++)
            if (!is_outside(along.blocks() - back, concat("blocks_along - ", back)))
                break;
        return found;
    }

    void add_groups(int component)
    {
        std::set<int> samples;
        for (const auto [chroma, index] : lines_) {
            if ((step_.inputs(chroma) >> component & 1) == 0)
                continue;
            const BlockTaps &between = taps_between(chroma, index, component);
            if (std::ranges::count(filters_[component], between) == 0)
                filters_[component].push_back(between);
            const std::vector<BlockTaps> &outputs = taps_along(chroma, component);
            for (int output = 0; output < std::ssize(outputs); output++) {
                for (const BlockTap &tap : outputs[output]) {
                    samples.insert(tap.at);
                    for (const StandIn &stand_in : stand_ins(chroma, component, output, tap.at))
                        samples.insert(stand_in.sample);
                }
            }
        }
        // On a GPU a group keeps to one chunk and to a few pixels, so that it needs nothing that the next one loads.
        const int shift = samples.empty() ? 0 : step_.source.format.components[component].x_shift;
        const auto fits = [&](const Group &group, int sample) {
            const bool is_near = group.chunk == reader_.chunk_of(component, sample) &&
                                 (group.samples.front() << shift) >> 2 == (sample << shift) >> 2;
            return group.component == component && std::ssize(group.samples) < block_.lanes() &&
                   (block_.on_cpu || is_near);
        };
        for (const int sample : samples) {
            if (groups_.empty() || !fits(groups_.back(), sample))
                groups_.push_back({component, reader_.chunk_of(component, sample), {}, {}});
            groups_.back().samples.push_back(sample);
        }
    }

    // The weights are divided by the first one, which saves a multiplication. The filter along the line makes up for
    // it.
    void filter_rows(const std::vector<Group *> &groups)
    {
        std::set<int> rows;
        for (Group *group : groups) {
            group->sums.resize(filters_[group->component].size());
            for (const BlockTaps &filter : filters_[group->component])
                for (const BlockTap &tap : filter)
                    rows.insert(tap.at);
        }
        for (const int at : rows) {
            for (Group *group : groups) {
                const int c = group->component;
                const int lanes = static_cast<int>(group->samples.size());
                for (size_t f = 0; f < group->sums.size(); f++) {
                    const BlockTaps &filter = filters_[c][f];
                    const auto tap = std::ranges::find(filter, at, &BlockTap::at);
                    if (tap == filter.end())
                        continue;
                    const std::string row = reader_.row(plane_of(c), at, number_);
                    const std::string samples = listing_.value("floatN", reader_.values(c, group->samples, row), lanes);
                    const std::string weight = float_literal(tap->weight / filter.front().weight);
                    std::string &sum = group->sums[f];
                    sum = sum.empty() ? samples
                                      : listing_.value("floatN", concat(sum, " + ", samples, " * ", weight), lanes);
                }
            }
        }
    }

    // Before it begins a chunk, it finishes the earlier ones. With many rows it also does a whole chunk at once, since
    // the sums then take fewer registers than the rows' chunks would.
    void filter_rows_up_to(Group &wanted)
    {
        const int plane = plane_of(wanted.component);
        const std::vector<BlockTaps> &filters = filters_[wanted.component];
        const bool whole_chunk = filters.size() == 1 && filters.front().size() > 4;
        std::vector<Group *> along_with = {&wanted};
        for (Group &group : groups_) {
            if (block_.on_cpu || &group == &wanted || !group.sums.empty() || plane_of(group.component) != plane)
                continue;
            if (group.chunk == wanted.chunk && whole_chunk)
                along_with.push_back(&group);
            else if ((group.chunk - wanted.chunk) * block_.along.advance < 0)
                filter_rows_up_to(group);
        }
        if (wanted.sums.empty())
            filter_rows(along_with);
    }

    std::string filtered_sample(int component, const BlockTaps &between, int sample)
    {
        Group &group = *std::ranges::find_if(groups_, [&](const Group &other) {
            return other.component == component && other.samples.back() >= sample;
        });
        if (group.sums.empty())
            filter_rows_up_to(group);
        const auto filter = std::ranges::find(filters_[component], between) - filters_[component].begin();
        return lane_of(group.sums[filter],
                       static_cast<int>(std::ranges::find(group.samples, sample) - group.samples.begin()));
    }

    std::string tap_value(const BlockRun &run, int component, int output, int sample)
    {
        const BlockTaps &between = taps_between(run.chroma, run.line, component);
        std::string value = filtered_sample(component, between, sample);
        for (const auto &[condition, other] : stand_ins(run.chroma, component, output, sample))
            value = listing_.value(
                "float", concat(condition, " ? ", filtered_sample(component, between, other), " : ", value), 1);
        return value;
    }

    // A component of the source at the run's places, in codes times `scale`.
    std::string filtered(const BlockRun &run, int component, float scale)
    {
        const auto outputs = std::span(taps_along(run.chroma, component)).subspan(run.first, run.count);
        scale *= taps_between(run.chroma, run.line, component).front().weight;
        std::string sum;
        for (size_t k = 0; k < std::ranges::max(outputs, {}, &BlockTaps::size).size(); k++) {
            std::vector<std::string> values;
            std::vector<std::string> weights;
            for (int lane = 0; lane < run.count; lane++) {
                const BlockTaps &taps = outputs[lane];
                // A GPU's compiler may drop the addition of -0, but not that of 0. A CPU would need one more shuffle
                // for it.
                const bool has_tap = k < taps.size();
                const bool is_dropped = !has_tap && !block_.on_cpu;
                const int sample = taps[std::min(k, taps.size() - 1)].at;
                values.push_back(is_dropped ? "-0.0f" : tap_value(run, component, run.first + lane, sample));
                weights.push_back(float_literal(has_tap ? taps[k].weight * scale : is_dropped ? 1 : 0));
            }
            const std::string term = concat(vector_literal("float", values, block_.lanes()), " * ",
                                            vector_literal("float", weights, block_.lanes()));
            sum = listing_.value("floatN", sum.empty() ? term : concat(sum, " + ", term), run.count);
        }
        return sum;
    }

    // Empty unless each code of the run is a code of the source.
    std::string moved_codes(const BlockRun &run, int component)
    {
        const BlockTaps &between = taps_between(run.chroma, run.line, component);
        if (between.size() > 1 || !std::holds_alternative<RoundingWriter>(step_.writer) ||
            step_.source.format.components[component].depth != step_.target.format.components[component].depth)
            return "";
        std::vector<int> samples;
        for (int output = run.first; output < run.first + run.count; output++) {
            const BlockTaps &taps = taps_along(run.chroma, component)[output];
            if (taps.size() > 1 || !stand_ins(run.chroma, component, output, taps.front().at).empty())
                return "";
            samples.push_back(taps.front().at);
        }
        const std::string row = reader_.row(plane_of(component), between.front().at, number_);
        return reader_.codes(component, samples, row);
    }

    const Block &block_;
    const Step &step_;
    Listing &listing_;
    ChunkReader &reader_;
    std::vector<BlockLine> lines_;
    int number_;
    // For each component, the different filters that the lines have between the rows.
    std::array<std::vector<BlockTaps>, 4> filters_;
    std::vector<Group> groups_;
};

// A sweep has the lines that read any of the same rows, or else only those that read all the same rows.
std::vector<std::vector<BlockLine>> sweeps_of(const Block &block)
{
    using Rows = std::set<std::pair<int, int>>;
    std::vector<std::vector<BlockLine>> sweeps;
    std::vector<Rows> rows_of_sweeps;
    for (const BlockLine &line : lines_in_block(block)) {
        Rows rows;
        for (const int c : components_in_mask(block.step.inputs(line.chroma)))
            for (const BlockTap &tap : block.lines.taps[pair_index(block.step, line.chroma, c)][line.index])
                rows.emplace(block.step.source.format.components[c].plane, tap.at);
        std::vector<BlockLine> lines;
        for (size_t i = sweeps.size(); i-- > 0;) {
            const Rows &other = rows_of_sweeps[i];
            if (block.shares_rows ? std::ranges::find_first_of(rows, other) == rows.end() : rows != other)
                continue;
            rows.insert(other.begin(), other.end());
            lines.insert(lines.begin(), sweeps[i].begin(), sweeps[i].end());
            sweeps.erase(sweeps.begin() + static_cast<ptrdiff_t>(i));
            rows_of_sweeps.erase(rows_of_sweeps.begin() + static_cast<ptrdiff_t>(i));
        }
        lines.push_back(line);
        sweeps.push_back(std::move(lines));
        rows_of_sweeps.push_back(std::move(rows));
    }
    // After a quarter turn no chunk is full before the last line, so the planes are better made one after the other.
    if (block.step.transposed())
        std::ranges::stable_sort(sweeps, {}, [](const auto &lines) { return lines.front().chroma; });
    return sweeps;
}

} // namespace

Listing::Code constant_taps_code(const Block &block)
{
    Listing listing;
    ChunkReader reader(block, listing);
    ChunkWriter writer(block, listing);
    int number = 0;
    for (std::vector<BlockLine> &lines : sweeps_of(block))
        Sweep(block, listing, reader, std::move(lines), number++).write(writer);
    return listing.finish();
}

} // namespace gstcl
