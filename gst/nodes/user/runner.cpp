// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/runner.hpp"

#include "nodes/user/program_text.hpp"

namespace gstcl {

std::string UserRunner::add(Planner &planner, const std::shared_ptr<const UserTask> &task,
                            const std::shared_ptr<const Scene> &scene, const Planes &source,
                            const std::optional<Planes> &target)
{
    const UserProgram &program = *task->program;
    const Memory memory = task == memory_.task ? memory_ : memory_for(task);
    const Resource result = Resource::zeroed(task->result_size);
    const auto add_kernels = [&](const UserFrames &frames, bool as_written) {
        for (size_t call = 0; call < task->calls.size(); call++)
            planner.add(node_of(memory, call, frames, as_written, result));
    };
    std::string copy_reason;
    if (program.is_pixel_function()) {
        pixels_.add(planner, program, scene, source, target.value_or(Planes()), add_kernels);
    } else {
        planner.name_kernels("raw");
        copy_reason = raw_.add(planner, program, *scene, source, target.value_or(Planes()), add_kernels);
    }
    if (target && !program.writes_output())
        converter_.add(planner, scene, source, *target);
    if (task->result_size > 0)
        planner.read_back(result, result_);
    planner.when_done([this, memory] {
        memory_ = memory;
        memory.task->program->is_pixel_function() ? raw_.forget() : pixels_.forget();
    });
    return copy_reason;
}

UserRunner::Memory UserRunner::memory_for(const std::shared_ptr<const UserTask> &task) const
{
    // The state is zeroed when the code changes, since other code may give the same bytes another meaning.
    const bool same_code = memory_.task && memory_.task->program == task->program;
    Memory memory = {task, same_code && memory_.state.bytes == task->state_size ? memory_.state
                                                                                : Resource::zeroed(task->state_size)};
    for (size_t call = 0; call < task->calls.size(); call++) {
        auto &tables = memory.tables.emplace_back();
        for (const UserArgument &argument : task->program->signatures[call].arguments) {
            if (argument.role != Role::Table)
                continue;
            const Bytes &table = task->calls[call].values.at(argument.name);
            const bool is_same = same_code && table == memory_.task->calls[call].values.at(argument.name);
            tables[argument.name] = is_same ? memory_.tables[call].at(argument.name) : Resource::copy_of(table);
        }
    }
    return memory;
}

// The order of the arguments is the one that program_text.hpp describes.
Node UserRunner::node_of(const Memory &memory, size_t call, const UserFrames &frames, bool as_written,
                         const Resource &result)
{
    const UserProgram &program = *memory.task->program;
    const Signature &signature = program.signatures[call];
    const auto &[wanted_size, values] = memory.task->calls[call];
    const UserProgram::Form &form = as_written ? program.as_written : program.with_callers;
    KernelSpec spec(form.program, as_written ? signature.name : caller_name(call));
    for (const UserArgument &argument : signature.arguments) {
        const auto &[planes, size] = frames[argument.side];
        const Plane &plane = planes[argument.plane];
        switch (argument.role) {
        case Role::Picture:
        case Role::Position:
            spec.argument(plane.buffer);
            spec.value({}, Int4{size.width, size.height, plane.stride / working_pixel_bytes, 0});
            break;
        case Role::Plane:
            spec.argument(plane.buffer);
            if (!as_written)
                spec.value({}, plane.offset);
            break;
        case Role::Stride:
            spec.value({}, plane.stride);
            break;
        case Role::Width:
            spec.value({}, size.width);
            break;
        case Role::Height:
            spec.value({}, size.height);
            break;
        case Role::State:
            spec.argument(memory.state);
            break;
        case Role::Result:
            spec.argument(result);
            break;
        case Role::Number:
            spec.argument(std::span(values.at(argument.name)));
            break;
        case Role::Table:
            spec.argument(memory.tables[call].at(argument.name));
            break;
        case Role::LocalMemory:
            spec.argument(cl::Local(local_memory_size(values.at(argument.name))));
            break;
        }
    }
    const Size size = frames[Side::Output].size;
    const GroupLimits &limits = form.limits.at(call);
    const Items pixels = {static_cast<size_t>(size.width), static_cast<size_t>(size.height)};
    const auto [global, local] = program.is_pixel_function() ? covering_work_size(pixels, {32, 4}, limits)
                                                             : exact_work_size(signature, wanted_size, size, limits);
    return {.spec = std::move(spec), .items = {global[0], global[1], 1}, .group = local};
}

void UserRunner::restart()
{
    pixels_.forget();
    raw_.forget();
    memory_ = {};
}

} // namespace gstcl
