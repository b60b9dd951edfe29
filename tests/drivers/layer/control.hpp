// SPDX-License-Identifier: LGPL-2.1-or-later
// What the layer exports to a test in the same process.
#pragma once

extern "C" {

// Every counter that is not zero, as lines of name=value. The text lasts until the next call.
__attribute__((visibility("default"))) const char *test_driver_report();

// Takes the place of TEST_DRIVER_FAIL, with uses counted from now.
__attribute__((visibility("default"))) void test_driver_fail(const char *fault);

// While this is on, each build of a program from source waits.
__attribute__((visibility("default"))) void test_driver_hold_builds(bool hold);
}
