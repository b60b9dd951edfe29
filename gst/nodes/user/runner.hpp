// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/pixel_frames.hpp"
#include "nodes/user/raw_frames.hpp"
#include "nodes/user/task.hpp"

namespace gstcl {

// Adds a user's task to each frame's plan, and has all that lasts from one frame to the next. It must outlive the
// plans.
class UserRunner {
public:
    // The scene describes the two frames. A task that writes no output may have no target; if it has one, that gets the
    // scene's picture. Throws if a work size does not fit. Returns why a plane is copied on the device, or nothing.
    std::string add(Planner &planner, const std::shared_ptr<const UserTask> &task,
                    const std::shared_ptr<const Scene> &scene, const Planes &source,
                    const std::optional<Planes> &target);
    // The next frame is a first one: it has none before it, and its state is zero.
    void restart();

    const Bytes &result() const { return result_; }

private:
    // The memory of a task's arguments. What it shares with the last task's is the same memory, since a value may
    // change with each frame.
    struct Memory {
        std::shared_ptr<const UserTask> task;
        Resource state;
        // For each call, by the argument's name.
        std::vector<std::map<std::string, Resource>> tables;
    };

    Memory memory_for(const std::shared_ptr<const UserTask> &task) const;
    static Node node_of(const Memory &memory, size_t call, const UserFrames &frames, bool as_written,
                        const Resource &result);

    PixelFrames pixels_;
    RawFrames raw_;
    // For a frame that a task only reads, and that cannot pass on as it is.
    Converter converter_;
    Memory memory_;
    Bytes result_;
};

} // namespace gstcl
