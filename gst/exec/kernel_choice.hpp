// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/device_choice.hpp"
#include "plan/device_traits.hpp"
#include "plan/plan.hpp"

namespace gstcl {

// The kind of kernel that a device gets, and how its work-items are grouped.
struct KernelChoice {
    KernelKind kind = KernelKind::Portable;
    GroupSize group = {};
    // As in DeviceTraits.
    bool small_blocks = false;

    // A quarter turn has tall groups, so that they use up the cache lines that they touch.
    GroupSize transposing_group() const;
};

KernelKind usual_kind(const DeviceDescription &device);
KernelChoice usual_choice(KernelKind kind);

// What the environment forces, else what gst-opencl-doctor --tune has kept, else what suits this kind of device.
KernelChoice choose_kernels(const DeviceDescription &device);

// Returns false if the program cache cannot be written.
bool keep_kernel_choice(const DeviceDescription &device, const KernelChoice &choice);

// These read and write a value of GST_OPENCL_KERNELS, such as "mobile", "mobile:32x2" or "mobile:32x2:small".
std::optional<KernelChoice> parse_kernel_choice(const std::string &text);
std::string to_string(const KernelChoice &choice);

// Whether the kernels have been tested on this device's driver. PoCL makes other code for each kind of CPU, and
// only that for x86-64 has been.
bool has_known_compiler(const DeviceDescription &device);

} // namespace gstcl
