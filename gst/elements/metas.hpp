// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/frame_format.hpp"

namespace gstcl {

// Where the input's picture went.
struct Movement {
    const FrameFormat &input;
    const FrameFormat &output;
    // The input's whole frame, which a crop meta may make larger than its caps say.
    Size frame;
    const std::vector<Placement> &placements;
    bool batch = false;
    // The pixels are a user's, so the element cannot say where they came from, and it consumes no crop meta.
    bool by_user = false;
};

// Gives the output those of the input's metas that still hold, moved with the picture, and the mapping meta.
void carry_metas(GstBuffer *input, GstBuffer *output, const Movement &movement);

// Whether upstream may be told that downstream reads this meta.
bool can_carry(GType api);

} // namespace gstcl
