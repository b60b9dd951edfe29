// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/caps_styles.hpp"
#include "ports/port.hpp"

namespace gstcl {

// A source pad: what downstream takes and can read, and the pool of the output buffers.
// It sends the allocation query itself, when the answer is first needed. A flush makes that throw Interrupted.
class OutputPort : public Port {
public:
    OutputPort(GstPad *pad, Session &session) : Port(pad, session, Access::Write) {}

    void stop();

    // Any thread may call these two. Flushing ends the wait for an output buffer.
    void set_flushing(bool flushing);
    // Whether the element is flushing, or its peer downstream.
    bool is_flushing() const;

    // Those of the `possible` caps that downstream takes.
    Owned<GstCaps> query_caps(GstCaps *possible) const;
    // The style of caps to settle on, where the candidates leave a choice.
    CapsStyle preferred_style(const GstCaps *candidates, const MemoryPolicy &policy) const;
    // Call after each negotiation. Even with the same caps, downstream may be another element by now.
    void forget_downstream();
    // Downstream's answer to the allocation query for the pad's caps.
    GstQuery *allocation_answer();
    bool downstream_reads(GType meta_api);
    // Whether an input buffer with this layout may go downstream as it is.
    bool downstream_takes(GstBuffer *buffer, const FrameFormat &format, const FrameLayout &layout);

    // For passthrough, in which upstream may configure and use downstream's pool.
    void leave_pool_to_upstream();
    // Waits for a buffer of the pool.
    Owned<GstBuffer> acquire(const FrameFormat &format);
    using Port::bind;

private:
    void choose_pool(const FrameFormat &format);
    void replace_pool(Owned<GstBufferPool> pool);

    Owned<GstQuery> answer_;
    // What downstream_takes() has learnt since the last negotiation.
    struct V4l2Importer {
        std::optional<FixedLayout> layout;
    };
    std::optional<V4l2Importer> importer_;
    // The device from which the pool's memory can be exported, or -1.
    int v4l2_device_ = -1;
    // The pool was chosen for the present answer.
    bool pool_is_current_ = false;
    // Set after passthrough, in which upstream may have used downstream's pool. Upstream deactivates that pool when it
    // stops using it, even if this port has taken it over by then.
    bool upstream_may_stop_pool_ = false;

    // Guards the pool against set_flushing(). Only the streaming thread replaces it, and so may use it unlocked.
    std::mutex mutex_;
    Owned<GstBufferPool> pool_;
    bool flushing_ = false;
};

} // namespace gstcl
