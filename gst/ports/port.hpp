// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/allocation.hpp"
#include "ports/submission.hpp"

namespace gstcl {

// A buffer whose planes are known to lie within it.
struct Frame {
    // Throws if a plane reaches beyond the buffer.
    Frame(GstBuffer *buffer, const FrameFormat &format, const FrameLayout &layout, HeldAs held = {})
        : buffer(buffer), format(format), layout(layout), spans(plane_spans(format, layout)), held(held)
    {
    }

    GstBuffer *buffer;
    const FrameFormat &format;
    FrameLayout layout;
    std::vector<PlaneSpan> spans;
    HeldAs held;
};

// What InputPort and OutputPort share: a pad's way to the device. Only the streaming thread and state changes call it.
class Port {
public:
    GstPad *pad() const { return pad_; }
    // The port pins the dma-bufs that it saw last. This lets them go, so that their producer can free them.
    void forget_recent_imports();
    // Forgets all imports if the policy is a new one, since they were made under the old.
    void set_policy(const MemoryPolicy &policy, bool require_zero_copy);

protected:
    Port(GstPad *pad, Session &session, Access access) : pad_(pad), session_(session), access_(access) {}
    ~Port() = default;

    DevicePlanes bind(Submission &submission, const Frame &frame);
    // Releases the port's imports and device memory.
    void stop();
    Session &session() const { return session_; }
    const MemoryPolicy &policy() const { return policy_; }
    Allocation allocation() const;

private:
    void report_copy(const BoundFrame &bound);

    GstPad *const pad_;
    Session &session_;
    const Access access_;
    MemoryPolicy policy_;
    bool require_zero_copy_ = false;
    std::unique_ptr<Binder> binder_;
    Path path_ = Path::None;
};

} // namespace gstcl
