// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/executor.hpp"

#include "support/log.hpp"
#include "support/rounding.hpp"

#include <utility>

namespace gstcl {
namespace {

// A kernel object keeps its program in memory, and a stream may go through any number of formats.
constexpr size_t most_kernel_objects = 64;

// Halves the longer side until the driver takes the group.
GroupSize fit_group(GroupSize group, size_t most, const std::vector<size_t> &sides)
{
    group = {std::min(group[0], sides[0]), std::min(group[1], sides[1])};
    while (group[0] * group[1] > std::max<size_t>(most, 1))
        group[group[0] >= group[1] ? 0 : 1] /= 2;
    return group;
}

std::vector<const Resource *> own_resources_of(const Plan &plan)
{
    std::vector<const Resource *> resources;
    for (const Node &node : plan.nodes)
        for (const KernelSpec::Value &value : node.spec.values())
            if (const auto *resource = std::get_if<Resource>(&value.argument); resource && !resource->handle)
                resources.push_back(resource);
    return resources;
}

// A statistic that the driver does not have is no reason to stop.
cl_ulong duration_of(const cl::Event &event)
try {
    return event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
} catch (const cl::Error &failure) {
    if (failure.err() != CL_PROFILING_INFO_NOT_AVAILABLE)
        throw;
    GST_DEBUG("kernel-time misses a kernel, whose times the driver does not have");
    return 0;
}

} // namespace

Executor::Executor(cl::Context context, cl::Device device, cl::CommandQueue queue, const KernelChoice &choice,
                   FindProgram find_program)
    : context_(std::move(context)), device_(std::move(device)), queue_(std::move(queue)), choice_(choice),
      find_program_(std::move(find_program)), buffers_(context_, device_, queue_)
{
}

void Executor::enqueue(const Plan &plan)
{
    running_.clear();
    // A user's code does not come back once it has been edited.
    std::erase_if(kernels_, [&plan](const auto &entry) {
        return entry.second.is_users &&
               std::ranges::none_of(plan.nodes, [&](const Node &node) { return node.spec.signature() == entry.first; });
    });
    if (kernels_.size() > most_kernel_objects)
        kernels_.clear();
    buffers_.make_room(own_resources_of(plan));
    for (const Node &node : plan.nodes)
        launch(node);
    for (const auto &[from, to] : plan.readbacks) {
        to->resize(from.bytes);
        queue_.enqueueReadBuffer(cl::Buffer(buffers_.handle_of(from), true), CL_FALSE, 0, to->size(), to->data());
    }
}

Executor::Kernel &Executor::kernel_for(const Node &node)
{
    const KernelSpec &spec = node.spec;
    if (const auto known = kernels_.find(spec.signature()); known != kernels_.end())
        return known->second;
    Kernel kernel = {cl::Kernel(spec.program()() ? spec.program() : find_program_(spec), spec.kernel_name().c_str())};
    kernel.is_users = spec.program()() != nullptr;
    kernel.group = fit_group(node.transposed ? choice_.transposing_group() : choice_.group,
                             kernel.handle.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_),
                             device_.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>());
    return kernels_.emplace(spec.signature(), std::move(kernel)).first->second;
}

void Executor::launch(const Node &node)
{
    Kernel &kernel = kernel_for(node);
    // The queue keeps these until it has finished. Kept any longer, they would keep their frame's memory.
    std::vector<cl::Image2D> images;
    cl_uint index = 0;
    const auto set = [&](const auto &...value) { kernel.handle.setArg(index++, value...); };
    for (const KernelSpec::Value &value : node.spec.values()) {
        const KernelSpec::Argument &argument = value.argument;
        if (const auto *number = std::get_if<KernelSpec::Number>(&argument)) {
            set(number->size, number->bytes.data());
        } else if (const auto *resource = std::get_if<Resource>(&argument)) {
            const cl_mem handle = buffers_.handle_of(*resource);
            set(sizeof(cl_mem), &handle);
        } else if (const auto *image = std::get_if<KernelSpec::Image>(&argument)) {
            const auto &[buffer, offset, stride] = image->plane;
            set(images.emplace_back(
                ImageViews::create(context_, {buffers_.handle_of(buffer), offset, stride}, image->texels)));
        } else if (const auto *bytes = std::get_if<std::span<const uint8_t>>(&argument)) {
            set(bytes->size(), bytes->data());
        } else {
            set(std::get<cl::LocalSpaceArg>(argument));
        }
    }
    // An edge is one work-item wide, so its groups stand upright.
    const GroupSize group =
        node.group.value_or(node.is_edge ? GroupSize{1, std::max(kernel.group[0], kernel.group[1])} : kernel.group);
    const auto [across, down, slots] = node.items;
    const cl::NDRange items(round_up(across, group[0]), round_up(down, group[1]), slots);
    // A user's kernel is launched in two dimensions, and may ask for their number.
    queue_.enqueueNDRangeKernel(kernel.handle, cl::NullRange, kernel.is_users ? cl::NDRange(items[0], items[1]) : items,
                                kernel.is_users ? cl::NDRange(group[0], group[1]) : cl::NDRange(group[0], group[1], 1),
                                nullptr, &running_.emplace_back());
}

uint64_t Executor::collect(const Plan &plan)
{
    uint64_t nanoseconds = 0;
    for (const cl::Event &done : std::exchange(running_, {})) {
        // clFinish succeeds even after a kernel has failed, and NVIDIA's may return before the event says that it is
        // over.
        const cl_int status = done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        if (status < 0)
            throw cl::Error(status, "The kernel of clEnqueueNDRangeKernel");
        if (status != CL_COMPLETE)
            done.wait();
        nanoseconds += duration_of(done);
    }
    buffers_.confirm();
    for (const auto &function : plan.when_done)
        function();
    return nanoseconds;
}

} // namespace gstcl
