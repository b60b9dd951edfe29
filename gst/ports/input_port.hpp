// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/framing.hpp"
#include "metas/detections.hpp"
#include "ports/port.hpp"

namespace gstcl {

// A fault of one input buffer. That frame is dropped, and the stream goes on.
struct BadFrame : Error {
    explicit BadFrame(const Error &cause) : Error(Kind::Buffer, cause.what()) {}
};

// A sink pad: what its buffers say of themselves, their way to the device, and the pool that upstream is offered.
// Whatever takes a buffer throws BadFrame if that buffer is at fault.
class InputPort : public Port {
public:
    InputPort(GstPad *pad, Session &session) : Port(pad, session, Access::Read) {}

    void stop();

    // `stride` is the value of input-stride.
    FrameLayout layout_of(GstBuffer *buffer, const FrameFormat &format, int stride);
    // Finds the layout as layout_of() does, and checks that the buffer is large enough for it.
    Frame frame_of(GstBuffer *buffer, const FrameFormat &format, int stride);
    // `slots` are the detections that fill a batch.
    static FrameView view_of(const Frame &frame, std::span<const Detection> slots = {});
    Planes bind(Submission &submission, const Frame &frame, KnownTiles known = KnownTiles::OfFormat);

    // Call one of these for each frame. drop() warns, and throws at the end of a long run of bad frames.
    void count_good_frame();
    void drop(const BadFrame &fault);
    // For the end of the stream. Throws if it had bad frames and no others.
    void check_not_all_dropped() const;

    struct Proposal {
        // Downstream's answer to the element's own query, from which metas are offered to upstream too. Null if the
        // input's metas do not go on downstream.
        GstQuery *downstream = nullptr;
        bool takes_crop_metas = false;
        guint buffers_in_use = 1;
    };

    // Answers upstream's allocation query.
    void propose_allocation(GstQuery *query, const Proposal &proposal);

private:
    struct Drops {
        uint64_t total = 0;
        unsigned in_a_row = 0;
        unsigned warnings = 0;
        std::string last_cause;
        bool saw_good_frame = false;
    };

    Drops drops_;
    // The value of input-stride that the last good buffer fitted.
    int proven_stride_ = 0;
};

// Whether the caps are fixed video caps, of which parse_frame_format() can say what is wrong.
bool describes_a_frame(const GstCaps *caps);

// Whether the buffer holds no frame and only stands for a stretch of time.
bool is_empty_gap(GstBuffer *buffer);

// Removes from the answer to a sink pad's caps query those caps under which the upstream element would send tiled
// frames that the device could only copy. `filter` is the query's filter, or null.
Owned<GstCaps> without_costly_tiles(GstCaps *answer, GstPad *sink_pad, const GstCaps *filter, const Session &session,
                                    ImportMode mode);

} // namespace gstcl
