// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/caps_styles.hpp"

#include <gst/video/video.h>

namespace gstcl {

// Whether the structure has a single colorimetry whose transfer function is PQ or HLG.
bool is_hdr(const GstStructure *structure);

// Narrows the candidates to their SDR colorimetries, unless none would be left.
void prefer_sdr(std::vector<StyledStructure> &candidates);

// The colorimetry that tone mapping aims at if downstream has no wishes.
const char *sdr_colorimetry(const GstVideoFormatInfo &format);

// Removes what describes the mastering display and the light levels.
void remove_hdr_fields(GstStructure *structure);

} // namespace gstcl
