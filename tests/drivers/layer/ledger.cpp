// SPDX-License-Identifier: LGPL-2.1-or-later
#include "control.hpp"
#include "layer.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>

namespace test_driver {
namespace {

struct Object {
    std::string kind;
    int references;
};

// Never destroyed: an application may call OpenCL until the process is gone.
auto &mutex = *new std::recursive_mutex;
auto &counters = *new std::map<std::string, long>;
auto &objects = *new std::map<void *, Object>;
auto &report = *new std::string;

__attribute__((destructor)) void finish()
{
    test_driver_report();
    if (setting("TEST_DRIVER_FATAL", 0) && (counters["live-objects"] > 0 || counters["leaked-fds"] > 0))
        violation("objects or fds are left at exit:\n" + report);
    const char *path = std::getenv("TEST_DRIVER_REPORT");
    if (std::FILE *file = path ? std::fopen(path, "we") : nullptr) {
        std::fputs(report.c_str(), file);
        std::fclose(file);
    }
}

} // namespace

std::unique_lock<std::recursive_mutex> lock()
{
    return std::unique_lock(mutex);
}

void count(const std::string &counter, long amount)
{
    const auto guard = lock();
    counters[counter] += amount;
}

cl_int violation(const std::string &what, cl_int error)
{
    std::fprintf(stderr, "test driver: VIOLATION: %s\n", what.c_str());
    if (setting("TEST_DRIVER_FATAL", 0))
        std::abort();
    count("violations");
    return error;
}

long setting(const char *variable, long fallback)
{
    const char *value = std::getenv(variable);
    return value ? std::strtol(value, nullptr, 10) : fallback;
}

void object_created(void *object, const char *kind)
{
    const auto guard = lock();
    objects[object] = {kind, 1};
    count(std::string("live-") + kind);
    count("live-objects");
}

void object_retained(void *object)
{
    const auto guard = lock();
    if (const auto found = objects.find(object); found != objects.end())
        found->second.references++;
    else
        violation("an object is retained after its last release");
}

int object_released(void *object)
{
    const auto guard = lock();
    const auto found = objects.find(object);
    if (found == objects.end())
        return -1;
    if (--found->second.references > 0)
        return found->second.references;

    count("live-" + found->second.kind, -1);
    count("live-objects", -1);
    objects.erase(found);
    if (counters["live-contexts"] == 0 && !objects.empty())
        violation("the last context is released before its " + objects.begin()->second.kind);
    return 0;
}

} // namespace test_driver

const char *test_driver_report()
{
    using namespace test_driver;
    const auto guard = lock();
    fds_settle();
    counters["leaked-fds"] = fds_leaked();
    report.clear();
    for (const auto &[name, value] : counters)
        if (value != 0)
            report += name + "=" + std::to_string(value) + "\n";
    return report.c_str();
}
