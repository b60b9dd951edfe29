// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "settings/file_value.hpp"
#include "settings/job.hpp"

namespace gstcl {

// The properties for tone mapping, LUTs, colour balance and weighting by alpha. They are part of PictureSettings.
struct ColourSettings {
    ToneMapping tone_mapping = ToneMapping::Auto;
    FileValue<Lut> lut_location;
    double brightness = 0;
    double contrast = 1;
    double hue = 0;
    double saturation = 1;
    bool weight_by_alpha = false;

    // Throws for a value that cannot be honoured.
    void add_colour(Job &job) const;
    // Adds to the job's warnings.
    static void review_colour(Job &job, const FrameFormat &input, const FrameFormat &output);
};

void install_colour_properties(const PropertyInstaller &add);

} // namespace gstcl
