// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "settings/job.hpp"
#include "settings/properties.hpp"

namespace gstcl {

// The properties for a raw sensor's samples. They are part of PictureSettings.
struct RawSettings {
    int input_bits = 0;
    unsigned black_level = 0;
    unsigned white_level = 0;
    WhiteBalance white_balance_mode = WhiteBalance::Manual;
    Numbers white_balance = {1, 1, 1};
    Demosaic demosaic = Demosaic::Linear;
    Numbers color_matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    RawTransfer raw_transfer = RawTransfer::None;

    // Throws for a value that cannot be honoured.
    void add_raw_options(Job &job) const;
    // Adds to the job's warnings.
    void review_raw_options(Job &job, const FrameFormat &input) const;
};

void install_raw_properties(const PropertyInstaller &add);

// For Bayer input, returns the colorimetry that the output should prefer to the input's own: the one with
// raw-transfer's curve, or an empty string for the output format's default. Returns nothing if the input's own applies.
std::optional<std::string> developed_colorimetry(const Picture &input, const Options &options);

} // namespace gstcl
