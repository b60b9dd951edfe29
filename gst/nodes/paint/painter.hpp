// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/renderer.hpp"
#include "nodes/paint/paint.hpp"

#include <variant>

namespace gstcl {

// What a painter keeps of one layer from frame to frame. It must go before its painter does.
// NOLINTNEXTLINE(bugprone-exception-escape): opencl.hpp throws only if it is to release a broken handle.
class LayerState {
private:
    friend class Painter;

    std::unique_ptr<Renderer> renderer_;
    // What has been added to the painter's counts.
    Renderer::Counts counted_;
    std::shared_ptr<const Layer> layer_;
    LayerPlan plan_;
    GrowingBuffer patch_;
    bool patch_is_drawn_ = false;
};

// Changes parts of a frame in place, in the order of the calls. It serves one thread.
//
// The calls between begin() and enqueue() only plan and get the programs, which may take seconds and needs no access to
// the frames. All that they are given must last until collect().
class Painter {
public:
    // The queue must have profiling on.
    Painter(Device &device, const cl::CommandQueue &queue, Warn warn, WhileWaiting while_waiting);

    void begin(const Picture &picture, const DevicePlanes &planes);
    void fill(const Fill &fill, int slot = 0);
    void pixelate(const Cover &cover);
    // A layer that is the same object as last time is not planned again. If its source's pixels are `unchanged` as
    // well, it is not resampled again either.
    void draw(LayerState &state, const std::shared_ptr<const Layer> &layer, const DevicePlanes &source, bool unchanged);
    void enqueue();
    // Call once the queue has finished. Throws if a kernel failed.
    void collect();

    // `kernels` is the kind that drew the last layer.
    const Renderer::Counts &counts() const { return counts_; }

private:
    void add(Launch launch);
    void count(LayerState &state);

    Device &device_;
    const cl::CommandQueue &queue_;
    Warn warn_;
    WhileWaiting while_waiting_;
    KernelChoice choice_;
    KernelStore kernels_;
    GrowingBuffer sums_;
    Renderer::Counts counts_;

    // These belong to one frame.
    Canvas canvas_;
    std::vector<std::variant<ReadyLaunch, LayerState *>> commands_;
    std::vector<cl::Event> running_;
};

} // namespace gstcl
