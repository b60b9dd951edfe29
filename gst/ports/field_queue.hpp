// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/field_caps.hpp"
#include "caps/framing.hpp"
#include "image/shape.hpp"
#include "ports/port.hpp"

#include <deque>

namespace gstcl {

// How a stream is deinterlaced.
struct Deinterlacing {
    // Here `fields` is never Auto: the negotiation has chosen.
    FieldRules rules;
    // The format of the input's buffers.
    FrameFormat stored;

    GstClockTime frame_period() const;
    // How long a frame waits for the fields after it.
    GstClockTime latency() const;
    // The most input buffers that are in use at once.
    guint buffers_in_use() const;
    // The format of the progressive frames that are made.
    FrameFormat progressive() const;
    // Turns the view of an input buffer into that of the frames made from it.
    FrameView progressive_view(FrameView view) const;
};

// An input buffer, for as long as its fields are needed.
struct HeldFrame {
    Owned<GstBuffer> buffer;
    FrameLayout layout;
    // The view of the progressive frame.
    FrameView view;
    // What was to be hidden of the buffer when it came, in the progressive frame's pixels.
    std::vector<Shape> masks;
    HeldAs held;
};

// An output frame that is due: all the fields that it needs have come.
struct DueFrame {
    const HeldFrame &own() const { return *fields[yadif_fields]; }
    // Adds to the present masks those of all the buffers that the frame is made from.
    void add_masks_to(std::vector<Shape> &masks) const;
    // Corrects the times, flags and metas that the output has taken from its own buffer.
    void stamp(GstBuffer *output) const;

    // The buffer of each field, in the order of time. Where the stream has no such field, a nearer one takes its place.
    EachField<const HeldFrame *> fields = {};
    bool is_top = true;
    // Empty for a progressive frame of a mixed stream.
    std::optional<DeinterlaceMethod> method;
    GstClockTime time = GST_CLOCK_TIME_NONE;
    GstClockTime duration = GST_CLOCK_TIME_NONE;
    bool doubles_rate = false;
    // How many output frames were made from the same buffer before this one.
    int index = 0;
};

// The latest fields of a stream, in the order in which they are shown. It calls no OpenCL.
//
// A run is a stretch of fields that follow one another. No frame is made of fields from two runs.
class FieldQueue {
public:
    // `how` may change only between runs. Any frame that was due and has not been taken is discarded.
    void add(HeldFrame frame, const Deinterlacing &how, bool plays_backwards);
    // Says that no more fields of this run will come, which makes all waiting frames due.
    void end_run();
    // Lets all buffers go.
    void clear();
    // Goes on as if the buffer had never come.
    void remove(const HeldFrame &frame);

    // Returns the next frame if it is due. Its pointers are valid until the queue is changed.
    std::optional<DueFrame> due() const;
    void pop();
    void skip_due();
    // The timestamp of the next output frame, whether it is due or not.
    GstClockTime next_time() const;

private:
    struct Field {
        std::shared_ptr<const HeldFrame> frame;
        // The field's number in the stream. It jumps between runs, so that fields of two runs are never neighbours.
        int64_t position = 0;
        // Its buffer has the rows of the other field too.
        bool has_both = false;
        // Whether an output frame is still to be made for this field.
        bool is_awaited = false;
        // The frame for this field, without its `fields`, which due() fills in.
        DueFrame output;
    };

    bool is_top_first(GstBuffer *buffer, const Deinterlacing &how) const;
    GstClockTime duration_of(GstBuffer *buffer, int fields, const Deinterlacing &how) const;
    size_t free_index() const;
    const Field *next_awaited() const;
    const HeldFrame *neighbour(const Field &field, int distance) const;
    void release_unneeded();

    std::deque<Field> fields_;
    // How many fields to each side a frame needs.
    int reach_ = 0;
    // The position of the next field.
    int64_t end_ = 0;
    uint64_t serial_ = 0;
    // The time and the parity of the latest buffer. They are used if the next one has no duration or no field flags.
    GstClockTime last_time_ = GST_CLOCK_TIME_NONE;
    bool last_was_top_ = false;
};

} // namespace gstcl
