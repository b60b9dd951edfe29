// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block_planner.hpp"
#include "nodes/convert/conversion.hpp"
#include "nodes/convert/halves.hpp"
#include "plan/planner.hpp"

namespace gstcl {

// Adds the drawing of one stream's scenes to each frame's plan. It plans a scene once, and keeps what its kernels carry
// from frame to frame. It must outlive the plans.
class Converter {
public:
    void add(Planner &planner, const std::shared_ptr<const Scene> &scene, const Planes &source, const Planes &target);
    // The next frame takes nothing over from earlier ones.
    void restart() { *this = {}; }

private:
    bool can_view(const Planner &planner, const Planes &source);
    Variant variant_of(std::optional<Conversion> &conversion, const DeviceTraits &traits, const Planes &source,
                       const Planes &target, const std::shared_ptr<const BlockGrids> &blocks = nullptr);

    std::shared_ptr<const Scene> scene_;
    // Each is made when it is first considered for the scene.
    std::optional<Conversion> specialised_;
    std::optional<Conversion> general_;
    std::optional<Conversion> portable_;
    BlockPlanner blocks_;
    // Where there are no blocks, these take the place of the general variant. Each half has a converter of its own.
    std::optional<Halves> halves_;
    Planes between_halves_;
    std::vector<Converter> half_converters_;
    LastingResources lasting_;
    bool has_logged_ = false;
    const char *refusal_of_views_ = nullptr;
};

} // namespace gstcl
