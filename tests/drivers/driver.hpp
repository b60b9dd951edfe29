// SPDX-License-Identifier: LGPL-2.1-or-later
// A test's handle on the emulated driver. Check runs every test in a process of its own, so each can pick another.
#pragma once

#include <map>
#include <string>

namespace drivers {

// A reading of the counters that README.md lists.
struct Counters {
    long operator[](const std::string &name) const;
    Counters operator-(const Counters &earlier) const;

    std::map<std::string, long> values;
};

// Call it before the process first uses OpenCL.
void use_driver(const char *personality);
Counters counters();
// As TEST_DRIVER_FAIL, with uses counted from now. An empty text ends the fault.
void inject_fault(const std::string &fault);
// While this is on, each build of a program from source waits.
void hold_builds(bool hold);

} // namespace drivers
