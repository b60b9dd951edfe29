// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/reporting.hpp"

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace gstcl {

// Something that a thread may have to wait for.
struct Awaited {
    // The words that follow "Still waiting for" in the warning.
    const char *what;
    const char *remedy;
    // Downstream keeps its buffers and answers no queries while the pipeline is paused, which is no fault.
    bool normal_while_paused = false;
};

// Notices a long wait inside a call that has no timeout, such as clFinish(). It has a thread of its own, which the
// watched thread never has to wake.
class Watchdog {
public:
    // `report` is called on the watchdog's thread each time that a wait has lasted another `long_wait`.
    explicit Watchdog(std::function<void(const Awaited &)> report);
    Watchdog(const Watchdog &) = delete;
    Watchdog &operator=(const Watchdog &) = delete;
    ~Watchdog();

    // A wait lasts as long as this object does. One thread at a time may make them, and they may nest.
    class Wait {
    public:
        Wait(Watchdog &watchdog, const Awaited &awaited) : watchdog_(watchdog), outer_(watchdog.watch(&awaited)) {}
        Wait(const Wait &) = delete;
        Wait &operator=(const Wait &) = delete;
        ~Wait() { watchdog_.watch(outer_); }

    private:
        Watchdog &watchdog_;
        const Awaited *outer_;
    };

private:
    // Returns what was watched before.
    const Awaited *watch(const Awaited *awaited);
    void run();

    const std::function<void(const Awaited &)> report_;
    // Guards the three members after the condition.
    std::mutex mutex_;
    std::condition_variable ending_;
    bool ends_ = false;
    const Awaited *awaited_ = nullptr;
    std::chrono::steady_clock::time_point deadline_;
    std::thread thread_;
};

} // namespace gstcl
