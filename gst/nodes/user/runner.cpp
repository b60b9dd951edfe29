// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/runner.hpp"

#include "exec/kernel_time.hpp"
#include "nodes/user/program_text.hpp"

#include <utility>

namespace gstcl {

UserRunner::UserRunner(Device &device, const cl::CommandQueue &queue, const Warn &warn,
                       const WhileWaiting &while_waiting)
    : device_(device), queue_(queue), pixels_(device, queue, warn, while_waiting), raw_(device, queue, while_waiting),
      converter_(device, queue, warn, while_waiting)
{
}

void UserRunner::prepare(const std::shared_ptr<const UserTask> &task, const std::shared_ptr<const Scene> &scene,
                         const DevicePlanes &source, const std::optional<DevicePlanes> &target)
{
    const UserProgram &program = *task->program;
    const DevicePlanes output = target.value_or(DevicePlanes{});
    frames_ = program.is_pixel_function() ? pixels_.prepare(program, scene, source, output)
                                          : raw_.prepare(program, *scene, source, output);
    take(task, !program.is_pixel_function() && raw_.launches_as_written());
    const Size size = frames_[Side::Output].size;
    const Items pixels = {static_cast<size_t>(size.width), static_cast<size_t>(size.height)};
    for (size_t i = 0; i < launches_.size(); i++)
        launches_[i].size = program.is_pixel_function() ? covering_work_size(pixels, {32, 4}, launches_[i].limits)
                                                        : exact_work_size(program.signatures[i], task->calls[i].size,
                                                                          size, launches_[i].limits);
    converts_ = target && !program.writes_output();
    if (converts_) {
        converter_.set_scene(scene);
        converter_.prepare(source, output);
    }
}

// Keeps the kernel objects and the tables that the new task shares with the last, since a value may change each frame.
void UserRunner::take(const std::shared_ptr<const UserTask> &task, bool as_written)
{
    if (task == task_ && as_written == as_written_)
        return;
    const UserProgram &program = *task->program;
    const bool same_kernels = task_ && task_->program == task->program && as_written == as_written_;
    std::vector<Launch> launches = same_kernels ? launches_ : std::vector<Launch>(task->calls.size());
    for (size_t i = 0; i < launches.size(); i++) {
        const Signature &signature = program.signatures[i];
        Launch &launch = launches[i];
        if (!same_kernels) {
            launch.kernel = as_written ? cl::Kernel(program.as_written, signature.name.c_str())
                                       : cl::Kernel(program.with_callers, caller_name(i).c_str());
            launch.limits = GroupLimits::of(launch.kernel, device_.handle());
        }
        for (const UserArgument &argument : signature.arguments) {
            if (argument.role != Role::Table)
                continue;
            const Bytes &table = task->calls[i].values.at(argument.name);
            if (!same_kernels || table != task_->calls[i].values.at(argument.name))
                launch.tables[argument.name] = device_.create_buffer(
                    table.size(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, const_cast<uint8_t *>(table.data()));
        }
    }
    launches_ = std::move(launches);
    task_ = task;
    as_written_ = as_written;
}

// The order is the one that program_text.hpp describes.
void UserRunner::set_arguments(size_t call)
{
    Launch &launch = launches_[call];
    const std::map<std::string, Bytes> &values = task_->calls[call].values;
    cl_uint index = 0;
    const auto set = [&](const auto &...value) { launch.kernel.setArg(index++, value...); };
    for (const UserArgument &argument : task_->program->signatures[call].arguments) {
        const auto &[planes, size] = frames_[argument.side];
        const DevicePlane &plane = planes[argument.plane];
        switch (argument.role) {
        case Role::Picture:
        case Role::Position:
            set(sizeof(cl_mem), &plane.buffer);
            set(cl_int4{{size.width, size.height, plane.stride / working_pixel_bytes, 0}});
            break;
        case Role::Plane:
            set(sizeof(cl_mem), &plane.buffer);
            if (!as_written_)
                set(plane.offset);
            break;
        case Role::Stride:
            set(plane.stride);
            break;
        case Role::Width:
            set(size.width);
            break;
        case Role::Height:
            set(size.height);
            break;
        case Role::State:
            set(state_.buffer);
            break;
        case Role::Result:
            set(device_result_.buffer);
            break;
        case Role::Number:
            set(values.at(argument.name).size(), values.at(argument.name).data());
            break;
        case Role::Table:
            set(launch.tables.at(argument.name));
            break;
        case Role::LocalMemory:
            set(cl::Local(local_memory_size(values.at(argument.name))));
            break;
        }
    }
}

void UserRunner::enqueue()
{
    const auto zero = [this](const SizedBuffer &memory) {
        if (memory.size > 0)
            queue_.enqueueFillBuffer(memory.buffer, cl_uchar{0}, 0, memory.size);
    };
    running_.clear();
    // The state is zeroed when the code changes, since other code may give the same bytes another meaning.
    const bool owns_state = std::exchange(state_owner_, {}).lock() == task_->program;
    if (state_.resize(device_, task_->state_size) || !owns_state)
        zero(state_);
    state_owner_ = task_->program;
    device_result_.resize(device_, task_->result_size);
    zero(device_result_);

    if (is_pixel_function())
        pixels_.enqueue_before();
    else
        raw_.enqueue_before(running_);
    for (size_t i = 0; i < launches_.size(); i++) {
        set_arguments(i);
        running_.push_back(enqueue_kernel(queue_, launches_[i].kernel, launches_[i].size));
    }
    if (is_pixel_function())
        pixels_.enqueue_after();
    else
        raw_.enqueue_after(running_);
    if (converts_)
        converter_.enqueue();

    result_.resize(device_result_.size);
    if (!result_.empty())
        queue_.enqueueReadBuffer(device_result_.buffer, CL_FALSE, 0, result_.size(), result_.data());
}

void UserRunner::collect()
{
    own_nanoseconds_ += collect_kernel_time(std::exchange(running_, {}));
    if (converts_)
        converter_.collect();
    if (is_pixel_function()) {
        pixels_.collect();
        raw_.forget();
    } else {
        raw_.collect();
        pixels_.forget();
    }

    if (std::exchange(counted_, task_->program).lock() != task_->program) {
        counts_.programs_built += task_->program->origin == Programs::Origin::Compiler ? 1 : 0;
        counts_.programs_loaded += task_->program->origin == Programs::Origin::Disk ? 1 : 0;
    }
    counts_.kernel_nanoseconds =
        own_nanoseconds_ + pixels_.kernel_nanoseconds() + converter_.counts().kernel_nanoseconds;
    counts_.kernels = is_pixel_function() ? pixels_.kernels() : "raw";
}

void UserRunner::restart()
{
    pixels_.forget();
    raw_.forget();
    state_.clear();
}

} // namespace gstcl
