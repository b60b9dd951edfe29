// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/self_test.hpp"

#include "exec/executor.hpp"
#include "exec/program_text.hpp"

namespace gstcl {
namespace {

// It runs on one of the cache's threads, with a queue of its own.
struct TestRunner {
    Bytes run(const KernelCache::BuildNow &build, const Nodes &nodes, const Resource &result) const
    {
        Bytes bytes;
        const Plan plan = {nodes, {{result, &bytes}}};
        const cl::CommandQueue queue(context, device);
        Executor executor(context, device, queue, choice,
                          [&build](const KernelSpec &spec) { return build({program_text(spec)}); });
        try {
            executor.enqueue(plan);
            queue.finish();
        } catch (...) {
            // The commands that were enqueued still use the plan's memory.
            clFinish(queue());
            throw;
        }
        executor.collect(plan);
        return bytes;
    }

    cl::Context context;
    cl::Device device;
    KernelChoice choice;
    std::function<SelfTest()> make;
};

} // namespace

void add_self_test(KernelCache::Order &order, const Variant &variant, const Device &device, const KernelChoice &choice,
                   bool warms_up)
{
    TestRunner runner = {device.context(), device.handle(), choice, variant.self_test()};
    if (warms_up)
        order.warm_up = [runner](const KernelCache::BuildNow &build) {
            const SelfTest test = runner.make();
            runner.run(build, test.nodes, test.result);
        };
    if (!has_known_compiler(device.description()))
        order.self_test = [runner](const KernelCache::BuildNow &tested, const KernelCache::BuildNow &reference) {
            const SelfTest test = runner.make();
            return test.judge(runner.run(tested, test.nodes, test.result),
                              std::bind_front(&TestRunner::run, &runner, std::cref(reference)));
        };
}

} // namespace gstcl
