// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/plan.hpp"
#include "render/tuning.hpp"

namespace gstcl {

namespace kernels {
#include "settings.h"
}
using KernelSettings = kernels::Settings;

// The data of a pass, laid out as the kernels read it.
struct Arguments {
    // Complete but for the planes' offsets and strides, which come with each frame.
    KernelSettings settings = {};
    // A curve or a user's data first, then the taps of each slot.
    std::vector<cl_int> tables;
};

Arguments make_arguments(const Pass &pass, const Options &options, const Tuning &tuning);

} // namespace gstcl
