// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/kernel_spec.hpp"

namespace gstcl {

// The OpenCL C of the program that has this one kernel.
std::string program_text(const KernelSpec &spec);

} // namespace gstcl
