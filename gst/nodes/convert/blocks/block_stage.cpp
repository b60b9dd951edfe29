// SPDX-License-Identifier: LGPL-2.1-or-later
// Gives a block's code the files and the values that it names.
#include "kernel_sources.h"
#include "nodes/convert/blocks/block_choice.hpp"
#include "nodes/convert/blocks/chunk_reader.hpp"
#include "nodes/convert/stages.hpp"
#include "support/rounding.hpp"

namespace gstcl {
namespace {

template <typename Function>
Int4 for_planes(const PixelFormat &format, Function value)
{
    Int4 values = {};
    for (int p = 0; p < format.planes; p++)
        values[p] = value(p);
    return values;
}

Int4 rows_in_planes(const PixelFormat &format, int y)
{
    return for_planes(format, [&](int p) { return y >> format.coarsest_in(p).y_shift; });
}

void add_source_values(KernelSpec &spec, const Step &step, const BlockGrid &grid)
{
    static constexpr std::array across_names = {"across0", "across1", "across2", "across3"};
    static constexpr std::array down_names = {"down0", "down1", "down2", "down3"};
    const PixelFormat &format = step.source.format;
    const auto [left, top, right, bottom] = step.placements.front().region.corners();
    spec.value("top_rows", rows_in_planes(format, top));
    spec.value("bottom_rows", rows_in_planes(format, bottom));
    spec.value("source_bytes", for_planes(format, [&](int p) { return readable_bytes(step.source, p); }));
    if (!grid.sliding) {
        spec.value("first_columns", grid.first_columns);
        spec.value("first_rows", grid.first_rows);
        spec.value("hidden_zero", 0);
        return;
    }
    for (const GridPair pair : grid_pairs) {
        if (step.inputs(pair) == 0)
            continue;
        spec.value(across_names[pair.index()], grid.sliding->across[pair.index()]);
        spec.value(down_names[pair.index()], grid.sliding->down[pair.index()]);
    }
    spec.value("region_columns", Int2{left, right});
    spec.value("chroma_narrowing", 1 / grid.sliding->chroma_height);
}

void add_target_values(KernelSpec &spec, const PixelFormat &format, const Rect &area)
{
    spec.value("picture_corner", Int2{area.x, area.y});
    spec.value("picture_columns", for_planes(format, [&](int p) { return bytes_of_pixels(format, p, area.x); }));
    spec.value("picture_rows", rows_in_planes(format, area.y));
    spec.value("picture_bytes", for_planes(format, [&](int p) { return row_bytes(format, p, area.width); }));
    spec.value("picture_heights", for_planes(format, [&](int p) { return plane_rows(format, p, area.height); }));
}

} // namespace

Extent add_block_sampler(const PassBuilder &builder, const BlockSampler &sampler)
{
    KernelSpec &spec = builder.spec;
    const Step &step = builder.step();
    const BlockGrid &grid = *sampler.grid;
    const Int2 blocks = {divide_up(grid.area.width, grid.block.width), divide_up(grid.area.height, grid.block.height)};
    spec.describe("SRC_", step.source.format);
    spec.value("blocks", blocks);
    if (grid.area == step.placements.front().picture) {
        add_source_values(spec, step, grid);
        add_operations(builder);
    } else {
        spec.value("border", to_floats(step.border));
    }
    add_target_values(spec, step.target.format, grid.area);
    add_encoding(builder);
    spec.include(kernels::access_address);
    spec.include(kernels::blocks_chunks);
    spec.include(grid.text);
    spec.include(kernels::blocks_blocks);
    return {0, grid.area.width, grid.block.width, blocks[1]};
}

} // namespace gstcl
