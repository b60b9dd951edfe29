// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/mask_painter.hpp"

#include "kernel_sources.h"
#include "nodes/fields/deinterlacing.hpp"
#include "nodes/paint/mask_table.hpp"
#include "support/rounding.hpp"

#include <bit>
#include <utility>

namespace gstcl {
namespace {

// As kernels/paint/masks.cl numbers them.
enum class MaskJob { AddUp, Average, Fill, Pixelate, Blur };

MaskPainter::DeviceTable for_device(const MaskTable &table)
{
    if (table.pieces.empty())
        return {};
    // Sizes are powers of two, so that detections which move and grow can go on using the same device memory.
    const auto pieces = std::as_bytes(std::span(table.pieces));
    const auto blocks = std::as_bytes(std::span(table.blocks));
    std::vector<std::byte> entries(std::bit_ceil(pieces.size() + blocks.size()));
    std::ranges::copy(blocks, std::ranges::copy(pieces, entries.begin()).out);
    return {static_cast<int>(table.pieces.size()), static_cast<int>(table.blocks.size()),
            Resource::copy_of(std::move(entries)),
            Resource::scratch(sizeof(Float4) * std::bit_ceil(table.pieces.size() + table.blocks.size()))};
}

Nodes mask_nodes(const Canvas &canvas, const MaskPainter::DeviceTable &table, MaskStyle style, const Colour &colour,
                 bool on_cpu)
{
    const auto node = [&](MaskJob job, int items) {
        KernelSpec spec = canvas.spec(on_cpu);
        spec.define("PIECE_WIDTH", mask_piece_size.width);
        spec.memory("global const int4 *", "entries", table.entries);
        spec.memory("global float4 *", "sums", table.sums);
        spec.value("job", static_cast<int>(job));
        spec.value("item_count", items);
        spec.value("piece_count", table.pieces);
        spec.value("colour", to_floats(colour));
        spec.include(kernels::paint_masks);
        // The items are one list, which is folded so that work-groups of any shape are full.
        constexpr int items_across = 64;
        return Node{std::move(spec), items_of(items_across, divide_up(items, items_across))};
    };
    const int columns = table.pieces * mask_piece_size.width;
    if (style == MaskStyle::Fill)
        return {node(MaskJob::Fill, columns)};
    return {node(MaskJob::AddUp, table.pieces), node(MaskJob::Average, table.blocks),
            node(style == MaskStyle::Blur ? MaskJob::Blur : MaskJob::Pixelate, columns)};
}

MaskPainter::DeviceTable one_block(const Canvas &canvas, const Rect &rect)
{
    const Rect cells = canvas.cells_of(rect);
    const Cover cover = {.runs = runs_of({&cells, 1}), .bounds = cells, .blocks = {1, 1}};
    return for_device(table_of({&cover}, *canvas.picture));
}

// In a frame of noise, a blurred block and a pixelated one must become their means, a filled one its colour, and the
// rest must stay as it is.
SelfTest mask_test(const std::shared_ptr<const TestCanvas> &test, bool on_cpu)
{
    static constexpr std::array<Rect, 3> rects = {{{4, 4, 8, 12}, {12, 4, 8, 12}, {20, 4, 8, 12}}};
    constexpr std::array styles = {MaskStyle::Fill, MaskStyle::Pixelate, MaskStyle::Blur};
    const auto frame = std::make_shared<const TestFrame>(TestFrame::small(test->frame.picture(), 2));
    const Canvas canvas = {&frame->picture(), frame->planes()};
    std::array<Levels, rects.size()> levels = {test->background};
    Nodes nodes;
    for (size_t i = 0; i < rects.size(); i++) {
        const Rect &rect = rects[i];
        const int pixels = rect.width * rect.height;
        for (int c = 0; styles[i] != MaskStyle::Fill && c < std::ssize(frame->picture().format.components); c++)
            for (int k = 0; k < pixels; k++)
                levels[i][c] +=
                    frame->level(frame->initial(), c, rect.x + k % rect.width, rect.y + k / rect.width) / pixels;
        for (Node &node : mask_nodes(canvas, one_block(canvas, rect), styles[i], test->colour_of(levels[0]), on_cpu))
            nodes.push_back(std::move(node));
    }
    const auto expected = [frame, levels](int c, int x, int y, double) {
        for (size_t i = 0; i < rects.size(); i++)
            if (!intersect(rects[i], {x, y, 1, 1}).empty())
                return levels[i][c];
        return frame->level(frame->initial(), c, x, y);
    };
    return {std::move(nodes), frame->buffer(), [frame, expected](const Bytes &result, const RunNodes &) {
                return frame->compare(result, expected, {1, 0.001});
            }};
}

} // namespace

std::vector<Rect> Masking::rough_parts(Size frame) const
{
    constexpr int coarse = 16;
    std::vector<Rect> parts;
    for (const Shape &shape : shapes) {
        const int step = shape.is_polygon() ? coarse : 1;
        const Rect steps = whole({divide_up(frame.width, step), divide_up(frame.height, step)});
        for (const Rect &part : shape.moved({{1.0 / step, 0, 0, 0, 1.0 / step, 0}}).pixels(steps))
            parts.push_back(
                intersect({part.x * step, part.y * step, part.width * step, part.height * step}, whole(frame)));
    }
    return parts;
}

void MaskPainter::add(Planner &planner, const std::shared_ptr<const Scene> &scene, const Planes &target,
                      const Masking &masking)
{
    if (masking.shapes.empty())
        return;
    follow(scene, masking);
    if (table_.pieces == 0)
        return;
    const Colour colour = paint_colour(masking.argb, scene->target, scene->options.tensor);
    add_painting(planner, mask_nodes({&scene->target, target}, table_, masking.style, colour, planner.traits().is_cpu),
                 scene->target, mask_test);
}

void MaskPainter::follow(const std::shared_ptr<const Scene> &scene, const Masking &masking)
{
    if (scene == scene_ && std::ranges::equal(masks_, masking.shapes, {}, &Mask::shape))
        return;
    // Should anything below throw, the next frame begins anew, and does not take the old table for its own.
    if (std::exchange(scene_, nullptr) != scene || !reach_) {
        masks_.clear();
        reach_.emplace(*scene);
    }
    masks_.erase(std::ranges::mismatch(masks_, masking.shapes, {}, &Mask::shape).in1, masks_.end());
    for (const Shape &shape : std::span(masking.shapes).subspan(masks_.size())) {
        std::vector<Rect> parts = shape.pixels(whole(scene->source.size));
        for (Rect &part : parts)
            part = masking.deinterlaced ? reach_of_deinterlacing(part, scene->source) : part;
        masks_.push_back({shape, reach_->covers_of(parts, shape.is_polygon())});
    }
    std::vector<const Cover *> covers;
    for (const Mask &mask : masks_)
        for (const Cover &cover : mask.covers)
            covers.push_back(&cover);
    table_ = for_device(table_of(std::move(covers), scene->target));
    scene_ = scene;
}

void add_any_mask(Planner &planner, const Canvas &canvas)
{
    add_painting(planner,
                 mask_nodes(canvas, one_block(canvas, {0, 0, 1, 1}), MaskStyle::Fill, {}, planner.traits().is_cpu),
                 *canvas.picture, mask_test);
}

} // namespace gstcl
