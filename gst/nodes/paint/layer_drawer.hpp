// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/converter.hpp"
#include "nodes/paint/canvas.hpp"
#include "nodes/paint/layers.hpp"
#include "nodes/paint/mask_painter.hpp"

namespace gstcl {

// Adds one layer to each frame's plan. It must outlive the plans.
class LayerDrawer {
public:
    // A layer that is the same object as last time is not planned again. If its source's pixels are `unchanged` as
    // well, it is not resampled again either. The masks are painted before it is blended.
    void add(Planner &planner, const Canvas &canvas, const std::shared_ptr<const Layer> &layer, const Planes &source,
             bool unchanged, const Masking &masking = {});

private:
    Converter converter_;
    MaskPainter masks_;
    std::shared_ptr<const Layer> layer_;
    LayerPlan plan_;
    // Set once the layer's patch has been drawn.
    std::optional<Planes> patch_;
};

} // namespace gstcl
