// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/canvas.hpp"

#include "kernel_sources.h"
#include "plan/frame_spec.hpp"

#include <cmath>

namespace gstcl {
namespace {

bool holds_floats(const PixelFormat &format)
{
    return format.sample_type == SampleType::Float32 || format.sample_type == SampleType::Float16;
}

} // namespace

Canvas Canvas::from(int x, int y) const
{
    Canvas moved = *this;
    for (int p = 0; p < picture->format.planes; p++) {
        const Component &coarsest = picture->format.coarsest_in(p);
        moved.planes[p].offset +=
            (y >> coarsest.y_shift) * planes[p].stride + (x >> coarsest.x_shift) * coarsest.group_bits / 8;
    }
    return moved;
}

Canvas Canvas::slot(int index) const
{
    Canvas moved = *this;
    for (int p = 0; index > 0 && p < picture->format.planes; p++)
        moved.planes[p].offset += index * static_cast<int>(packed_layout(picture->format, picture->size).bytes);
    return moved;
}

Rect Canvas::cells_of(const Rect &rect) const
{
    const PixelFormat &format = picture->format;
    const auto [left, top, right, bottom] = rect.corners();
    const int x = left >> format.x_shift();
    const int y = top >> format.y_shift();
    return {x, y, (right >> format.x_shift()) - x + 1, (bottom >> format.y_shift()) - y + 1};
}

KernelSpec Canvas::spec(bool on_cpu, const Planes *source) const
{
    const PixelFormat &format = picture->format;
    KernelSpec spec = frame_spec(on_cpu, {source ? *source : planes, source ? 1 : 0}, {planes, format.planes});
    spec.value("dst_size", Int2{picture->size.width, picture->size.height});
    spec.value("slot_bytes", 0);
    spec.describe("DST_", format);
    spec.define("BATCH", false);
    spec.define("FOR_LATER_PASS", false);
    spec.define("HOLDS_FLOATS", holds_floats(format));
    spec.define("IS_SIGNED", format.sample_type == SampleType::Int8);
    spec.include(kernels::write_bytes);
    spec.include(kernels::paint_canvas);
    return spec;
}

Colour paint_colour(uint32_t argb, const Picture &picture, const std::optional<Normalisation> &tensor)
{
    Colour colour = code_values(argb, picture);
    const SampleType type = picture.format.sample_type;
    for (int c = 0; tensor && c < 3; c++) {
        colour[c] = (colour[c] - tensor->mean[c]) / tensor->deviation[c];
        if (type == SampleType::Uint8 || type == SampleType::Int8)
            colour[c] = colour[c] / tensor->quant_scale + tensor->zero_point + (type == SampleType::Int8 ? 128 : 0);
    }
    return colour;
}

TestCanvas::TestCanvas(const Picture &like)
    : frame(TestFrame::small(like, 1)), background(frame.flatten()), canvas{&frame.picture(), frame.planes()}
{
}

Colour TestCanvas::colour_of(const Levels &levels) const
{
    const PixelFormat &format = frame.picture().format;
    Colour colour = levels;
    for (size_t c = 0; !holds_floats(format) && c < format.components.size(); c++)
        colour[c] *= std::exp2(format.components[c].depth) - 1;
    return colour;
}

std::string TestCanvas::check(const Bytes &result, const Rect &rect, const Levels &levels) const
{
    const auto expected = [&](int c, int x, int y, double) {
        return intersect(rect, {x, y, 1, 1}).empty() ? background[c] : levels[c];
    };
    return frame.compare(result, expected, {1, 0.001});
}

Variant painting_variant(Nodes nodes, const Picture &picture, PaintingTest self_test, bool on_cpu)
{
    const auto make_test = [&picture, self_test, on_cpu]() -> std::function<SelfTest()> {
        return [picture, self_test, on_cpu] { return self_test(std::make_shared<const TestCanvas>(picture), on_cpu); };
    };
    return {std::move(nodes), {}, make_test};
}

void add_painting(Planner &planner, Nodes nodes, const Picture &picture, PaintingTest self_test)
{
    const bool on_cpu = planner.traits().is_cpu;
    planner.add({.general = [&] { return painting_variant(std::move(nodes), picture, self_test, on_cpu); }});
}

} // namespace gstcl
