// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/port.hpp"

#include "memory/modifiers.hpp"
#include "ports/bus.hpp"
#include "support/log.hpp"

namespace gstcl {

Picture Frame::stored_picture() const
{
    Picture picture = format.picture;
    picture.format = with_modifier(picture.format, modifier);
    picture.size = layout.size;
    return picture;
}

void Port::forget_recent_imports()
{
    if (binder_)
        binder_->cache().forget_recent();
}

void Port::set_policy(const MemoryPolicy &policy, bool require_zero_copy)
{
    require_zero_copy_ = require_zero_copy;
    if (policy == policy_)
        return;
    policy_ = policy;
    binder_.reset();
}

Planes Port::bind(Submission &submission, const Frame &frame, KnownTiles known)
{
    if (!binder_)
        binder_ = std::make_unique<Binder>(GST_OBJECT_CAST(pad_), session_.device(), session_.queue(), access_);
    const BoundFrame &bound = submission.bind(*binder_, frame.buffer, frame.spans, policy_, frame.held);
    if (std::exchange(path_, bound.path()) != bound.path())
        GST_INFO_OBJECT(pad_, "%s path: %s %s", access_ == Access::Read ? "input" : "output", to_string(path_),
                        bound.copy_reason().c_str());
    if (path_ == Path::Copy)
        report_copy(bound);

    if (frame.modifier != 0 ? known != KnownTiles::All
                            : frame.format.picture.format.tiling && known == KnownTiles::None)
        return linear_frames_[frame.held.index].stand_in_for(frame.stored_picture(), bound.planes(), access_,
                                                             submission, frame.held.serial);
    DevicePlanes planes = bound.planes();
    // A tensor is bound as one span, but the kernels take its channels as planes.
    if (frame.format.is_tensor())
        for (int p = 0; p < frame.format.picture.format.planes; p++) {
            planes[p] = bound.planes()[0];
            planes[p].offset += static_cast<int>(frame.layout.planes[p].offset);
            planes[p].stride = frame.layout.planes[p].stride;
        }
    return planes;
}

void Port::stop()
{
    binder_.reset();
    linear_frames_.clear();
    path_ = Path::None;
}

Allocation Port::allocation() const
{
    return {pad_, session_.device(), policy_, warner_for(session_.owner(), Error::Kind::Memory),
            [this](const std::string &text) { session_.warn_once(Error::Kind::Memory, text); }};
}

void Port::report_copy(const BoundFrame &bound)
{
    const auto text = [&] {
        return concat("The ", access_ == Access::Read ? "input" : "output", " has to be copied for ",
                      session_.device()->description().name, " (", bound.copy_reason(), "). ");
    };
    if (require_zero_copy_)
        throw Error(Error::Kind::Settings, text(),
                    "require-zero-copy forbids that; gst-opencl-doctor says what would help.");
    if (bound.copies_dmabuf() && policy_.import_mode != ImportMode::Copy)
        session_.warn_once(Error::Kind::Device,
                           concat(text(), "Each copy of a dma-buf costs time; gst-opencl-doctor says what would help."),
                           "a copied dma-buf");
}

} // namespace gstcl
