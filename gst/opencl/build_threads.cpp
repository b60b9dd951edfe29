// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/build_threads.hpp"

#include "opencl/api.hpp"
#include "support/log.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace gstcl {
namespace {

// A driver may let only one thread into its compiler. The queue therefore stays still for a moment after a started job,
// in which the frame that waited for that job has its first launch.
constexpr std::chrono::milliseconds pause_after_started_job(300);
constexpr int queue_niceness = 10;

// An exception that left one of these threads would end the application.
void run(const BuildThreads::Job &job)
try {
    job();
} catch (const std::exception &failure) {
    GST_WARNING("work in the background has failed: %s", describe(failure).c_str());
}

} // namespace

// What the threads of all devices share. It is never destroyed, because they may still use it while the process exits.
struct AllBuildThreads {
    static AllBuildThreads &instance()
    {
        static auto *const all = new AllBuildThreads;
        return *all;
    }

    // A compiler crashes if the process destroys its static objects while it is running. Exit handlers run in the
    // reverse order of their registration, so this one is registered anew whenever the compiler may have added any.
    static void hold_up_exit()
    {
        const auto wait_for_threads = [] {
            AllBuildThreads &all = instance();
            // A forked child has none of the threads.
            if (all.process != getpid())
                return;
            std::unique_lock lock(all.mutex);
            all.exits = true;
            all.changed.notify_all();
            all.changed.wait(lock, [&all] { return all.running == 0; });
        };
        if (std::atexit(wait_for_threads) != 0)
            GST_WARNING("the process will not wait for the OpenCL compiler when it exits");
    }

    const pid_t process = getpid();
    // Guards the members after it, and those of each BuildThreads::State.
    std::mutex mutex;
    std::condition_variable changed;
    int running = 0;
    bool exits = false;
};

struct BuildThreads::State : std::enable_shared_from_this<State> {
    struct Queued {
        Job job;
        bool is_in_case;
    };

    // Call with the mutex held. `count` is one of this object's numbers of threads.
    void spawn(Job body, int State::*count)
    {
        std::thread([self = shared_from_this(), body = std::move(body), count]() mutable {
            // The body lets go of its OpenCL objects before close() may return.
            run(std::exchange(body, nullptr));
            const std::lock_guard lock(self->all.mutex);
            self->all.running--;
            (*self.*count)--;
            if (count == &State::started)
                self->resumes_at = std::chrono::steady_clock::now() + pause_after_started_job;
            self->all.changed.notify_all();
        }).detach();
        all.running++;
        (this->*count)++;
    }

    void add(Queued queued)
    {
        const std::lock_guard lock(all.mutex);
        jobs.push_back(std::move(queued));
        if (!is_working)
            spawn([this] { work(); }, &State::workers);
        is_working = true;
    }

    void work()
    {
        // On Linux this changes only the calling thread.
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + queue_niceness);
        const auto ends = [this] { return is_closed || all.exits; };
        std::unique_lock lock(all.mutex);
        while (!jobs.empty()) {
            all.changed.wait(lock, [this] { return started == 0; });
            if (!all.changed.wait_until(lock, resumes_at, ends) && started > 0)
                continue;
            Queued next = std::move(jobs.front());
            jobs.pop_front();
            const bool is_wanted = !next.is_in_case || !ends();
            lock.unlock();
            if (const Job job = std::move(next.job); is_wanted)
                run(job);
            lock.lock();
        }
        is_working = false;
    }

    AllBuildThreads &all = AllBuildThreads::instance();
    std::deque<Queued> jobs;
    int started = 0;
    int workers = 0;
    int compiling = 0;
    // A worker has yet to see that the queue is empty.
    bool is_working = false;
    bool is_closed = false;
    std::chrono::steady_clock::time_point resumes_at;
};

BuildThreads::BuildThreads() : state_(std::make_shared<State>()) {}

void BuildThreads::start(Job job) const
{
    const std::lock_guard lock(state_->all.mutex);
    state_->spawn(std::move(job), &State::started);
}

void BuildThreads::queue_in_case(Job job) const
{
    state_->add({std::move(job), true});
}

void BuildThreads::queue(Job job) const
{
    AllBuildThreads::hold_up_exit();
    state_->add({std::move(job), false});
}

void BuildThreads::compile(const Job &call) const
{
    const auto count = [this](int change) {
        const std::lock_guard lock(state_->all.mutex);
        state_->compiling += change;
        state_->all.changed.notify_all();
    };
    AllBuildThreads::hold_up_exit();
    count(1);
    try {
        call();
    } catch (...) {
        count(-1);
        throw;
    }
    count(-1);
}

void BuildThreads::close() const
{
    State &state = *state_;
    if (state.all.process != getpid())
        return;
    std::unique_lock lock(state.all.mutex);
    state.is_closed = true;
    state.all.changed.notify_all();
    state.all.changed.wait(lock, [&state] { return state.started + state.workers == 0 || state.compiling > 0; });
    if (state.compiling > 0)
        AllBuildThreads::hold_up_exit();
}

} // namespace gstcl
