// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/kernel_store.hpp"

#include "exec/examination.hpp"

namespace gstcl {
namespace {

std::string findings_of(const std::function<std::string(const cl::Program &)> &examine, const cl::Program &program)
try {
    return examine(program);
} catch (const cl::Error &failure) {
    // Some drivers compile a kernel only when it is created. A shortage of memory, though, says nothing of the program.
    const bool is_shortage = failure.err() == CL_OUT_OF_HOST_MEMORY || failure.err() == CL_OUT_OF_RESOURCES;
    if (std::string_view(failure.what()) != "clCreateKernel" || is_shortage)
        throw;
    return gstcl::describe(failure);
}

} // namespace

KernelStore::KernelStore(Device &device, WhileWaiting while_waiting)
    : device_(device), while_waiting_(std::move(while_waiting))
{
}

std::shared_ptr<LoadedKernel> KernelStore::find(const Launch &launch, const KernelChoice &choice)
{
    const auto found = entries_.find(launch.spec.signature());
    if (found == entries_.end())
        return nullptr;
    Entry &entry = found->second;
    if (!entry.kernel)
        entry.kernel = std::make_shared<LoadedKernel>(entry.program, entry.name, device_.handle(),
                                                      launch.transposed ? choice.transposing_group() : choice.group);
    return entry.kernel;
}

std::string KernelStore::add(StepProgram program, bool is_fast, const KernelChoice &choice,
                             const std::optional<ImageViews> &views)
{
    const ProgramSource source = program.source;
    return add(source, is_fast, Examination{device_.context(), device_.handle(), views, choice, std::move(program)});
}

std::string KernelStore::add(const ProgramSource &source, bool is_fast,
                             std::function<std::string(const cl::Program &)> examine)
{
    Programs::Request request = {source.text(), source.build_options()};
    if (is_fast && !has_known_compiler(device_.description()))
        request.examine = std::bind_front(findings_of, std::move(examine));
    Programs::Result result;
    try {
        result = device_.programs().get(std::move(request), while_waiting_);
    } catch (const BuildFailure &failure) {
        if (!is_fast)
            throw;
        return concat("do not compile: ", failure.log);
    }
    programs_built_ += result.origin == Programs::Origin::Compiler ? 1 : 0;
    programs_loaded_ += result.origin == Programs::Origin::Disk ? 1 : 0;
    if (!result.findings.empty())
        return concat("fail their examination: ", result.findings);

    // An entry keeps its program in memory, and a stream may go through any number of formats.
    constexpr size_t most_entries = 64;
    if (entries_.size() > most_entries)
        entries_.clear();
    for (const auto &[signature, name] : source.kernel_names())
        entries_.emplace(signature, Entry{result.program, name});
    return "";
}

} // namespace gstcl
