// SPDX-License-Identifier: LGPL-2.1-or-later
// Assertions that the fault tests and the guest's tests share.
#pragma once

#include "support/picture.hpp"

#include <gst/check/gstcheck.h>
// Check's macro of this name breaks the standard streams.
#undef fail

namespace faults {

void expect_pixels(const support::Picture &actual, const support::Picture &expected, double levels = 1);
// There is one message, and the regular expression matches part of it in any letter case.
void expect_message(const std::vector<std::string> &messages, const std::string &pattern);
// If the test runs on an emulated driver: it saw no violation, and no object or fd is left.
void expect_clean_driver();

// What the process holds.
int open_fds();
size_t resident_bytes();
size_t mapped_bytes();

} // namespace faults
