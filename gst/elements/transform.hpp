// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/frame_drawer.hpp"
#include "elements/negotiator.hpp"
#include "metas/orientation_tags.hpp"

namespace gstcl {

// An element with one input and one output, put together from its parts. elements/base.cpp calls it from
// GstBaseTransform's virtual functions, and turns what it throws into errors on the bus.
class Transform {
public:
    Transform(GstBaseTransform *element, GObjectClass *klass, const Settings &defaults, LiveSettings::Copy copy);

    // Any thread may call these.
    LiveSettings &settings() { return settings_; }
    Negotiator &negotiator() { return negotiator_; }
    const Session &session() const { return session_; }
    bool is_open() const { return session_.is_open(); }
    Stats stats() const { return session_.stats(); }
    GstClockTime latency() const;
    // Returns the event to send on.
    GstEvent *map_navigation(GstEvent *event) const { return drawer_.map_navigation(event); }
    // Flushing ends all waits, and keeps new ones from starting.
    void set_flushing(bool flushing);
    // Whether the element is flushing, or its peer downstream.
    bool is_flushing() const { return output_.is_flushing(); }

    // State changes call these, while no data flows.
    void open() { session_.open(settings_.wanted()->device); }
    void close() { session_.close(); }
    void start();
    void stop();

    // The streaming thread calls these.
    // Negotiates as Negotiator::negotiate() does, and warns if downstream does not agree.
    GstFlowReturn negotiate(GstCaps *input_caps);
    bool answer_allocation(GstQuery *query);
    // Takes note of a serialized event, and may replace it with the one to send on.
    void take_event(Owned<GstEvent> &event);
    // Pushes the deinterlaced frames that are waiting for later fields, and lets their buffers go. It posts any error
    // itself.
    void drain() { push_held_frames(Changes::Follow); }
    // Drains, and also lets go of the input dma-bufs that the imports keep alive.
    void release_producer();
    // Sets the controlled properties to their values at the buffer's time.
    void sync_values(GstBuffer *input);
    // `output` stays null if no frame is ready. If one was, call again with a null input, since more may be.
    GstFlowReturn generate(Owned<GstBuffer> input, GstBuffer **output);
    // Discards the frames that are ready, so that the input buffers that only they need go back to their pool.
    void skip_ready_frames() { fields_.skip_due(); }

private:
    // Whether held frames are drawn with the latest properties and downstream's latest wishes. During a negotiation
    // they are not, since that would start another.
    enum class Changes { Follow, Ignore };

    // Returns false if no property is controlled at that time.
    bool sync_values_at(GstClockTime time);
    // Returns null if the buffer is held for deinterlacing.
    Owned<GstBuffer> make_output(GstBuffer *input);
    void confirm_settings();
    std::optional<Size> meta_crop_of(GstBuffer *input);
    // Whether the buffer may go on as it is, with what is negotiated now.
    bool can_pass(GstBuffer *input);
    GstFlowReturn refuse(const Mismatch &mismatch);

    // A deinterlaced frame leaves later than its buffer comes, because it needs the fields after it.
    void hold(const std::shared_ptr<const Negotiated> &negotiated, const Deinterlacing &how, GstBuffer *input);
    // Returns null if no frame is due. It drops the bad buffers that it meets.
    Owned<GstBuffer> next_due_output(Changes changes);
    void push_held_frames(Changes changes);

    GstBaseTransform *const element_;
    LiveSettings settings_;
    Session session_;
    InputPort input_;
    OutputPort output_;
    Negotiator negotiator_;
    FrameDrawer drawer_;
    OrientationTags tags_;
    FieldQueue fields_;
};

} // namespace gstcl
