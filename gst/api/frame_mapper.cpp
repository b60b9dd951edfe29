// SPDX-License-Identifier: LGPL-2.1-or-later
#include "api/frame_mapper.hpp"

#include "memory/input_layout.hpp"

#include <algorithm>

namespace gstcl {
namespace {

bool describes_tensor(const GstCaps *caps)
{
    return g_str_has_prefix(gst_structure_get_name(gst_caps_get_structure(caps, 0)), "other/tensor");
}

// Unlike cltensor, the application may have a tensor of any shape and type, such as a model's output.
size_t bytes_of_tensor(const GstCaps *caps)
{
    const auto field = [structure = gst_caps_get_structure(caps, 0)](const std::string &singular) -> std::string {
        const char *value = gst_structure_get_string(structure, concat(singular, "s").c_str());
        value = value ? value : gst_structure_get_string(structure, singular.c_str());
        return value ? value : "";
    };
    const auto factor = [caps](const std::string &digits) {
        guint64 number = 0;
        if (!g_ascii_string_to_unsigned(digits.c_str(), 10, 0, G_MAXINT, &number, nullptr))
            throw Error(Error::Kind::Caps, "The caps ", take_string(gst_caps_to_string(caps)),
                        " do not give the dimensions and the type of one static tensor.");
        // NNStreamer writes 0 for a dimension that is not there.
        return std::max<uint64_t>(number, 1);
    };
    // Each type's name ends in its bits, as in float32.
    const std::string type = field("type");
    uint64_t bytes = factor(type.substr(std::min(type.find_first_of("123456789"), type.size()))) / 8;
    g_auto(GStrv) lengths = g_strsplit(field("dimension").c_str(), ":", -1);
    for (size_t i = 0; i == 0 || lengths[i]; i++)
        if ((bytes *= factor(lengths[i] ? g_strstrip(lengths[i]) : "")) > max_frame_bytes)
            throw Error(Error::Kind::Caps, "The tensor is beyond the limit of 2 GiB. Use smaller dimensions.");
    return bytes;
}

std::vector<PlaneSpan> span_of_tensor(GstBuffer *buffer, const GstCaps *caps)
{
    const size_t bytes = bytes_of_tensor(caps);
    if (bytes == 0 || gst_buffer_get_size(buffer) < bytes)
        throw Error(Error::Kind::Buffer, "A buffer of ", gst_buffer_get_size(buffer),
                    " bytes does not hold a tensor of ", bytes, ". Pass the caps that came with the buffer.");
    return {{.bytes = bytes, .row_bytes = bytes}};
}

FrameLayout layout_for(Access access, GstBuffer *buffer, const FrameFormat &format)
{
    if (access == Access::Write)
        return layout_of(buffer, format);
    return input_layout_of(buffer, format, 0).layout;
}

} // namespace

FrameMapper::Slot::Slot(Session &session, Access access)
    : binder(session.owner(), session.device(), session.queue(), access)
{
}

FrameMapper::FrameMapper(GstObject *owner, std::shared_ptr<Device> device) : session_(owner)
{
    session_.open(std::move(device));
    session_.start();
}

void FrameMapper::set_flushing(bool flushing)
{
    // This comes before the lock is taken, because it ends the wait for a fence in a thread that holds the lock.
    session_.set_flushing(flushing);
    if (!flushing)
        return;
    const std::lock_guard lock(mutex_);
    for (Slot &slot : slots_)
        slot.binder.cache().forget_recent();
}

const GstOpenCLFrame *FrameMapper::map(GstBuffer *buffer, GstCaps *caps, Access access)
{
    const std::lock_guard lock(mutex_);
    if (session_.is_flushing())
        throw Interrupted();
    Slot &slot = free_slot(access);
    if (!slot.caps || !gst_caps_is_strictly_equal(slot.caps.get(), caps)) {
        slot.format = describes_tensor(caps) ? std::nullopt : std::optional(parse_frame_format(caps));
        slot.caps.reset(gst_caps_ref(caps));
        slot.binder.cache().forget_recent();
    }
    const FrameLayout layout = slot.format ? layout_for(access, buffer, *slot.format) : FrameLayout{};
    const auto video = slot.format ? std::make_optional<Frame>(buffer, *slot.format, layout) : std::nullopt;
    const auto spans = video ? video->spans : span_of_tensor(buffer, caps);

    try {
        Submission &submission = slot.submission.emplace(session_);
        const BoundFrame &bound = submission.bind(slot.binder, buffer, spans, {});
        // The application's kernels know only plain rows.
        const Picture stored = video ? video->stored_picture() : Picture{};
        const bool is_tiled = stored.format.tiling.has_value();
        const Planes planes =
            is_tiled ? slot.linear.stand_in_for(stored, bound.planes(), access, submission) : bound.planes();
        if (is_tiled && access == Access::Read)
            submission.enqueue();
        submission.acquire();
        slot.frame = {.buffer = buffer,
                      .width = layout.size.width,
                      .height = layout.size.height,
                      .n_planes = static_cast<guint>(spans.size()),
                      .path = to_string(bound.path()),
                      .copy_reason = bound.path() == Path::Copy ? bound.copy_reason().c_str() : nullptr};
        for (size_t i = 0; i < spans.size(); i++) {
            const Plane &plane = planes[i];
            const size_t bytes = is_tiled ? slot.linear.plane_bytes(static_cast<int>(i)) : spans[i].bytes;
            slot.frame.planes[i] = {plane.buffer.handle, plane.offset, plane.stride, bytes};
        }
    } catch (...) {
        slot.submission.reset();
        throw;
    }
    // The reference is taken only now, because binding may need a writable buffer, and one with two references is not.
    slot.buffer.reset(gst_buffer_ref(buffer));
    return &slot.frame;
}

bool FrameMapper::unmap(const GstOpenCLFrame *frame)
{
    // It is declared before the lock, because freeing a buffer runs the application's code.
    Owned<GstBuffer> buffer;
    const std::lock_guard lock(mutex_);
    const auto slot =
        std::find_if(slots_.begin(), slots_.end(), [frame](const Slot &each) { return &each.frame == frame; });
    if (slot == slots_.end() || !slot->submission)
        return false;
    buffer = std::move(slot->buffer);
    try {
        slot->submission->finish();
    } catch (...) {
        slot->submission.reset();
        throw;
    }
    slot->submission.reset();
    return true;
}

FrameMapper::Slot &FrameMapper::free_slot(Access access)
{
    const auto found = std::find_if(slots_.begin(), slots_.end(), [access](const Slot &slot) {
        return !slot.submission && slot.binder.access() == access;
    });
    return found != slots_.end() ? *found : slots_.emplace_back(session_, access);
}

} // namespace gstcl
