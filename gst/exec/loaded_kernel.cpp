// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/loaded_kernel.hpp"

#include "support/rounding.hpp"

namespace gstcl {
namespace {

// Halves the longer side until the driver takes the group.
GroupSize fit_group(GroupSize group, size_t most, const std::vector<size_t> &sides)
{
    group = {std::min(group[0], sides[0]), std::min(group[1], sides[1])};
    while (group[0] * group[1] > std::max<size_t>(most, 1))
        group[group[0] >= group[1] ? 0 : 1] /= 2;
    return group;
}

} // namespace

LoadedKernel::LoadedKernel(const cl::Program &program, const std::string &name, const cl::Device &device,
                           GroupSize wanted_group)
    : kernel_(program, name.c_str()),
      group_(fit_group(wanted_group, kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device),
                       device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>()))
{
    // A kernel that names its group's size runs with no other.
    if (const auto required = kernel_.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device); required[0] != 0)
        group_ = {required[0], required[1]};
}

cl::Event LoadedKernel::enqueue(const cl::CommandQueue &queue, const Launch &launch)
{
    cl_uint index = 0;
    for (const KernelSpec::Value &value : launch.spec.values())
        kernel_.setArg(index++, value.size, value.bytes.data());
    // An edge is one work-item wide, so its groups stand upright.
    const GroupSize group = launch.is_edge ? GroupSize{1, std::max(group_[0], group_[1])} : group_;
    const auto [across, down, slots] = launch.items;
    cl::Event done;
    queue.enqueueNDRangeKernel(kernel_, cl::NullRange, {round_up(across, group[0]), round_up(down, group[1]), slots},
                               {group[0], group[1], 1}, nullptr, &done);
    return done;
}

} // namespace gstcl
