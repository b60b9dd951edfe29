// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/frame_spec.hpp"

namespace gstcl {

KernelSpec frame_spec(bool forces_inlining, const FrameArgument &source, const FrameArgument &target)
{
    static constexpr std::array source_names = {"src0", "src1", "src2", "src3"};
    static constexpr std::array target_names = {"dst0", "dst1", "dst2", "dst3"};
    KernelSpec spec;
    spec.define("FORCES_INLINING", forces_inlining);
    for (int p = 0; p < source.count; p++)
        spec.memory("global const uchar *", source_names[p], source.planes[p].buffer);
    for (int p = 0; p < target.count; p++)
        spec.memory("global uchar *", target_names[p], target.planes[p].buffer);
    if (source.count > 0) {
        spec.value("src_offset", source.planes.offsets());
        spec.value("src_stride", source.planes.strides());
    }
    if (target.count > 0) {
        spec.value("dst_offset", target.planes.offsets());
        spec.value("dst_stride", target.planes.strides());
    }
    return spec;
}

} // namespace gstcl
