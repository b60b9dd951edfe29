// SPDX-License-Identifier: LGPL-2.1-or-later
#include "expect_error.hpp"
#include "opencl/build_threads.hpp"
#include "opencl/device.hpp"

using namespace gstcl;

namespace {

// The sources differ only in a comment, which spares the driver all but the first compile.
ProgramSource numbered_source(size_t number)
{
    return {concat("kernel void nothing(void) {} // ", number)};
}

} // namespace

class KernelCaches : public WithGStreamer {
protected:
    const std::shared_ptr<Device> device = Device::open("").device;
    KernelCache &cache = device->kernels();
};

TEST_F(KernelCaches, OfTheProgramsThatNobodyUsesTheLeastRecentlyFoundIsReleased)
{
    const std::shared_ptr<Program> in_use = cache.find(numbered_source(0));
    const std::weak_ptr<Program> oldest = cache.find(numbered_source(1));
    const std::weak_ptr<Program> found_again = cache.find(numbered_source(2));
    for (size_t number = 3; number <= KernelCache::capacity; number++)
        cache.find(numbered_source(number));
    cache.find(numbered_source(2));
    EXPECT_FALSE(oldest.expired());
    for (const size_t number : {1000, 1001, 1002})
        cache.find(numbered_source(number));
    EXPECT_TRUE(oldest.expired());
    EXPECT_FALSE(found_again.expired());
    EXPECT_EQ(cache.find(numbered_source(0)), in_use);
}

TEST_F(KernelCaches, AFailedSelfTestIsRunOnceAndDoesNotBlameItsReference)
{
    const KernelCache::Programs programs = {cache.find(numbered_source(0)), cache.find(numbered_source(1))};
    int runs = 0;
    const auto self_test = [&runs](const KernelCache::BuildNow &, const KernelCache::BuildNow &reference) {
        reference(numbered_source(1));
        runs++;
        return "a wrong pixel";
    };
    for (int order = 0; order < 2; order++)
        cache.build({.programs = programs, .self_test = self_test}).get();
    EXPECT_EQ(runs, 1);
    EXPECT_EQ(programs[0]->state(), Program::State::Failed);
    EXPECT_EQ(programs[0]->built().notes, "a wrong pixel");
    EXPECT_EQ(programs[1]->state(), Program::State::NotReady);
}

TEST_F(KernelCaches, AJobThatThrowsEndsNeitherTheProcessNorTheQueue)
{
    const BuildThreads threads;
    const auto fail = [] { throw cl::Error(CL_OUT_OF_HOST_MEMORY, "clRetainProgram"); };
    bool next_has_run = false;
    threads.start(fail);
    threads.queue(fail);
    threads.queue([&next_has_run] { next_has_run = true; });
    threads.close();
    EXPECT_TRUE(next_has_run);
}
