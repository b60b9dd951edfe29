// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/frame_layout.hpp"
#include "nodes/convert/step.hpp"

namespace gstcl {

// What a step should give, computed slowly on the host. It knows the formats that the fast kernels take.

struct HostPicture {
    FrameLayout layout;
    std::vector<uint8_t> bytes;
};

// Random samples, which are the same on every run.
HostPicture noise_for(const Picture &picture, const FrameLayout &layout);

// Describes the first sample of the output that is off by more than one level and `tolerance` of the whole range.
// Empty if there is none. The input is in the step's sampled format.
std::string first_difference(const Step &step, const HostPicture &input, const HostPicture &output, double tolerance);

} // namespace gstcl
