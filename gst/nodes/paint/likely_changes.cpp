// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/likely_changes.hpp"

#include "nodes/paint/fill.hpp"
#include "nodes/paint/layer_drawer.hpp"
#include "nodes/paint/mask_painter.hpp"

namespace gstcl {

void add_likely_changes(Planner &planner, const Scene &scene, const Planes &source, const Planes &target)
{
    const Canvas canvas = {&scene.target, target};
    // An element whose frames pass through has none of its kernels yet.
    Converter().add(planner, std::make_shared<const Scene>(scene), source, target);
    add_any_mask(planner, canvas);
    add_fill(planner, canvas, {whole(scene.target.size)});

    // A zoom or a crop meta needs the kernel that can scale by any ratio.
    Scene zoomed = scene;
    Placement &placement = zoomed.placements.front();
    if (!placement.picture.empty() && std::min(placement.region.width, placement.region.height) > 1) {
        placement.region = {placement.region.x + 1, placement.region.y + 1, placement.region.width - 1,
                            placement.region.height - 1};
        Converter().add(planner, std::make_shared<const Scene>(std::move(zoomed)), source, target);
    }
}

} // namespace gstcl
