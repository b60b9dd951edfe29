// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/kernel_choice.hpp"
#include "opencl/device.hpp"
#include "plan/planner.hpp"

namespace gstcl {

// Has the order run the variant's self-test if the device's compiler is unknown. With `warms_up`, the kernels are
// launched once in any case, because some drivers compile again at the first launch.
void add_self_test(KernelCache::Order &order, const Variant &variant, const Device &device, const KernelChoice &choice,
                   bool warms_up);

} // namespace gstcl
