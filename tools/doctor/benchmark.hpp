// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "bench.hpp"
#include "report.hpp"

namespace gstcl::doctor {

// One job, as the plugin does it and as GStreamer's own elements do.
struct CommonJob {
    std::string name;
    // The line is one element, so more properties can be appended.
    BenchJob opencl;
    BenchJob stock;
    // --tune times only a few jobs, since each has to be compiled for every kind of kernel.
    bool is_tuned_for = false;
};

// What cameras, encoders, screens and models most often need, from frames of this size.
std::vector<CommonJob> common_jobs(Size size);

// A record for each of those jobs. With a heap the plugin's frames are its dma-bufs. The stock elements always get
// ordinary memory, which is the fastest for them.
std::vector<Record> run_benchmark(const std::string &device, Size size, const Heap *heap);

} // namespace gstcl::doctor
