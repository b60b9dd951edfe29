// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/paint. Nothing here calls OpenCL.
#pragma once

#include "nodes/convert/launches.hpp"
#include "nodes/paint/layers.hpp"
#include "nodes/paint/masks.hpp"

namespace gstcl {

// A frame that kernels change in place. The picture must outlive it.
struct Canvas {
    const Picture *picture = nullptr;
    DevicePlanes planes;
    bool on_cpu = false;

    // The part of the canvas that begins at this pixel, which must be the first of its cell.
    Canvas from(int x, int y) const;
    // One slot of a batch.
    Canvas slot(int index) const;
};

// A colour in a canvas's own numbers, as kernels/paint/canvas.cl has them.
Colour paint_colour(uint32_t argb, const Picture &picture, const std::optional<Normalisation> &tensor = {});

struct Fill {
    Rect rect;
    Colour colour = {};
    // If set, the rectangle becomes a checkerboard of the two colours.
    std::optional<Colour> other_colour;
    // The width of an outline, which lies inside the rectangle. With 0 the whole rectangle is filled.
    int thickness = 0;
};

Launch fill_launch(const Canvas &canvas, const Fill &fill);
Launch blend_launch(const Canvas &canvas, const Layer &layer, const LayerPlan &plan, const DevicePlanes &patch);
// `sums` has room for pixelation_bytes().
std::array<Launch, 2> pixelate_launches(const Canvas &canvas, const Cover &cover, cl_mem sums);
size_t pixelation_bytes(const Picture &picture);

// One launch of each kernel that such a canvas can need, so that they make one program.
std::vector<Launch> paint_rehearsals(const Canvas &canvas);

} // namespace gstcl
