// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "ports/port.hpp"

// This has to come after opencl.hpp, which chooses the version of OpenCL.
#include <gst/opencl/gstopencl.h>

namespace gstcl {

// What is behind a GstOpenCLQueue: a session like an element's, in which the application enqueues the kernels.
// Any thread may call.
class FrameMapper {
public:
    FrameMapper(GstObject *owner, std::shared_ptr<Device> device);

    cl_command_queue queue() const { return session_.queue()(); }
    void set_flushing(bool flushing);

    const GstOpenCLFrame *map(GstBuffer *buffer, GstCaps *caps, Access access);
    // Returns false, and does nothing, unless the frame is mapped here.
    bool unmap(const GstOpenCLFrame *frame);

private:
    // A binder has one staging buffer and acquires each import once, so it serves one mapped frame at a time.
    struct Slot {
        Slot(Session &session, Access access);

        Binder binder;
        Owned<GstCaps> caps;
        // Empty for a tensor.
        std::optional<FrameFormat> format;
        LinearFrame linear;
        GstOpenCLFrame frame = {};
        // These two are set while the frame is mapped. The submission is declared last, so that it ends before the
        // buffer is let go.
        Owned<GstBuffer> buffer;
        std::optional<Submission> submission;
    };

    Slot &free_slot(Access access);

    Session session_;
    // Guards the slots, and gives the session one caller at a time.
    std::mutex mutex_;
    std::list<Slot> slots_;
};

} // namespace gstcl
