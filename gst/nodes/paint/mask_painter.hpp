// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/shape.hpp"
#include "nodes/paint/canvas.hpp"
#include "nodes/paint/masks.hpp"

namespace gstcl {

// What is to be hidden in one frame, and how.
struct Masking {
    // In the pixels of the scene's source. Those that stay from frame to frame should come first.
    std::vector<Shape> shapes;
    MaskStyle style = MaskStyle::Fill;
    uint32_t argb = 0xff000000;
    // The scene's source was deinterlaced, which has spread each shape's pixels a little.
    bool deinterlaced = false;

    // A few rectangles that hold all of the shapes' pixels in the frame, and perhaps some more beside a polygon.
    std::vector<Rect> rough_parts(Size frame) const;
};

// Adds the masks of one picture to each frame's plan. It works out only what has changed since the last frame.
class MaskPainter {
public:
    // `target` holds what the scene has drawn. The scene must outlive the plan.
    void add(Planner &planner, const std::shared_ptr<const Scene> &scene, const Planes &target, const Masking &masking);

    // A MaskTable as the device holds it.
    struct DeviceTable {
        int pieces = 0;
        int blocks = 0;
        Resource entries;
        Resource sums;
    };

private:
    struct Mask {
        Shape shape;
        std::vector<Cover> covers;
    };

    void follow(const std::shared_ptr<const Scene> &scene, const Masking &masking);

    std::shared_ptr<const Scene> scene_;
    std::optional<MaskReach> reach_;
    std::vector<Mask> masks_;
    DeviceTable table_;
};

// Adds a mask over the first cell of the canvas, for a plan that only serves to have the masks' kernel built.
void add_any_mask(Planner &planner, const Canvas &canvas);

} // namespace gstcl
