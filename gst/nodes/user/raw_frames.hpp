// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/frames.hpp"
#include "nodes/user/work_size.hpp"

namespace gstcl {

// What surrounds raw kernels: it finds their planes, and keeps the input for the next frame. It keeps a copy, because
// holding the buffer would take it from a camera that has only a few.
class RawFrames {
public:
    RawFrames(Device &device, const cl::CommandQueue &queue, WhileWaiting while_waiting);

    UserFrames prepare(const UserProgram &program, const Scene &scene, const DevicePlanes &source,
                       const DevicePlanes &target);
    // Whether the kernels are to be launched without their callers. Every plane then has the offset 0.
    bool launches_as_written() const { return as_written_; }
    // Why a plane of this frame is copied on the device; empty if none is.
    const std::string &copy_reason() const { return copy_reason_; }

    void enqueue_before(std::vector<cl::Event> &running);
    void enqueue_after(std::vector<cl::Event> &running);
    // Call once the queue has finished.
    void collect();
    // The next frame has none before it.
    void forget();

private:
    struct Copy {
        DevicePlane from;
        DevicePlane to;
        int row_bytes = 0;
        int rows = 1;
    };

    struct Previous {
        std::string format;
        UserFrame frame;
        // A bit for each plane that it has.
        unsigned planes = 0;
    };

    using Buffers = std::array<SizedBuffer, max_planes>;

    void give_own_buffers(Side side, const Picture &picture, unsigned used, DevicePlanes &planes);
    UserFrame keep_input(const Picture &picture, unsigned used, const UserFrame &input);
    void enqueue(const std::vector<Copy> &copies, std::vector<cl::Event> &running);

    Device &device_;
    const cl::CommandQueue &queue_;
    WhileWaiting while_waiting_;
    cl::Kernel copier_;
    GroupLimits copier_limits_;
    Buffers kept_;
    Previous previous_;
    Buffers input_stand_ins_;
    Buffers output_stand_ins_;

    // These belong to one frame.
    bool as_written_ = false;
    std::string copy_reason_;
    std::vector<cl::Buffer> frame_buffers_;
    std::vector<Copy> before_;
    std::vector<Copy> after_;
    Previous keeping_;
};

} // namespace gstcl
