// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/api.hpp"

#include <vector>

namespace gstcl {

// The nanoseconds that these kernels ran for. Call once their queue has finished. Throws if one of them failed.
uint64_t collect_kernel_time(const std::vector<cl::Event> &kernels);

} // namespace gstcl
