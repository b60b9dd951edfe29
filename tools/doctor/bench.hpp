// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "dmabuf/heap.hpp"
#include "image/geometry.hpp"
#include "support/owned.hpp"

namespace gstcl::doctor {

// Elements as in a launch line, and the fixed caps on either side of them.
struct BenchJob {
    std::string line;
    std::string input_caps;
    std::string output_caps;
};

// A conversion between pads of our own, so that the doctor needs no source or sink from another plugin.
class Bench {
public:
    // Throws if an element is missing.
    explicit Bench(const BenchJob &job);
    Bench(const Bench &) = delete;
    Bench &operator=(const Bench &) = delete;
    ~Bench();

    // Throws with the bus's messages if nothing comes out.
    Owned<GstBuffer> convert(GstBuffer *input);
    // Takes the errors and warnings off the bus.
    std::string messages() const;
    // Null unless the line is one of the plugin's elements.
    Owned<GstStructure> stats() const;

private:
    static GstFlowReturn keep_output(GstPad *pad, GstObject *, GstBuffer *buffer);

    Owned<GstElement> element_;
    Owned<GstBus> bus_;
    Owned<GstPad> feed_;
    Owned<GstPad> drain_;
    Owned<GstBuffer> output_;
};

std::string video_caps(const char *format, Size size);

// The properties that put an element on this device and, unless `heap` is null, its output into that heap.
std::string placement_properties(const std::string &device, const Heap *heap);

// A dma-buf of the heap, or ordinary memory without one.
Owned<GstBuffer> allocate_frame(size_t bytes, const Heap *heap);

} // namespace gstcl::doctor
