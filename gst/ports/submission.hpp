// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/binder.hpp"
#include "ports/session.hpp"

#include <list>

namespace gstcl {

// The device's work for one output frame, and the buffers that it uses. Bind each buffer, add the work, and finish.
// However it ends, the queue has finished before the buffers are let go.
class Submission {
public:
    explicit Submission(Session &session);

    // Waits for the buffer's fences first. The binder must outlive the submission.
    const BoundFrame &bind(Binder &binder, GstBuffer *buffer, const std::vector<PlaneSpan> &spans,
                           const MemoryPolicy &policy, HeldAs held = {});
    // The path of the buffer that was bound last.
    Path latest_path() const { return bound_.back().frame.path(); }
    // Hands the bound buffers to the device, for a caller that enqueues commands of its own. finish() does so too.
    void acquire();

    // Work is added here. That gets its kernels, which may take seconds, and enqueues nothing yet.
    Planner &planner() { return planner_; }
    // For work that has to follow all other work, whenever that is added.
    void add_last(std::function<void(Planner &)> add_work) { last_work_.push_back(std::move(add_work)); }
    // Enqueues the work at once, for a caller whose own commands need its results. None may be added afterwards.
    void enqueue();
    const Session &session() const { return session_; }
    // For work in which the device copies a plane.
    void count_as_copied() { copies_on_device_ = true; }

    // Runs the work, waits until the device has finished with all the buffers, and counts the frame in the stats.
    void finish();

private:
    struct Bound {
        explicit Bound(Binder &by) : binder(by) {}

        Binder &binder;
        BoundFrame frame;
    };

    Path worst_path(Access access) const;

    Session &session_;
    std::list<Bound> bound_;
    Planner planner_;
    std::chrono::steady_clock::duration waited_ = {};
    std::vector<std::function<void(Planner &)>> last_work_;
    bool enqueued_ = false;
    bool acquired_ = false;
    bool copies_on_device_ = false;
    // It is the last member, so its destructor finishes the queue before the frames are unmapped.
    Acquisition acquisition_;
};

} // namespace gstcl
