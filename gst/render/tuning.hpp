// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/device.hpp"
#include "plan/plan.hpp"

namespace gstcl {

// How the one kernel source is shaped for a kind of device.
struct Tuning {
    // Pairs of pixels that a work-item handles in a row.
    int lanes = 4;
    // Unaligned vector accesses cost no more than aligned ones.
    bool any_alignment = false;
    // Wide filters go through a line in private memory. It needs 8 lanes.
    bool separable = false;
    // A narrow filter reads each line once. That saves half its work or more, but takes registers and branches, which
    // cost a large GPU more than the work does.
    bool holds_lines = true;
    // The most rows, of the input or the output, that a work-item of the resampling kernel goes down.
    int resample_rows = 8;
    // Work-items across and down. A transposing group is tall, so that it uses up the cache lines that it touches.
    std::array<size_t, 2> group = {32, 2};
    std::array<size_t, 2> transposing_group = {8, 8};

    // The rows that a pass makes at once. Only a wide filter's rows have enough lines in common to gain by it.
    int sharing_rows(const Pass &pass) const
    {
        constexpr int wide_filter_rows = 4;
        return separable || pass.is_narrow() || pass.transposed() ? 1 : wide_filter_rows;
    }
};

Tuning tuning_for(const Device &device);

} // namespace gstcl
