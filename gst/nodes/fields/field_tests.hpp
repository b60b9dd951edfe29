// SPDX-License-Identifier: LGPL-2.1-or-later
// The self-tests of the kernels in kernels/fields.
#pragma once

#include "nodes/fields/field_nodes.hpp"
#include "plan/planner.hpp"

namespace gstcl {

// Fast kernels deinterlace noise, and must give exactly what the portable ones do. Those must leave a flat picture as
// it is.
std::function<SelfTest()> deinterlacing_test(const FieldPass &pass, const DeviceTraits &traits);
std::function<SelfTest()> unpacking_test(const Picture &stored, const Planes &source, bool on_cpu);

} // namespace gstcl
