// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/fill.hpp"

#include "kernel_sources.h"

namespace gstcl {
namespace {

Node fill_node(const Canvas &canvas, const Fill &fill, bool on_cpu)
{
    const bool is_hollow = fill.thickness > 0 && std::min(fill.rect.width, fill.rect.height) > 2 * fill.thickness;
    KernelSpec spec = canvas.spec(on_cpu);
    spec.value("corners", fill.rect.corners());
    spec.value("thickness", is_hollow ? fill.thickness : 0);
    spec.value("colour", to_floats(fill.colour));
    spec.value("other_colour", to_floats(fill.other_colour.value_or(fill.colour)));
    spec.include(kernels::paint_fill);
    const Rect cells = canvas.cells_of(fill.rect);
    return {std::move(spec), is_hollow ? items_of(std::max(cells.width, cells.height), fill.thickness, 4)
                                       : items_of(cells.width, cells.height)};
}

SelfTest fill_test(const std::shared_ptr<const TestCanvas> &test, bool on_cpu)
{
    static constexpr Rect rect = {4, 4, 24, 12};
    static constexpr Levels levels = {0.2, 0.9, 0.1, 0.3};
    return {{fill_node(test->canvas, {rect, test->colour_of(levels)}, on_cpu)},
            test->frame.buffer(),
            [test](const Bytes &result, const RunNodes &) { return test->check(result, rect, levels); }};
}

} // namespace

void add_fill(Planner &planner, const Canvas &canvas, const Fill &fill)
{
    if (!fill.rect.empty())
        add_painting(planner, {fill_node(canvas, fill, planner.traits().is_cpu)}, *canvas.picture, fill_test);
}

} // namespace gstcl
