// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/stages.hpp"

namespace gstcl {

// How one kind of device draws a scene: its steps, their passes with all their stages, and the memory between them. It
// never changes, and serves every frame that has this scene.
class Conversion {
public:
    // Stages keep in `lasting` what outlasts the scene. Blocks take the place of the general kernels, and serve only
    // planes with the alignment that they were made for.
    Conversion(const Scene &scene, const DeviceTraits &traits, LastingResources &lasting,
               std::shared_ptr<const BlockGrids> blocks = nullptr);

    // The alignment of the planes selects each kernel. The conversion must outlive the nodes.
    Nodes nodes(const Planes &source, const Planes &target) const;

    const DeviceTraits &traits() const { return traits_; }
    const std::shared_ptr<const BlockGrids> &blocks() const { return blocks_; }
    std::vector<const Step *> steps() const;
    // Whether any pass has a fast kernel.
    bool is_fast() const;
    // The kind of kernel, as the stats name it.
    const char *kernels() const;
    // A line for each step.
    std::string to_string() const;

private:
    struct BuiltPass {
        Pass pass;
        KernelSpec stages;
        Extent extent;
    };

    struct BuiltStep {
        std::shared_ptr<const Step> step;
        // Kernels that measure the source for the step's own.
        Nodes measurements;
        std::vector<BuiltPass> passes;
        // What a wide filter's first pass leaves for its second.
        Resource halfway;
        // What the step makes for the next. The last step makes the scene's target instead.
        Planes result;
    };

    void add_nodes(Nodes &nodes, const BuiltPass &built, const Planes &source, const Planes &target) const;

    DeviceTraits traits_;
    std::shared_ptr<const BlockGrids> blocks_;
    std::vector<BuiltStep> steps_;
    Resource tables_;
};

// Why the texture unit cannot read these planes of the picture, or null if it can.
const char *why_no_views(const ImageViews &views, const Picture &source, const Planes &planes);

} // namespace gstcl
