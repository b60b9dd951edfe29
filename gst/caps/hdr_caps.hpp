// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/caps_styles.hpp"

#include <gst/video/video.h>

namespace gstcl {

// Whether the structure has a single colorimetry whose transfer function is PQ or HLG.
bool is_hdr(const GstStructure *structure);

enum class ToneMapping { Auto, Sdr, None };

// Whether HDR input should leave as SDR in this format, if downstream takes either.
bool prefers_sdr(ToneMapping mode, const GstVideoFormatInfo &from, const GstVideoFormatInfo &to);

// Removes the candidates that allow only HDR, unless none would be left.
void drop_hdr_candidates(std::vector<StyledStructure> &candidates);

// Narrows the structure to its SDR colorimetries. If it allows only HDR, it stays as it is and this returns false.
bool keep_sdr_tags(GstStructure *structure);

// The colorimetry that tone mapping aims at if downstream has no wishes.
const char *sdr_colorimetry(const GstVideoFormatInfo &format);

// Removes what describes the mastering display and the light levels.
void remove_hdr_fields(GstStructure *structure);

} // namespace gstcl
