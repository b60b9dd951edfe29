// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/allocation.hpp"
#include "ports/linear_frame.hpp"

namespace gstcl {

// A buffer whose planes are known to lie within it.
struct Frame {
    // Throws if a plane reaches beyond the buffer, or the kernels do not know its tiles.
    Frame(GstBuffer *buffer, const FrameFormat &format, const FrameLayout &layout, HeldAs held = {})
        : buffer(buffer), format(format), layout(layout), modifier(modifier_of(buffer, format)),
          spans(plane_spans(format, layout, modifier)), held(held)
    {
    }

    // The format's picture at the buffer's size, with the modifier's tiles.
    Picture stored_picture() const;

    GstBuffer *buffer;
    const FrameFormat &format;
    FrameLayout layout;
    uint64_t modifier;
    std::vector<PlaneSpan> spans;
    HeldAs held;
};

// The tiles that a kernel can cope with. A frame in any others gets a stand-in with plain rows.
enum class KnownTiles {
    None,
    // Those of GStreamer's tiled formats, which the frame's PixelFormat describes.
    OfFormat,
    // Also those of the frame's modifier.
    All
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

    Planes bind(Submission &submission, const Frame &frame, KnownTiles known = KnownTiles::OfFormat);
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
    // One for each HeldAs::index.
    std::map<size_t, LinearFrame> linear_frames_;
    Path path_ = Path::None;
};

} // namespace gstcl
