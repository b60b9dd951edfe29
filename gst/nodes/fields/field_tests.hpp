// SPDX-License-Identifier: LGPL-2.1-or-later
// The self-test of the kernel in kernels/fields.
#pragma once

#include "nodes/fields/field_nodes.hpp"
#include "plan/planner.hpp"

namespace gstcl {

// Fast kernels deinterlace noise, and must give exactly what the portable ones do. Those must leave a flat picture as
// it is.
std::function<SelfTest()> deinterlacing_test(const FieldPass &pass, const DeviceTraits &traits);

} // namespace gstcl
