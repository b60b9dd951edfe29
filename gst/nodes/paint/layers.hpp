// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/scene.hpp"

namespace gstcl {

// The values are those of compositor's `operator`.
enum class Blend { Source, Over, Add };

// A picture that goes onto part of a frame, and leaves the rest of it alone.
struct Layer {
    // Its target is the whole frame. It has one placement, which lies within that.
    Scene scene;
    double opacity = 1;
    Blend blend = Blend::Over;
    bool premultiplied = false;

    const Rect &picture() const { return scene.placements.front().picture; }
    bool hides_what_is_below() const;
};

// How a layer is drawn: its scene goes either straight into the frame, or into a patch that is then blended.
struct LayerPlan {
    enum class Way { Straight, Patch, PatchWithAlpha };

    Way way = Way::Straight;
    // The part of the frame that is this scene's target.
    Rect area;
    std::shared_ptr<const Scene> scene;
    // What the blend still has to apply, because the scene does not.
    double opacity = 1;
    bool premultiplied = false;
};

LayerPlan plan_layer(const Layer &layer);

struct Visibility {
    // For each layer, whether any of it can be seen.
    std::vector<bool> shown;
    // The parts of the frame that no layer hides.
    std::vector<Rect> background;
};

// The first layer is the lowest.
Visibility visibility_of(const std::vector<const Layer *> &layers, Size frame);

} // namespace gstcl
