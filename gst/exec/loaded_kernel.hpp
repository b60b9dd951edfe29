// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/kernel_choice.hpp"
#include "nodes/convert/launches.hpp"

namespace gstcl {

// A kernel object, which serves every launch whose spec has its signature.
class LoadedKernel {
public:
    LoadedKernel(const cl::Program &program, const std::string &name, const cl::Device &device, GroupSize wanted_group);

    cl::Event enqueue(const cl::CommandQueue &queue, const Launch &launch);

private:
    cl::Kernel kernel_;
    GroupSize group_;
};

} // namespace gstcl
