// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/pixel_frames.hpp"
#include "nodes/user/raw_frames.hpp"
#include "nodes/user/task.hpp"

namespace gstcl {

// Runs a user's task on frames, as a Renderer draws scenes, and has all that lasts from one frame to the next.
// It serves one thread.
class UserRunner {
public:
    // The queue must have profiling on.
    UserRunner(Device &device, const cl::CommandQueue &queue, const Warn &warn, const WhileWaiting &while_waiting);

    // The scene describes the two frames. A task that writes no output may have no target; if it has one, that gets the
    // scene's picture. This may take seconds, and throws before anything runs if a work size does not fit.
    void prepare(const std::shared_ptr<const UserTask> &task, const std::shared_ptr<const Scene> &scene,
                 const DevicePlanes &source, const std::optional<DevicePlanes> &target);
    // Why a plane of the prepared frame is copied on the device; empty if none is.
    std::string copy_reason() const { return is_pixel_function() ? "" : raw_.copy_reason(); }
    void enqueue();
    // Call once the queue has finished. Throws if a kernel failed.
    void collect();
    // The next frame is a first one: it has none before it, and its state is zero.
    void restart();

    const Bytes &result() const { return result_; }
    // Each version of the user's code counts as one program here.
    const Renderer::Counts &counts() const { return counts_; }

private:
    struct Launch {
        cl::Kernel kernel;
        GroupLimits limits;
        WorkSize size;
        std::map<std::string, cl::Buffer> tables;
    };

    bool is_pixel_function() const { return task_->program->is_pixel_function(); }
    void take(const std::shared_ptr<const UserTask> &task, bool as_written);
    void set_arguments(size_t call);

    Device &device_;
    const cl::CommandQueue &queue_;
    PixelFrames pixels_;
    RawFrames raw_;
    // For a frame that a task only reads, and that cannot pass on as it is.
    Renderer converter_;

    std::shared_ptr<const UserTask> task_;
    bool as_written_ = false;
    std::vector<Launch> launches_;
    SizedBuffer state_;
    // The program whose kernels have written the state. It is empty if the state still has to be zeroed.
    std::weak_ptr<const UserProgram> state_owner_;
    SizedBuffer device_result_;
    Bytes result_;

    // These belong to one frame.
    UserFrames frames_;
    bool converts_ = false;
    std::vector<cl::Event> running_;

    uint64_t own_nanoseconds_ = 0;
    std::weak_ptr<const UserProgram> counted_;
    Renderer::Counts counts_;
};

} // namespace gstcl
