// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "bench.hpp"

#include <chrono>

namespace gstcl::doctor {

struct Timing {
    // The median time from pushing a frame until the CPU can read its output.
    double frame_ms = 0;
    // The mean of the whole process's CPU time for a frame, on all cores together.
    double cpu_ms = 0;
    // Of the plugin's element after the last frame; null for other elements.
    Owned<GstStructure> stats;
};

// Times frames of noise, one after the other, for about `duration`. Compiling, importing and allocating are over before
// the clock starts. The input is raw video in the heap's dma-bufs, or in ordinary memory if `heap` is null. Throws if
// the conversion fails.
Timing time_conversion(const BenchJob &job, const Heap *heap,
                       std::chrono::milliseconds duration = std::chrono::milliseconds(500));

} // namespace gstcl::doctor
