// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/binder.hpp"
#include "ports/session.hpp"

#include <list>
#include <variant>

namespace gstcl {

// The device's work for one output frame, and the buffers that it uses. Bind each buffer, add the work, and finish.
// However it ends, the queue has finished before the buffers are let go.
class Submission {
public:
    explicit Submission(Session &session);

    // Waits for the buffer's fences first. The binder must outlive the submission.
    const BoundFrame &bind(Binder &binder, GstBuffer *buffer, const std::vector<PlaneSpan> &spans,
                           const MemoryPolicy &policy, HeldAs held = {});
    // Hands the bound buffers to the device, for a caller that enqueues commands of its own. finish() does so too.
    void acquire();

    // Each of these four adds work, which runs in the order of the calls. They get the programs that the work needs,
    // which may take seconds, and enqueue nothing yet.

    // Makes a progressive frame, and returns where it will be. See Deinterlacer::prepare().
    DevicePlanes deinterlace(const FieldTask &task, const std::optional<DevicePlanes> &target = {});
    void draw(std::shared_ptr<const Scene> scene, const DevicePlanes &source, const DevicePlanes &target);
    // Runs a user's kernels. See UserRunner::prepare().
    void run(const std::shared_ptr<const UserTask> &task, const std::shared_ptr<const Scene> &scene,
             const DevicePlanes &source, const std::optional<DevicePlanes> &target, bool require_zero_copy);
    // Returns the session's painter, ready to be told what to paint. The picture must outlive the submission.
    Painter &paint(const Picture &picture, const DevicePlanes &target);

    // Runs the work, waits until the device has finished with all the buffers, and counts the frame in the stats.
    void finish();

private:
    struct Bound {
        explicit Bound(Binder &by) : binder(by) {}

        Binder &binder;
        BoundFrame frame;
    };

    // Each has prepared its work, and has enqueue(), collect() and counts().
    using Worker = std::variant<Deinterlacer *, Renderer *, UserRunner *, Painter *>;

    void enqueue();
    // Returns the kind of kernel that made the picture.
    std::string collect();
    Path worst_path(Access access) const;

    Session &session_;
    std::list<Bound> bound_;
    std::vector<Worker> workers_;
    bool acquired_ = false;
    bool copies_on_device_ = false;
    // It is the last member, so its destructor finishes the queue before the frames are unmapped.
    Acquisition acquisition_;
};

} // namespace gstcl
