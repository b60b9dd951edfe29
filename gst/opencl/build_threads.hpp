// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <memory>

namespace gstcl {

// The threads on which a device's programs are built. OpenCL cannot cancel a build, so one may outlast this object and
// must own all that it uses. The process waits for such a build when it exits.
class BuildThreads {
public:
    using Job = std::function<void()>;

    BuildThreads();

    // Runs the job at once on a thread of its own, so that no build has to wait for another.
    void start(Job job) const;
    // These two add to one queue, which runs at a low priority while no started job does. close() discards the jobs
    // that were only worth doing in case of need.
    void queue_in_case(Job job) const;
    void queue(Job job) const;
    // A job makes each call that may run the compiler through this.
    void compile(const Job &call) const;
    // Waits until the threads have ended, unless one of them is in the compiler.
    void close() const;

private:
    struct State;

    // Copies share it, which is how a job reaches it.
    std::shared_ptr<State> state_;
};

} // namespace gstcl
