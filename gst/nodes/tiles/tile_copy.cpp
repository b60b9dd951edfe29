// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/tiles/tile_copy.hpp"

#include "kernel_sources.h"
#include "plan/frame_spec.hpp"
#include "plan/test_frame.hpp"
#include "support/rounding.hpp"

namespace gstcl {
namespace {

Node tile_copy_node(const TileCopy &copy)
{
    // As in kernels/tiles/copy.cl.
    constexpr int run_bytes = 16;
    const PixelFormat &format = copy.from.format;
    const Tiling &tiling = format.tiling ? *format.tiling : copy.to.format.tiling.value();
    Int4 bytes = {};
    Int4 rows = {};
    bool keeps_runs = true;
    for (int plane = 0; plane < format.planes; plane++) {
        bytes[plane] = row_bytes(format, plane, copy.from.size.width);
        rows[plane] = plane_rows(format, plane, copy.from.size.height);
        keeps_runs = keeps_runs && tiling.row_bytes[plane] % run_bytes == 0;
    }
    KernelSpec spec = frame_spec(false, {copy.source, format.planes}, {copy.target, format.planes});
    spec.describe("SRC_", format);
    spec.describe("DST_", copy.to.format);
    spec.define("KEEPS_RUNS", keeps_runs);
    spec.value("dst_row_bytes", bytes);
    spec.value("plane_rows", rows);
    spec.include(kernels::tiles_copy);
    return {std::move(spec), items_of(divide_up(std::ranges::max(bytes), run_bytes), std::ranges::max(rows))};
}

SelfTest tile_copy_test(const Picture &from, const Picture &to)
{
    const auto source = std::make_shared<const TestFrame>(TestFrame::small(from, 1));
    const auto target = std::make_shared<const TestFrame>(TestFrame::small(to, 2));
    const auto expected = [source](int c, int x, int y, double) { return source->level(source->initial(), c, x, y); };
    return {
        {tile_copy_node({source->picture(), source->planes(), target->picture(), target->planes()})},
        target->buffer(),
        [target, expected](const Bytes &result, const RunNodes &) { return target->compare(result, expected, {}); }};
}

} // namespace

void add_tile_copy(Planner &planner, const TileCopy &copy)
{
    const auto self_test = [&copy] { return [from = copy.from, to = copy.to] { return tile_copy_test(from, to); }; };
    planner.add({.general = [&] { return Variant{{tile_copy_node(copy)}, {}, self_test}; }});
}

} // namespace gstcl
