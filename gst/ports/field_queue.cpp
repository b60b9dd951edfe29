// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/field_queue.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// Corrects a meta for twice the frame rate. A caption stays on the first of a buffer's frames alone, or it would be
// shown twice. A time code counts frames, so its numbers double.
gboolean follow_double_rate(GstBuffer *, GstMeta **meta, gpointer frame)
{
    const int index = static_cast<const DueFrame *>(frame)->index;
    if ((*meta)->info->api == GST_VIDEO_CAPTION_META_API_TYPE && index > 0) {
        *meta = nullptr;
    } else if ((*meta)->info->api == GST_VIDEO_TIME_CODE_META_API_TYPE) {
        GstVideoTimeCode &code = reinterpret_cast<GstVideoTimeCodeMeta *>(*meta)->tc;
        code.config.fps_n *= 2;
        code.frames = 2 * code.frames + (index > 0 || code.field_count == 2 ? 1 : 0);
    }
    return TRUE;
}

} // namespace

GstClockTime Deinterlacing::frame_period() const
{
    // A stream without a frame rate is taken to have 25 frames a second, the lower of television's two rates.
    const bool has_rate = stored.video && stored.video->fps_n > 0;
    return has_rate ? gst_util_uint64_scale_int_ceil(GST_SECOND, stored.video->fps_d, stored.video->fps_n)
                    : GST_SECOND / 25;
}

GstClockTime Deinterlacing::latency() const
{
    return rules.method == DeinterlaceMethod::Yadif ? frame_period() : 0;
}

guint Deinterlacing::buffers_in_use() const
{
    return rules.method == DeinterlaceMethod::Linear ? 1 : is_one_field(stored) ? 2 * yadif_fields + 1 : 3;
}

FrameFormat Deinterlacing::progressive() const
{
    FrameFormat format = stored;
    format.picture.format = deinterlaced_format(stored.picture.format);
    format.picture.size = size_in_caps(stored);
    if (format.video)
        format.video->interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    return format;
}

FrameView Deinterlacing::progressive_view(FrameView view) const
{
    view.interlaced = false;
    if (stored.video && is_one_field(stored)) {
        view.frame.height =
            view.frame.height == stored.picture.size.height ? stored.video->height : 2 * view.frame.height;
        view.cropped.y *= 2;
        view.cropped.height = std::min(2 * view.cropped.height, view.frame.height - view.cropped.y);
    }
    return view;
}

void DueFrame::add_masks_to(std::vector<Shape> &masks) const
{
    for (auto field = fields.begin(); field != fields.end(); ++field) {
        if (std::find(fields.begin(), field, *field) != field)
            continue;
        // The masks of the properties come first, and have seldom changed.
        const std::vector<Shape> &held = (*field)->masks;
        masks.insert(masks.end(), std::ranges::mismatch(held, masks).in1, held.end());
    }
}

void DueFrame::stamp(GstBuffer *output) const
{
    GST_BUFFER_PTS(output) = time;
    GST_BUFFER_DTS(output) = GST_CLOCK_TIME_NONE;
    GST_BUFFER_DURATION(output) = duration;
    GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                      GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
    if (index > 0)
        GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_RESYNC);
    if (doubles_rate) {
        GST_BUFFER_OFFSET(output) = GST_BUFFER_OFFSET_END(output) = GST_BUFFER_OFFSET_NONE;
        gst_buffer_foreach_meta(output, follow_double_rate, const_cast<DueFrame *>(this));
    }
    if (GstVideoTimeCodeMeta *meta = gst_buffer_get_video_time_code_meta(output)) {
        meta->tc.field_count = 0;
        meta->tc.config.flags =
            static_cast<GstVideoTimeCodeFlags>(meta->tc.config.flags & ~GST_VIDEO_TIME_CODE_FLAGS_INTERLACED);
    }
}

bool FieldQueue::is_top_first(GstBuffer *buffer, const Deinterlacing &how) const
{
    const bool is_flagged = GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF);
    if (GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD))
        return is_flagged;
    const std::optional<GstVideoInfo> &video = how.stored.video;
    // Progressive caps say nothing of an order, and the stock element then takes the top field first.
    const bool by_caps = !video || !GST_VIDEO_INFO_IS_INTERLACED(&*video) ||
                         GST_VIDEO_INFO_FIELD_ORDER(&*video) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
    // If separate fields have no flags, the best guess is that top and bottom alternate.
    if (is_one_field(how.stored) && !is_flagged && serial_ > 1 && !GST_BUFFER_IS_DISCONT(buffer))
        return !last_was_top_;
    return how.rules.order == FieldOrder::Auto ? is_flagged || by_caps : how.rules.order == FieldOrder::TopFirst;
}

GstClockTime FieldQueue::duration_of(GstBuffer *buffer, int fields, const Deinterlacing &how) const
{
    if (GST_BUFFER_DURATION_IS_VALID(buffer))
        return GST_BUFFER_DURATION(buffer);
    const bool has_rate = how.stored.video && how.stored.video->fps_n > 0;
    if (!has_rate && GST_BUFFER_PTS_IS_VALID(buffer) && GST_BUFFER_PTS(buffer) > last_time_)
        return std::min(GST_BUFFER_PTS(buffer) - last_time_, how.frame_period() * fields / 2);
    return how.frame_period() * fields / 2;
}

size_t FieldQueue::free_index() const
{
    size_t index = 0;
    while (std::ranges::any_of(fields_, [index](const Field &field) { return field.frame->held.index == index; }))
        index++;
    return index;
}

void FieldQueue::add(HeldFrame frame, const Deinterlacing &how, bool plays_backwards)
{
    skip_due();
    reach_ = how.rules.method == DeinterlaceMethod::Yadif ? yadif_fields : 0;
    frame.held = {free_index(), ++serial_};
    const auto held = std::make_shared<const HeldFrame>(std::move(frame));
    GstBuffer *buffer = held->buffer.get();

    const bool has_both = !is_one_field(how.stored) && !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD);
    const int count = !has_both ? 1 : GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_RFF) ? 3 : 2;
    const bool is_progressive = has_both && how.rules.mode != DeinterlaceMode::Interlaced && how.stored.video &&
                                how.stored.video->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
                                !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
    // A single field in a stream of whole frames is a run of its own. Taking its neighbours could hold five buffers,
    // and upstream has been told of only three.
    const bool stands_alone = !has_both && !is_one_field(how.stored);
    const bool top_first = is_top_first(buffer, how);
    const bool doubles_rate = how.rules.fields == FieldChoice::All;
    const GstClockTime duration = duration_of(buffer, count, how);
    last_time_ = GST_BUFFER_PTS(buffer);
    last_was_top_ = top_first;

    end_ += stands_alone ? reach_ : 0;
    for (int index = 0, outputs = 0; index < count; index++) {
        const int k = plays_backwards ? count - 1 - index : index;
        DueFrame output = {.is_top = top_first == (k % 2 == 0), .time = last_time_, .doubles_rate = doubles_rate};
        if (!is_progressive)
            output.method = how.rules.method;
        output.duration = has_both ? duration : 2 * duration;
        if (doubles_rate) {
            const GstClockTime start = gst_util_uint64_scale_int(duration, k, count);
            output.time += GST_CLOCK_TIME_IS_VALID(output.time) ? start : 0;
            output.duration = gst_util_uint64_scale_int(duration, k + 1, count) - start;
        }
        const bool is_shown = doubles_rate || (outputs == 0 && output.is_top == (how.rules.fields == FieldChoice::Top));
        output.index = is_shown ? outputs++ : 0;
        fields_.push_back({held, end_++, has_both, is_shown, output});
    }
    end_ += stands_alone ? reach_ : 0;
    release_unneeded();
}

void FieldQueue::end_run()
{
    end_ += reach_;
    last_time_ = GST_CLOCK_TIME_NONE;
    release_unneeded();
}

void FieldQueue::clear()
{
    fields_.clear();
    end_run();
}

void FieldQueue::remove(const HeldFrame &frame)
{
    std::erase_if(fields_, [gone = &frame](const Field &field) { return field.frame.get() == gone; });
    release_unneeded();
}

const FieldQueue::Field *FieldQueue::next_awaited() const
{
    const auto found = std::ranges::find_if(fields_, &Field::is_awaited);
    return found == fields_.end() ? nullptr : &*found;
}

// Returns null if there is no usable field at this distance. After a lost field, the one found there has the wrong
// parity.
const HeldFrame *FieldQueue::neighbour(const Field &field, int distance) const
{
    const auto found = std::ranges::find(fields_, field.position + distance, &Field::position);
    const bool fits = found != fields_.end() && found->frame->layout.size == field.frame->layout.size &&
                      (found->has_both || (found->output.is_top == field.output.is_top) == (distance % 2 == 0));
    return fits ? found->frame.get() : nullptr;
}

std::optional<DueFrame> FieldQueue::due() const
{
    const Field *field = next_awaited();
    if (!field || field->position + reach_ >= end_)
        return std::nullopt;
    DueFrame frame = field->output;
    const HeldFrame *own = field->frame.get();
    frame.fields.fill(own);
    if (frame.method != DeinterlaceMethod::Yadif)
        return frame;
    const auto either = [](const HeldFrame *first, const HeldFrame *second) { return first ? first : second; };
    const HeldFrame *before = neighbour(*field, -1);
    const HeldFrame *after = neighbour(*field, 1);
    if (before || after)
        frame.fields = {either(neighbour(*field, -2), own), either(before, after), own, either(after, before),
                        either(neighbour(*field, 2), own)};
    else
        frame.method = DeinterlaceMethod::Linear;
    return frame;
}

void FieldQueue::pop()
{
    std::ranges::find_if(fields_, &Field::is_awaited)->is_awaited = false;
    release_unneeded();
}

void FieldQueue::skip_due()
{
    while (due())
        pop();
}

GstClockTime FieldQueue::next_time() const
{
    const Field *field = next_awaited();
    return field ? field->output.time : GST_CLOCK_TIME_NONE;
}

void FieldQueue::release_unneeded()
{
    const Field *next = next_awaited();
    const int64_t first_needed = (next ? next->position : end_) - reach_;
    while (!fields_.empty() && fields_.front().position < first_needed)
        fields_.pop_front();
}

} // namespace gstcl
