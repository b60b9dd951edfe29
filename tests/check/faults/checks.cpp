// SPDX-License-Identifier: LGPL-2.1-or-later
#include "check/faults/checks.hpp"

#include "drivers/driver.hpp"

#include <unistd.h>

#include <fstream>

namespace faults {
namespace {

size_t statm_bytes(int column)
{
    std::ifstream statm("/proc/self/statm");
    size_t pages = 0;
    for (int i = 0; i <= column; i++)
        statm >> pages;
    return pages * getpagesize();
}

} // namespace

void expect_pixels(const support::Picture &actual, const support::Picture &expected, double levels)
{
    const support::Difference difference = support::compare(actual, expected);
    ck_assert_msg(difference.within(levels), "%s", difference.where.c_str());
}

void expect_message(const std::vector<std::string> &messages, const std::string &pattern)
{
    std::string all;
    for (const std::string &message : messages)
        all += message + "\n";
    ck_assert_msg(messages.size() == 1 &&
                      g_regex_match_simple(pattern.c_str(), all.c_str(), G_REGEX_CASELESS, GRegexMatchFlags()),
                  "expected one message with /%s/, got %zu:\n%s", pattern.c_str(), messages.size(), all.c_str());
    g_print("    %s", all.c_str());
}

void expect_clean_driver()
{
    if (!g_getenv("TEST_DRIVER"))
        return;
    // A shutdown does not wait for a build that a live stream has started in the background.
    for (int tries = 0; tries < 6000 && drivers::counters()["live-objects"] != 0; tries++)
        g_usleep(20000);
    const drivers::Counters counters = drivers::counters();
    for (const char *name : {"violations", "leaked-fds", "live-objects"})
        ck_assert_msg(counters[name] == 0, "%s: %s is %ld", g_getenv("TEST_DRIVER"), name, counters[name]);
}

int open_fds()
{
    g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, nullptr);
    int count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}

size_t resident_bytes()
{
    return statm_bytes(1);
}

size_t mapped_bytes()
{
    return statm_bytes(0);
}

} // namespace faults
