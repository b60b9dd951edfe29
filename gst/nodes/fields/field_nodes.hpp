// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/fields. Nothing here calls OpenCL.
#pragma once

#include "nodes/fields/deinterlacing.hpp"
#include "plan/device_traits.hpp"
#include "plan/plan.hpp"

namespace gstcl {

// One progressive frame, and the fields that it is made of. All are in its format.
struct FieldPass {
    const Picture *picture = nullptr;
    DeinterlaceMethod method = DeinterlaceMethod::Yadif;
    // The frame's own field has the even rows.
    bool is_top = true;
    // Each field has planes of its own, with half the rows. Otherwise its planes are those of a whole frame.
    bool are_separate = false;
    EachField<Planes> fields;
    Planes target;
};

// One for each plane. A plane whose size or alignment does not suit the fast kernel gets the portable one.
Nodes field_nodes(const FieldPass &pass, const DeviceTraits &traits);
bool is_fast_field_node(const Node &node);

} // namespace gstcl
