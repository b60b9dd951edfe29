// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/api.hpp"

namespace gstcl {

// Whether the driver says that it has the Khronos import of dma-bufs. Some have it and do not say so.
bool advertises_khr_import(const cl::Device &device);

} // namespace gstcl
