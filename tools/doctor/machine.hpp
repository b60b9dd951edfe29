// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "dmabuf/heap.hpp"
#include "report.hpp"

namespace gstcl::doctor {

struct HeapSurvey {
    std::vector<Record> records;
    // For each kind of heap, the one that the plugin would pick, if it gives a buffer.
    std::vector<std::shared_ptr<const Heap>> defaults;
};

HeapSurvey survey_heaps();

// The frequency governors of the GPUs that devfreq manages.
std::vector<Record> survey_governors();

} // namespace gstcl::doctor
