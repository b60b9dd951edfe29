// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/build_threads.hpp"
#include "opencl/program_builder.hpp"
#include "support/error.hpp"

#include <atomic>
#include <future>
#include <list>
#include <mutex>

namespace gstcl {

struct BuildFailure : Error {
    BuildFailure(const std::string &device, const ProgramSource &source, const BuiltProgram &program);

    std::string log;
};

// One program in a KernelCache. Any thread may call.
class Program {
public:
    enum class State { NotReady, Ready, Failed };

    Program(ProgramSource source, std::string key) : source(std::move(source)), key(std::move(key)) {}

    State state() const { return state_; }
    // Empty until the program has been built.
    BuiltProgram built() const;

    const ProgramSource source;
    const std::string key;

private:
    friend class KernelCache;

    std::atomic<State> state_ = State::NotReady;
    // Each is held through a build or a self-test, so that a second thread waits for it instead of repeating it.
    std::mutex building_;
    std::mutex testing_;
    // Guards the two members after it.
    mutable std::mutex mutex_;
    std::optional<BuiltProgram> built_;
    bool is_on_disk_ = false;
};

// What the builds that one element has asked for have cost.
struct BuildCounts {
    std::atomic<uint64_t> compiled = 0;
    std::atomic<uint64_t> loaded = 0;
    std::atomic<uint64_t> nanoseconds = 0;
};

// Knows every program of one device: whether it is ready, has yet to be built or self-tested, or has failed. It builds
// them on threads of its own, and keeps them in memory and on disk. Any thread may call.
class KernelCache {
public:
    // Of the programs that no element uses, this many stay in memory.
    static constexpr size_t capacity = 64;

    using Programs = std::vector<std::shared_ptr<Program>>;
    // Builds a program on the calling thread, without a self-test. Throws if it does not compile.
    using BuildNow = std::function<cl::Program(ProgramSource)>;

    // Programs that work together. Its functions run on another thread, perhaps after the caller has gone, so they must
    // own what they use. Each may be empty.
    struct Order {
        Programs programs;
        // The programs are not needed yet, so they are built at a low priority.
        bool is_in_case = false;
        // Other programs can do their work, so a failure may be remembered on disk.
        bool has_fallback = false;
        // Launches the programs and returns what is wrong with their pixels. It is not called if all have passed
        // before. The programs that it builds through `reference` are not blamed for a failure.
        std::function<std::string(const BuildNow &tested, const BuildNow &reference)> self_test;
        // Launches the programs, and is called if the self-test is not.
        std::function<void(const BuildNow &)> warm_up;
        // Called with true before the compiler first runs for this order, and with false when the order is done.
        std::function<void(bool)> on_compiling;
        std::shared_ptr<BuildCounts> counts = std::make_shared<BuildCounts>();
    };

    KernelCache(const cl::Context &context, const cl::Device &device, const DeviceDescription &description);
    KernelCache(const KernelCache &) = delete;
    KernelCache &operator=(const KernelCache &) = delete;
    // Waits for the cache on disk to be written, but not for the compiler.
    ~KernelCache();

    // The one entry for this source. It starts no build.
    std::shared_ptr<Program> find(ProgramSource source) { return shared_->find(std::move(source)); }
    // When the future is ready, so are all the programs, or one has failed. If it holds an exception, such as for a
    // shortage of memory, the order may be given again.
    std::shared_future<void> build(Order order);
    // Waits for a program that needs no self-test. Throws a BuildFailure if it does not compile.
    cl::Program get(ProgramSource source);

private:
    // What the threads need, which may outlast the cache.
    struct Shared : std::enable_shared_from_this<Shared> {
        Shared(ProgramBuilder builder, std::string device) : builder(std::move(builder)), device(std::move(device)) {}

        std::shared_ptr<Program> find(ProgramSource source);
        BuiltProgram build(const std::shared_ptr<Program> &program, BuildCounts &counts,
                           const std::function<void()> &before_compiling);
        void fulfil(const Order &order, const std::function<void()> &before_compiling);
        void store_later(const std::shared_ptr<Program> &program);

        const ProgramBuilder builder;
        const std::string device;
        const BuildThreads threads;
        // Until a program has been built, a failure may be the installation's fault and not a kernel's.
        std::atomic<bool> has_built = false;
        // Guards the list, in which the most recently found come first.
        std::mutex mutex;
        std::list<std::shared_ptr<Program>> programs;
    };

    const std::shared_ptr<Shared> shared_;
};

} // namespace gstcl
