// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/linear_frame.hpp"

#include "nodes/tiles/tile_copy.hpp"
#include "support/log.hpp"

namespace gstcl {

const Planes &LinearFrame::stand_in_for(const Picture &tiled, const Planes &planes, Access access,
                                        Submission &submission, uint64_t serial)
{
    if (tiled.format.tiling.value().splits_samples())
        throw Error(Error::Kind::Caps, tiled.format.name,
                    " has no form with plain rows, which this kernel needs. Put a clconvert to P010_10LE before it.");
    if (tiled.format.name != tiled_.format.name || tiled.size != tiled_.size) {
        // If the allocation fails, the next frame tries again.
        tiled_ = {};
        linear_ = tiled;
        linear_.format = without_tiles(tiled.format);
        allocate(submission.session());
        tiled_ = tiled;
        GST_INFO_OBJECT(submission.session().owner(), "%s takes one more pass on the device, through plain rows",
                        tiled.format.name.c_str());
    }
    if (access == Access::Write) {
        submission.add_last([this, planes](Planner &planner) {
            add_tile_copy(planner, {linear_, planes_, tiled_, planes});
        });
    } else if (serial == 0 || serial != serial_) {
        serial_ = 0;
        add_tile_copy(submission.planner(), {tiled_, planes, linear_, planes_});
        submission.planner().when_done([this, serial] { serial_ = serial; });
    }
    return planes_;
}

// Each plane has a buffer of its own, since some kernels need planes that begin at a buffer's start.
void LinearFrame::allocate(const Session &session)
{
    serial_ = 0;
    const FrameLayout layout = packed_layout(linear_.format, linear_.size, own_row_align);
    for (int plane = 0; plane < linear_.format.planes; plane++) {
        const int stride = layout.planes[plane].stride;
        const size_t bytes = static_cast<size_t>(stride) * plane_rows(linear_.format, plane, linear_.size.height);
        buffers_[plane] = session.device()->create_buffer(bytes);
        // Whatever a user's kernel leaves unwritten goes into the output too.
        session.queue().enqueueFillBuffer(buffers_[plane], cl_uchar{0}, 0, bytes);
        planes_[plane] = {{buffers_[plane]()}, 0, stride};
    }
}

} // namespace gstcl
