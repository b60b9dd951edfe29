// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/warp.hpp"

#include <gst/gst.h>

#include <optional>
#include <vector>

namespace gstcl {

// The contents of GstOpenCLMappingMeta: the way back from a picture to the first frame that it was made from.
struct SourceMapping {
    Size source;
    // One for each slot. A slot that shows nothing has spare_slot_mapping.
    std::vector<WayBack> to_source;
    // The buffer is a batch of tensors. Its detections are then still in the pixels of the frame that it was cut from.
    bool batch = false;
};

constexpr Affine spare_slot_mapping = {{0, 0, 0, 0, 0, 0}};

// Returns the meta's description, and registers it the first time.
const GstMetaInfo *mapping_meta_info();
std::optional<SourceMapping> read_mapping_meta(GstBuffer *buffer);
void add_mapping_meta(GstBuffer *buffer, const SourceMapping &mapping);

} // namespace gstcl
