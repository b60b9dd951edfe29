// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "settings/file_value.hpp"
#include "settings/job.hpp"

namespace gstcl {

// The properties for rotation, lenses, perspective and maps. They are part of PictureSettings.
struct WarpSettings {
    double rotation = 0;
    Numbers camera_matrix;
    Numbers new_camera_matrix;
    LensModel lens_model = LensModel::Pinhole;
    Numbers distortion;
    Numbers perspective;
    FileValue<PixelMap> remap_location;

    // Throws for a value that cannot be honoured.
    void add_warp(Framing &framing) const;
    // Adds to the job's warnings.
    void review_warp(Job &job, const FrameFormat &input, const FrameFormat &output) const;
};

void install_warp_properties(const PropertyInstaller &add);

} // namespace gstcl
