// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/geometry.hpp"
#include "nodes/user/signature.hpp"

#include <optional>

namespace gstcl {

// Work-items across and down.
using Items = std::array<size_t, 2>;

// What global-size and local-size ask for one kernel.
struct WantedSize {
    std::optional<Items> global;
    std::optional<Items> local;
};

// Returns the sizes for each of that many kernels. Throws if the numbers are not valid sizes.
std::vector<WantedSize> wanted_sizes(const std::vector<double> &global, const std::vector<double> &local,
                                     size_t kernels);

// The largest work-group that a device takes for a kernel.
struct GroupLimits {
    static GroupLimits of(const cl::Kernel &kernel, const cl::Device &device);

    size_t items = 1;
    Items sides = {1, 1};
};

struct WorkSize {
    Items global;
    Items local;
};

// Exactly what is wanted, or by default the picture's size. Throws if the sizes fit neither each other nor the limits.
WorkSize exact_work_size(const Signature &signature, const WantedSize &wanted, Size picture, const GroupLimits &limits);

// For a kernel that checks its own bounds: at least `items`, in groups of `group` if the limits allow.
WorkSize covering_work_size(Items items, Items group, const GroupLimits &limits);

} // namespace gstcl
