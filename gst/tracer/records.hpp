// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/owned.hpp"

#include <vector>

namespace gstcl {

// One record for each of our elements in the pipeline, for each of their pads that has stats, and for each video link.
// They are in the order in which frames flow. Any thread may call this.
std::vector<Owned<GstStructure>> records_of(GstBin *pipeline);

} // namespace gstcl
