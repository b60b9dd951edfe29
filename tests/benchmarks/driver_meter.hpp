// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <CL/cl.h>

#include <chrono>
#include <cstdint>

namespace benchmark {

using Clock = std::chrono::steady_clock;

/// What one thread has asked of the OpenCL driver. The program defines the metered calls itself, so the plugin's calls
/// pass through it.
struct DriverUse {
    Clock::duration time{}; ///< in launches, waits and the calls counted below; other calls go on the caller's account
    int64_t maps = 0;
    int64_t allocations = 0;
    int64_t transfers = 0;
};

DriverUse this_threads_driver_use();

struct ContextCreation {
    cl_device_id device = nullptr;
    Clock::time_point time;
};

/// The process's first OpenCL context; `device` is null while there is none.
ContextCreation first_context();

} // namespace benchmark
