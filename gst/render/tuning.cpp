// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/tuning.hpp"

#include "support/error.hpp"

#include <glib.h>

namespace gstcl {

Tuning tuning_for(const Device &device)
{
    constexpr Tuning cpu = {.lanes = 8,
                            .any_alignment = true,
                            .separable = true,
                            .resample_rows = 12,
                            .group = {64, 1},
                            .transposing_group = {2, 16}};
    constexpr Tuning scalar_gpu = {.lanes = 2, .holds_lines = false, .group = {32, 4}, .transposing_group = {8, 16}};
    constexpr Tuning vector_gpu = {};

    const char *forced = g_getenv("GST_OPENCL_LANES");
    if (!forced || !*forced)
        return device.is_cpu() ? cpu : device.description().shares_memory ? vector_gpu : scalar_gpu;
    for (Tuning tuning : {cpu, scalar_gpu, vector_gpu}) {
        tuning.any_alignment = tuning.any_alignment && device.is_cpu();
        if (concat(tuning.lanes) == forced)
            return tuning;
    }
    throw Error(Error::Kind::Settings, "GST_OPENCL_LANES=", forced,
                " is no number of lanes. Set it to 2, 4 or 8, or unset it.");
}

} // namespace gstcl
