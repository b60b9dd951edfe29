// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/likely_changes.hpp"

#include "nodes/paint/fill.hpp"
#include "nodes/paint/layer_drawer.hpp"
#include "nodes/paint/pixelate.hpp"

namespace gstcl {

void add_likely_changes(Planner &planner, const Scene &scene, const Planes &source, const Planes &target)
{
    const Canvas canvas = {&scene.target, target};
    const Rect all = whole(scene.target.size);
    // An element whose frames pass through has none of its kernels yet.
    Converter().add(planner, std::make_shared<const Scene>(scene), source, target);
    add_fill(planner, canvas, {all});
    add_pixelation(planner, canvas, {{0, all, {1, 1}}});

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
