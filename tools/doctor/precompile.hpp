// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "report.hpp"

namespace gstcl::doctor {

// Fills the program cache with the general kernels for each pair of formats, such as "YUY2:NV12". Throws, before it
// builds anything, if a pair is not understood or the cache cannot be written.
std::vector<Record> precompile(const std::string &device, const std::vector<std::string> &pairs);

} // namespace gstcl::doctor
