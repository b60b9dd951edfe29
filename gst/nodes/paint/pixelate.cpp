// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/pixelate.hpp"

#include "kernel_sources.h"

namespace gstcl {
namespace {

Nodes pixelate_nodes(const Canvas &whole_canvas, const std::vector<Cover> &covers, bool on_cpu)
{
    const Resource sums = Resource::scratch(sizeof(Float4) * most_mask_blocks * whole_canvas.picture->size.height);
    Nodes nodes;
    for (const Cover &cover : covers) {
        const Canvas canvas = whole_canvas.slot(cover.slot);
        const Rect cells = canvas.cells_of(cover.rect);
        const Int2 blocks = {std::min(cover.blocks.width, cells.width), std::min(cover.blocks.height, cells.height)};
        for (const int paints : {0, 1}) {
            KernelSpec spec = canvas.spec(on_cpu);
            spec.memory("global float4 *", "sums", sums);
            spec.value("cells", Int4{cells.x, cells.y, cells.width, cells.height});
            spec.value("blocks", blocks);
            spec.value("paints", paints);
            spec.include(kernels::paint_pixelate);
            nodes.push_back({std::move(spec), items_of(cells.height, blocks[0])});
        }
    }
    return nodes;
}

// A block of noise must become its mean, and the rest must stay as it is.
SelfTest pixelate_test(const std::shared_ptr<const TestCanvas> &test, bool on_cpu)
{
    static constexpr Rect rect = {4, 4, 24, 12};
    const auto frame = std::make_shared<const TestFrame>(TestFrame::small(test->frame.picture(), 2));
    Levels mean = {};
    for (size_t c = 0; c < frame->picture().format.components.size(); c++)
        for (int i = 0; i < rect.width * rect.height; i++)
            mean[c] +=
                frame->level(frame->initial(), static_cast<int>(c), rect.x + i % rect.width, rect.y + i / rect.width) /
                (rect.width * rect.height);
    const auto expected = [frame, mean](int c, int x, int y, double) {
        return intersect(rect, {x, y, 1, 1}).empty() ? frame->level(frame->initial(), c, x, y) : mean[c];
    };
    return {pixelate_nodes({&frame->picture(), frame->planes()}, {{0, rect, {1, 1}}}, on_cpu), frame->buffer(),
            [frame, expected](const Bytes &result, const RunNodes &) {
                return frame->compare(result, expected, {1, 0.001});
            }};
}

} // namespace

void add_pixelation(Planner &planner, const Canvas &canvas, const std::vector<Cover> &covers)
{
    if (!covers.empty())
        add_painting(planner, pixelate_nodes(canvas, covers, planner.traits().is_cpu), *canvas.picture, pixelate_test);
}

} // namespace gstcl
