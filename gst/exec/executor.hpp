// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/kernel_choice.hpp"
#include "exec/resource_buffers.hpp"

#include <unordered_map>

namespace gstcl {

// Runs any plan on one queue. It knows nothing of what the kernels do. It serves one thread.
class Executor {
public:
    // Returns the built program of a spec that has none of its own.
    using FindProgram = std::function<cl::Program(const KernelSpec &)>;

    Executor(cl::Context context, cl::Device device, cl::CommandQueue queue, const KernelChoice &choice,
             FindProgram find_program);
    Executor(const Executor &) = delete;
    Executor &operator=(const Executor &) = delete;

    // The plan must last until the queue has finished.
    void enqueue(const Plan &plan);
    // Call once the queue has finished. Throws if a kernel failed, and otherwise tells the plan that it is done.
    // Returns the kernels' time in nanoseconds, or 0 if the queue does not measure it.
    uint64_t collect(const Plan &plan);
    // Releases the memory of resources that have gone. The next plan would otherwise do that.
    void release_unused() { buffers_.make_room({}); }

private:
    // Each executor has kernel objects of its own, because setting arguments is not safe across threads.
    struct Kernel {
        cl::Kernel handle;
        GroupSize group = {};
        bool is_users = false;
    };

    Kernel &kernel_for(const Node &node);
    void launch(const Node &node);

    const cl::Context context_;
    const cl::Device device_;
    const cl::CommandQueue queue_;
    const KernelChoice choice_;
    const FindProgram find_program_;
    ResourceBuffers buffers_;
    // By their specs' signatures.
    std::unordered_map<std::string, Kernel> kernels_;
    std::vector<cl::Event> running_;
};

} // namespace gstcl
