// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "settings/picture_settings.hpp"

namespace gstcl {

// The properties of the three converters: the picture's, and those of videoconvertscale.
struct ConverterSettings : PictureSettings {
    explicit ConverterSettings(AllowedChanges allowed) : allowed(allowed) {}

    // This is not a property. It is all that differs between the three converters.
    AllowedChanges allowed;

    bool add_borders = true;
    double sharpness = 1;
    double sharpen = 0;
    double envelope = 2;
    GstVideoDitherMethod dither = GST_VIDEO_DITHER_BAYER;
    unsigned dither_quantization = 1;
    GstVideoResamplerMethod chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR;
    GstVideoChromaMode chroma_mode = GST_VIDEO_CHROMA_MODE_FULL;
    GstVideoAlphaMode alpha_mode = GST_VIDEO_ALPHA_MODE_COPY;
    double alpha_value = 1;
    GstVideoMatrixMode matrix_mode = GST_VIDEO_MATRIX_MODE_FULL;
    GstVideoGammaMode gamma_mode = GST_VIDEO_GAMMA_MODE_NONE;
    bool gamma_decode = false;
    GstVideoPrimariesMode primaries_mode = GST_VIDEO_PRIMARIES_MODE_NONE;
    unsigned threads = 1;
    SharedStructure config;

    Job job(const Negotiated *earlier) const override;
    AllowedChanges allowed_changes() const override { return allowed; }
    Framing framing() const override;
};

void install_converter_properties(const PropertyInstaller &add);
// Installs only converter-config, for clcompositor's pads.
void install_converter_config(const PropertyInstaller &add);

} // namespace gstcl
