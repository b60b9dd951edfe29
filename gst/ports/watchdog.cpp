// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/watchdog.hpp"

#include "support/log.hpp"

#include <utility>

namespace gstcl {

using Clock = std::chrono::steady_clock;

Watchdog::Watchdog(std::function<void(const Awaited &)> report) : report_(std::move(report)), thread_([this] { run(); })
{
}

Watchdog::~Watchdog()
{
    {
        const std::lock_guard lock(mutex_);
        ends_ = true;
    }
    ending_.notify_one();
    thread_.join();
}

const Awaited *Watchdog::watch(const Awaited *awaited)
{
    const std::lock_guard lock(mutex_);
    deadline_ = Clock::now() + long_wait;
    return std::exchange(awaited_, awaited);
}

// A wait that begins during a sleep has its deadline after that sleep's end, so none is noticed late.
void Watchdog::run()
{
    std::unique_lock lock(mutex_);
    for (;;) {
        const Clock::time_point wake_at = awaited_ ? deadline_ : Clock::now() + long_wait;
        if (ending_.wait_until(lock, wake_at, [this] { return ends_; }))
            return;
        if (!awaited_ || Clock::now() < deadline_)
            continue;
        const Awaited overdue = *awaited_;
        deadline_ = Clock::now() + long_wait;
        lock.unlock();
        try {
            report_(overdue);
        } catch (const std::exception &failure) {
            GST_ERROR("cannot report the wait for %s: %s", overdue.what, failure.what());
        }
        lock.lock();
    }
}

} // namespace gstcl
