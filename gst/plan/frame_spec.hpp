// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/kernel_spec.hpp"

namespace gstcl {

// The first `count` planes of a frame, as a kernel's source or target.
struct FrameArgument {
    const Planes &planes;
    int count = 0;
};

// What every kernel begins with: the buffers, offsets and strides of its two frames, as in kernels/frames.cl.
KernelSpec frame_spec(bool forces_inlining, const FrameArgument &source, const FrameArgument &target);

} // namespace gstcl
