// SPDX-License-Identifier: LGPL-2.1-or-later
#include "driver.hpp"

#include "layer/control.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace drivers {
namespace {

template <typename Function>
Function *layer_function(const char *name)
{
    static void *const layer = dlopen(TEST_DRIVER_LAYER, RTLD_NOW);
    if (!layer)
        throw std::runtime_error(dlerror());
    return reinterpret_cast<Function *>(dlsym(layer, name));
}

} // namespace

long Counters::operator[](const std::string &name) const
{
    const auto found = values.find(name);
    return found == values.end() ? 0 : found->second;
}

Counters Counters::operator-(const Counters &earlier) const
{
    Counters difference = *this;
    for (const auto &[name, value] : earlier.values)
        difference.values[name] -= value;
    return difference;
}

void use_driver(const char *personality)
{
    setenv("OPENCL_LAYERS", TEST_DRIVER_LAYER, 1);
    setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
    setenv("TEST_DRIVER", personality, 1);
}

Counters counters()
{
    Counters reading;
    std::istringstream report(layer_function<decltype(test_driver_report)>("test_driver_report")());
    for (std::string name; std::getline(report >> std::ws, name, '=');)
        report >> reading.values[name];
    return reading;
}

void inject_fault(const std::string &fault)
{
    layer_function<decltype(test_driver_fail)>("test_driver_fail")(fault.c_str());
}

void hold_builds(bool hold)
{
    layer_function<decltype(test_driver_hold_builds)>("test_driver_hold_builds")(hold);
}

} // namespace drivers
