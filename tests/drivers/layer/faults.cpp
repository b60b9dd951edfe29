// SPDX-License-Identifier: LGPL-2.1-or-later
#include "control.hpp"
#include "layer.hpp"

#include <cstdlib>

namespace test_driver {
namespace {

struct Fault {
    std::string call;
    long uses_left = 0;
    bool lasting = false;
};

// CALL, CALL:N or CALL:N+
Fault parse(const char *specification)
{
    const std::string text = specification ? specification : "";
    const size_t colon = text.find(':');
    return {text.substr(0, colon), colon == std::string::npos ? 1 : std::strtol(&text[colon + 1], nullptr, 10),
            text.ends_with('+')};
}

auto &fault = *new Fault(parse(std::getenv("TEST_DRIVER_FAIL")));

} // namespace

bool must_fail(const char *call)
{
    const auto guard = lock();
    count(std::string("calls.") + call);
    if (fault.call != call)
        return false;
    fault.uses_left--;
    const bool fails = fault.uses_left == 0 || (fault.uses_left < 0 && fault.lasting);
    count("faults", fails);
    return fails;
}

} // namespace test_driver

void test_driver_fail(const char *fault)
{
    const auto guard = test_driver::lock();
    test_driver::fault = test_driver::parse(fault);
}
