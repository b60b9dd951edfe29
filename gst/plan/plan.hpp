// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/kernel_spec.hpp"

#include <functional>

namespace gstcl {

// Work-items across and down.
using GroupSize = std::array<size_t, 2>;

// One launch of a kernel.
struct Node {
    KernelSpec spec;
    // Across, down and slots. The executor rounds them up to whole work-groups.
    std::array<size_t, 3> items = {};
    // Neighbouring work-items across read different rows.
    bool transposed = false;
    // It makes only the last pixels of each row.
    bool is_edge = false;
    // Set if the kernel must have exactly this work-group.
    std::optional<GroupSize> group;
};

using Nodes = std::vector<Node>;
using Bytes = std::vector<uint8_t>;

// All that the device does for one output frame.
struct Plan {
    struct Readback {
        Resource from;
        Bytes *to;
    };

    // They run in this order.
    Nodes nodes;
    // What the host reads once the nodes have run.
    std::vector<Readback> readbacks;
    // Called if the plan has run to its end. What lasts from frame to frame changes only here, so a plan that fails or
    // never runs leaves no trace.
    std::vector<std::function<void()>> when_done;
    // The kind of kernel that makes the picture, for the stats.
    std::string_view kernels;
};

std::array<size_t, 3> items_of(int across, int down, int slots = 1);

// A line for each node, with its kernel's name and its work-items.
std::string to_string(const Plan &plan);

} // namespace gstcl
