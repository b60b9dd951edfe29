// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties that hide parts of the input.
#pragma once

#include "caps/measured_size.hpp"
#include "settings/job.hpp"
#include "settings/properties.hpp"

namespace gstcl {

// The value of `masks`. Each time that the property is set, even to the same numbers, it is a new value.
struct MaskEntries : NumberLists {
    MaskScaling scaling;

    bool operator==(const MaskEntries &other) const { return scaling == other.scaling || (empty() && other.empty()); }
};

void from_value(const GValue *value, MaskEntries &member);

struct MaskSettings {
    MaskEntries masks;
    MaskStyle mask_style = MaskStyle::Fill;
    unsigned mask_argb = 0;
    std::string mask_regions;
    double mask_margin = 0.1;

    // Throws for an entry that is no rectangle or polygon. The job must have its border's colour already.
    void add_masks(Job &job) const;
    // Scales the job's masks to the input, and warns of those that do not suit it.
    void fit_masks(Job &job, Size input) const;
};

void install_mask_properties(const PropertyInstaller &add);

} // namespace gstcl
