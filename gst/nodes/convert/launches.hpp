// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/stages.hpp"
#include "opencl/device.hpp"

namespace gstcl {

// What kernels/common.cl expects the planes' buffers to be called.
constexpr std::array<const char *, max_planes> source_buffer_names = {"src0", "src1", "src2", "src3"};
constexpr std::array<const char *, max_planes> target_buffer_names = {"dst0", "dst1", "dst2", "dst3"};

// An image of the source for each component, in which that component is one channel.
using ComponentViews = std::array<cl_mem, 4>;

// The memory that the launches of a step use. Its owner keeps it alive.
struct StepMemory {
    DevicePlanes source;
    DevicePlanes target;
    cl_mem halfway = nullptr;
    cl_mem tables = nullptr;
    ComponentViews views = {};
    // The entries of a warp's map.
    cl_mem map = nullptr;
    cl_mem lut = nullptr;
    // The gains of a white balance that follows the scene, which last from frame to frame.
    cl_mem scene_gains = nullptr;
};

struct Launch {
    KernelSpec spec;
    // Across, down and slots.
    std::array<size_t, 3> items = {};
    // Neighbouring work-items across read different rows.
    bool transposed = false;
    // It makes only the last pixels of each row.
    bool is_edge = false;
};

// The passes of a step, with their stages drafted. Nothing here calls OpenCL.
class DraftedStep {
public:
    DraftedStep(const std::shared_ptr<const Step> &step, const DeviceTraits &traits, Tables &tables);

    // The memory's alignment selects the variant of each kernel.
    std::vector<Launch> launches(const StepMemory &memory) const;

    const Step &step() const { return *step_; }
    const std::vector<Pass> &passes() const { return passes_; }
    bool is_fast() const { return passes_.front().is_fast(); }
    bool is_textured() const { return passes_.front().is_textured(); }
    uint64_t halfway_bytes() const;

private:
    struct Stages {
        KernelSpec spec;
        Extent extent;
    };

    std::shared_ptr<const Step> step_;
    DeviceTraits traits_;
    std::vector<Pass> passes_;
    std::vector<Stages> stages_;
    std::optional<KernelSpec> gray_world_;
};

DevicePlanes planes_in(cl_mem buffer, const FrameLayout &layout);

} // namespace gstcl
