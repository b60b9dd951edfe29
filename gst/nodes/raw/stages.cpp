// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/raw/stages.hpp"

#include "kernel_sources.h"

namespace gstcl {
namespace {

// How many samples beyond its own a work-item of the fast kernel may load: 4 for the filter, and the rest of a word.
constexpr int line_reach = 8;
// The work-items that share a column of the gray world's grid.
constexpr int gray_world_bands = 4;

void add_raw_samples(KernelSpec &spec, const BayerReader &reader)
{
    spec.define("RED_X", reader.pattern.red_x);
    spec.define("RED_Y", reader.pattern.red_y);
}

// The rows that each work-item makes, as its first row and the one after its last. Unused rows are left out.
std::vector<Int2> bands_of(const Step &step, int most_rows)
{
    const std::vector<bool> &unused = std::get<BayerReader>(step.reader).unused_row_pairs;
    std::vector<Int2> bands;
    for (int y = 0; y < step.target.size.height; y += 2) {
        if (!unused.empty() && unused[y / 2])
            continue;
        if (bands.empty() || bands.back()[1] != y || y - bands.back()[0] == most_rows)
            bands.push_back({y, y});
        bands.back()[1] = std::min(y + 2, step.target.size.height);
    }
    return bands;
}

// The gains never leave the device. One kernel adds up the source, and a second launch of it moves the gains.
void add_gray_world(const PassBuilder &builder, const BayerReader &reader, const GrayWorld &world)
{
    // The gains come first, and the rest is room for the sums.
    std::vector<Float4> initial(1 + GrayWorld::grid_side * gray_world_bands);
    initial.front() = {1, 1, 1, 0};
    const Resource &gains = builder.lasting.get("scene gains", Resource::copy_of(std::move(initial)));
    builder.spec.memory("global const float4 *", "scene_gains", gains);

    std::vector<Int4> hidden;
    for (const Rect &mask : world.hidden)
        if (!mask.empty())
            hidden.push_back(mask.corners());
    KernelSpec spec;
    spec.describe("SRC_", builder.step().source.format);
    add_raw_samples(spec, reader);
    spec.define("GRID_SIDE", GrayWorld::grid_side);
    spec.define("BANDS", gray_world_bands);
    spec.value("cells", Int4{world.cells.x, world.cells.y, world.cells.width, world.cells.height});
    spec.value("hidden_at", builder.tables.add(hidden));
    spec.value("hidden_count", static_cast<int>(hidden.size()));
    spec.value("black", static_cast<float>(reader.black));
    spec.value("brightest", static_cast<float>(world.brightest));
    spec.value("darkest", static_cast<float>(world.darkest));
    spec.value("highest_gain", static_cast<float>(GrayWorld::highest_gain));
    spec.value("share", static_cast<float>(GrayWorld::share));
    spec.memory("global float4 *", "scene_gains", gains);
    spec.include(kernels::raw_gray_world);
    for (const int concludes : {0, 1}) {
        builder.measurements.push_back(
            {spec, concludes ? items_of(1, 1) : items_of(GrayWorld::grid_side, gray_world_bands)});
        builder.measurements.back().spec.value("concludes", concludes);
    }
}

} // namespace

void add_bayer_reader(const PassBuilder &builder, const BayerReader &reader)
{
    using Filter = BayerReader::Filter;
    KernelSpec &spec = builder.spec;
    add_raw_samples(spec, reader);
    spec.define("FOLLOWS_SCENE", reader.gray_world.has_value());
    if (reader.gray_world)
        add_gray_world(builder, reader, *reader.gray_world);
    spec.value("bayer_black", static_cast<float>(reader.black));
    spec.value("bayer_gains", to_floats(Colour{reader.gains[0], reader.gains[1], reader.gains[2]}));
    if (!builder.pass.is_fast())
        spec.include(kernels::read_bayer);
    spec.include(reader.filter == Filter::Linear  ? kernels::raw_linear
                 : reader.filter == Filter::Green ? kernels::raw_green
                                                  : kernels::raw_differences);
}

Extent add_mosaic_sampler(const PassBuilder &builder, const MosaicSampler &sampler)
{
    const auto &[across, down] = sampler.chroma;
    const Rect &region = builder.step().placements.front().region;
    // The rows of a work-item share the lines that they read. That saves work, and takes registers.
    const int item_rows = builder.kind == KernelKind::Cpu ? 8 : 2;
    const std::vector<Int2> bands = bands_of(builder.step(), item_rows);
    KernelSpec &spec = builder.spec;
    spec.define("ITEM_ROWS", item_rows);
    spec.define("LINE_REACH", line_reach);
    spec.define("HAS_FEW_REGISTERS", builder.kind == KernelKind::Mobile);
    spec.value("bands_at", builder.tables.add(bands));
    spec.value("band_count", static_cast<int>(bands.size()));
    spec.value("origin", Int2{region.x, region.y});
    spec.value("reduce", Float4{across.reduce[0], across.reduce[1], across.reduce[2], down.reduce[2]});
    add_reader(builder);
    add_operations(builder);
    add_writer(builder);
    spec.include(kernels::sample_mosaic);
    return {.end_x = region.width,
            .item_width = builder.lanes,
            .items_down = static_cast<int>(bands.size()),
            .reach = line_reach};
}

} // namespace gstcl
