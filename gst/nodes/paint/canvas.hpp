// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/paint/canvas.cl, which the kernels that change a frame in place share.
#pragma once

#include "nodes/convert/stages.hpp"
#include "plan/planner.hpp"
#include "plan/test_frame.hpp"

namespace gstcl {

// A frame that kernels change in place. The picture must outlive the plan.
struct Canvas {
    const Picture *picture = nullptr;
    Planes planes;

    // The part of the canvas that begins at this pixel, which must be the first of its cell.
    Canvas from(int x, int y) const;
    // One slot of a batch.
    Canvas slot(int index) const;
    // The cells that the rectangle touches.
    Rect cells_of(const Rect &rect) const;
    // What a kernel on this canvas begins with. It may also read the planes of one buffer.
    KernelSpec spec(bool on_cpu, const Planes *source = nullptr) const;
};

// A colour in a canvas's own numbers, as kernels/paint/canvas.cl has them.
Colour paint_colour(uint32_t argb, const Picture &picture, const std::optional<Normalisation> &tensor = {});

// A small canvas for a self-test. It holds one flat colour.
struct TestCanvas {
    explicit TestCanvas(const Picture &like);

    // A colour in the canvas's own numbers.
    Colour colour_of(const Levels &levels) const;
    // Checks that the rectangle, which splits no cell, has these levels, and that the rest is as it was.
    std::string check(const Bytes &result, const Rect &rect, const Levels &levels) const;

    TestFrame frame;
    Levels background;
    Canvas canvas;
};

using PaintingTest = SelfTest (*)(const std::shared_ptr<const TestCanvas> &, bool on_cpu);

Variant painting_variant(Nodes nodes, const Picture &picture, PaintingTest self_test, bool on_cpu);
// Adds work that has just one variant, since the painting kernels are as plain as the portable one.
void add_painting(Planner &planner, Nodes nodes, const Picture &picture, PaintingTest self_test);

} // namespace gstcl
