// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/kernel_cache.hpp"

#include "support/log.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace gstcl {

BuildFailure::BuildFailure(const std::string &device, const ProgramSource &source, const BuiltProgram &program)
    : Error(Kind::Device, "The kernel ",
            program.verdict == BuiltProgram::Verdict::WrongPixels ? "fails its self-test" : "does not compile", " on ",
            device, " with the options '", source.options,
            "'. If it is your own, correct it or build-options; if not, report this with the output of "
            "gst-opencl-doctor. ",
            program.notes),
      log(program.notes)
{
}

BuiltProgram Program::built() const
{
    const std::lock_guard lock(mutex_);
    return built_.value_or(BuiltProgram());
}

KernelCache::KernelCache(const cl::Context &context, const cl::Device &device, const DeviceDescription &description)
    : shared_(std::make_shared<Shared>(ProgramBuilder(context, device, description), description.name))
{
}

KernelCache::~KernelCache()
{
    shared_->threads.close();
}

std::shared_future<void> KernelCache::build(Order order)
{
    const auto done = std::make_shared<std::promise<void>>();
    const bool is_in_case = order.is_in_case;
    BuildThreads::Job job = [shared = shared_, order = std::move(order), done] {
        std::optional<gint64> compiling_since;
        std::exception_ptr failure;
        try {
            shared->fulfil(order, [&] {
                if (!compiling_since && order.on_compiling)
                    order.on_compiling(true);
                compiling_since = compiling_since.value_or(g_get_monotonic_time());
            });
        } catch (const std::exception &error) {
            GST_WARNING("a build has failed: %s", describe(error).c_str());
            failure = std::current_exception();
        }
        if (compiling_since)
            order.counts->nanoseconds += 1000 * (g_get_monotonic_time() - *compiling_since);
        if (compiling_since && order.on_compiling)
            order.on_compiling(false);
        failure ? done->set_exception(failure) : done->set_value();
    };
    std::shared_future<void> future = done->get_future();
    is_in_case ? shared_->threads.queue_in_case(std::move(job)) : shared_->threads.start(std::move(job));
    return future;
}

cl::Program KernelCache::get(ProgramSource source)
{
    const std::shared_ptr<Program> program = find(std::move(source));
    if (program->state() == Program::State::NotReady)
        build({.programs = {program}}).get();
    if (program->state() == Program::State::Failed)
        throw BuildFailure(shared_->device, program->source, program->built());
    return program->built().handle;
}

std::shared_ptr<Program> KernelCache::Shared::find(ProgramSource source)
{
    const std::string key = builder.key_of(source);
    if (source.includes_files())
        return std::make_shared<Program>(std::move(source), key);
    const std::lock_guard lock(mutex);
    const auto known = std::ranges::find_if(programs, [&key](const auto &program) { return program->key == key; });
    if (known != programs.end())
        programs.splice(programs.begin(), programs, known);
    else
        programs.push_front(std::make_shared<Program>(std::move(source), key));
    std::shared_ptr<Program> found = programs.front();
    size_t unused = 0;
    programs.remove_if([&unused](const auto &program) { return program.use_count() == 1 && ++unused > capacity; });
    return found;
}

BuiltProgram KernelCache::Shared::build(const std::shared_ptr<Program> &program, BuildCounts &counts,
                                        const std::function<void()> &before_compiling)
{
    const std::lock_guard building(program->building_);
    if (const std::lock_guard lock(program->mutex_); program->built_)
        return *program->built_;
    std::optional<BuiltProgram> built = builder.load(program->source);
    const bool was_loaded = built.has_value();
    if (!was_loaded) {
        before_compiling();
        threads.compile([&] { built = builder.compile(program->source); });
    }
    const BuiltProgram &result = built.value();
    if (!result.has_failed()) {
        has_built = true;
        (was_loaded ? counts.loaded : counts.compiled)++;
    }
    // PoCL 3 aborts the process if the binary of such a kernel is fetched while the kernel runs.
    const bool stores_now = !was_loaded && !result.has_failed() && builder.requires_a_group(result.handle);
    if (stores_now)
        builder.store(program->source, result);
    const std::lock_guard lock(program->mutex_);
    program->built_ = result;
    program->is_on_disk_ = was_loaded || stores_now;
    return result;
}

void KernelCache::Shared::fulfil(const Order &order, const std::function<void()> &before_compiling)
{
    using Verdict = BuiltProgram::Verdict;
    const auto settle = [&](const std::shared_ptr<Program> &program) {
        const bool has_failed = program->built().has_failed();
        if (!has_failed || order.has_fallback)
            store_later(program);
        program->state_ = has_failed ? Program::State::Failed : Program::State::Ready;
    };
    for (const auto &program : order.programs)
        if (build(program, *order.counts, before_compiling).has_failed())
            return settle(program);

    // A test's own programs are not the element's, so they are not counted.
    BuildCounts uncounted;
    std::set<std::string> references;
    const BuildNow build_now = [&](ProgramSource source) {
        const std::shared_ptr<Program> program = find(std::move(source));
        const BuiltProgram built = build(program, uncounted, before_compiling);
        if (built.has_failed())
            throw BuildFailure(device, program->source, built);
        store_later(program);
        return built.handle;
    };
    const BuildNow build_reference = [&](ProgramSource source) {
        references.insert(builder.key_of(source));
        return build_now(std::move(source));
    };
    const auto is_untested = [](const auto &program) { return program->built().verdict == Verdict::Untested; };
    const auto first_untested = std::ranges::find_if(order.programs, is_untested);
    if (order.self_test && first_untested != order.programs.end()) {
        const std::lock_guard testing((*first_untested)->testing_);
        Programs untested;
        std::ranges::copy_if(order.programs, std::back_inserter(untested), is_untested);
        const std::string finding = untested.empty() ? "" : order.self_test(build_now, build_reference);
        const auto is_reference = [&](const auto &program) { return references.contains(program->key); };
        if (!finding.empty() && !std::ranges::all_of(untested, is_reference))
            std::erase_if(untested, is_reference);
        for (const auto &program : untested) {
            const std::lock_guard lock(program->mutex_);
            BuiltProgram &built = program->built_.value();
            built.verdict = finding.empty() ? Verdict::Passed : Verdict::WrongPixels;
            built.notes = finding;
            program->is_on_disk_ = false;
        }
    } else if (order.warm_up) {
        order.warm_up(build_now);
    }
    for (const auto &program : order.programs)
        if (!order.self_test || !is_untested(program))
            settle(program);
}

// Fetching a binary can take a driver as long as compiling it did, so no frame waits for that.
void KernelCache::Shared::store_later(const std::shared_ptr<Program> &program)
{
    if (const std::lock_guard lock(program->mutex_); program->is_on_disk_)
        return;
    threads.queue([self = shared_from_this(), kept = std::weak_ptr(program)] {
        const std::shared_ptr<Program> program = kept.lock();
        if (!program)
            return;
        std::unique_lock lock(program->mutex_);
        if (!self->has_built || std::exchange(program->is_on_disk_, true))
            return;
        lock.unlock();
        self->builder.store(program->source, program->built());
    });
}

} // namespace gstcl
