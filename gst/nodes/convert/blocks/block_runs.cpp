// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/block_runs.hpp"

#include "support/rounding.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace gstcl {
namespace {

std::vector<int> outputs_of(const Step &step, bool chroma)
{
    const int subsampled = subsampled_components(step.target.format);
    return components_in_mask(chroma ? subsampled : components_of(step.target.format) & ~subsampled);
}

// The dither needs the run's place in the output. A block with a dither is never turned.
std::string encoded(const Block &block, const BlockRun &run, const std::string &value, int component)
{
    const int x_shift = run.chroma ? block.step.target.format.x_shift() : 0;
    const int y_shift = run.chroma ? block.step.target.format.y_shift() : 0;
    return concat("encode_one(", value, ", ", component, ", (corner.x >> ", x_shift, ") + ", run.first,
                  ", (corner.y >> ", y_shift, ") + ", run.line, ", ARGUMENTS)");
}

} // namespace

int output_shift(const Block &block, bool chroma, bool along)
{
    const PixelFormat &format = block.step.target.format;
    return !chroma ? 0 : along != block.step.transposed() ? format.x_shift() : format.y_shift();
}

std::vector<int> components_in_mask(int mask)
{
    std::vector<int> components;
    for (int c = 0; c < 4; c++)
        if ((mask >> c & 1) != 0)
            components.push_back(c);
    return components;
}

int pair_index(const Step &step, bool out_chroma, int component)
{
    return GridPair{out_chroma, (subsampled_components(step.source.format) >> component & 1) != 0}.index();
}

std::vector<BlockLine> lines_in_block(const Block &block)
{
    std::vector<BlockLine> lines;
    const int shift = output_shift(block, true, false);
    for (int i = 0; i < block.lines.block_length; i++) {
        lines.push_back({false, i});
        if (subsampled_components(block.step.target.format) != 0 && (i + 1) % (1 << shift) == 0)
            lines.push_back({true, i >> shift});
    }
    return lines;
}

std::vector<BlockRun> runs_of(const Block &block, const std::vector<BlockLine> &lines)
{
    const int length = block.along.block_length;
    // A CPU needs full vectors, even of chroma. A GPU drops the lanes that are not used.
    const int stride = block.lanes() << (block.on_cpu ? output_shift(block, true, true) : 0);
    std::vector<BlockRun> runs;
    for (int part = 0, parts = divide_up(length, stride); part < parts; part++) {
        const int x = (block.along.advance < 0 ? parts - 1 - part : part) * stride;
        for (const auto [chroma, index] : lines) {
            const int shift = output_shift(block, chroma, true);
            const int end = std::min(x + stride, length) >> shift;
            for (int first = x >> shift; first < end; first += block.lanes())
                runs.push_back({chroma, index, first, std::min(block.lanes(), end - first)});
        }
    }
    return runs;
}

std::array<std::string, 4> codes_of(const Block &block, Listing &listing, const BlockRun &run, const Filtered &filtered,
                                    const Moved &moved)
{
    const Step &step = block.step;
    // If the codes stay as they are, the operations only make up what the source lacks.
    const bool keeps_codes = step.keeps_codes && step.target.format.sample_type == SampleType::Video;
    const std::vector<int> outputs = outputs_of(step, run.chroma);
    std::array<std::string, 4> inputs;
    inputs.fill("(floatN)(0.0f)");
    for (const int c : components_in_mask(keeps_codes ? 0 : step.inputs(run.chroma)))
        inputs[c] = filtered(c, 1);
    const std::string pixels = listing.value("Pixels", concat("OPERATE(FOUR(Pixels, ", join(inputs, ", "), "))"),
                                             run.count * static_cast<int>(outputs.size()));
    std::array<std::string, 4> codes;
    for (const int c : outputs) {
        const float highest = std::ldexp(1.0f, step.target.format.components[c].depth) - 1;
        if (!keeps_codes || (step.inputs(run.chroma) >> c & 1) == 0)
            codes[c] = encoded(block, run, concat(pixels, ".c", c), c);
        else if (codes[c] = moved ? moved(c) : ""; codes[c].empty())
            codes[c] = encoded(block, run, filtered(c, 1 / highest), c);
    }
    return codes;
}

Listing::Code border_code(const Block &block)
{
    Listing listing;
    ChunkWriter writer(block, listing);
    for (const BlockRun &run : runs_of(block, lines_in_block(block))) {
        std::array<std::string, 4> codes;
        for (const int c : outputs_of(block.step, run.chroma))
            codes[c] = encoded(block, run, concat("(floatN)(border.s", c, ")"), c);
        writer.put(run, codes);
    }
    return listing.finish();
}

} // namespace gstcl
