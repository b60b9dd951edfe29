// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/compositor/pad_settings.hpp"
#include "elements/compositor/pad_stats.hpp"
#include "metas/orientation_tags.hpp"
#include "ports/input_port.hpp"
#include "ports/overlay_layers.hpp"
#include "settings/live_settings.hpp"

#include <gst/video/gstvideoaggregator.h>

namespace gstcl {

// What holds for all the inputs of one output frame.
struct OutputSetup {
    std::shared_ptr<const Settings> settings;
    std::shared_ptr<const FrameFormat> output;
    SizeRules rules;

    bool operator==(const OutputSetup &) const = default;
};

// The pads as they are at this moment, in the element's order.
std::vector<Owned<GstPad>> sink_pads_of(GstElement *element);

// One of clcompositor's sink pads: its settings, its format, and its layer of each output frame.
class CompositorInput {
public:
    // The pad's current frame, and what becomes of it.
    struct Part {
        CompositorInput *input;
        // A reference of our own, because a flush of this pad alone makes the aggregator drop its reference at once.
        Owned<GstBuffer> buffer;
        Frame frame;
        std::shared_ptr<const Layer> layer;
        Planes planes;
    };

    CompositorInput(GstVideoAggregatorPad *pad, GObjectClass *klass, const PadSettings &defaults);
    // The pad must be one of clcompositor's.
    static CompositorInput &of(gpointer pad);

    // Any thread may call these.
    LiveSettings &settings() { return settings_; }
    PadStats &stats() { return stats_; }
    std::shared_ptr<const PadSettings> wanted() const;
    // Sends a navigation event upstream if its pointer was over the picture in the last frame.
    void send_pointer(GstEvent *event, Point pointer) const;
    // Releases the pad's device memory. Call it once the pad has left its element, and is in no frame that is being
    // drawn.
    void release();

    // State changes call this, while no data flows.
    void stop();

    // Upstream's thread calls this. GstVideoAggregator would abort on a segment that is not in time. Such a segment
    // throws, but only the first time, because GStreamer offers a refused event again and again.
    bool admits_segment(GstEvent *event);

    // The streaming thread calls the rest.
    // GstVideoAggregator understands only plain raw caps, in the interlace mode of its output. This returns such caps,
    // to give it in the place of the real ones.
    Owned<GstCaps> take_caps(const GstCaps *caps, GstVideoInterlaceMode mode);
    void take_event(Owned<GstEvent> &event);
    void release_producer();
    void answer_allocation(Session &session, const Settings &element, GstQuery *query);
    // The format of the current frame. It is null before the first caps.
    std::shared_ptr<const FrameFormat> format();

    // Empty if the pad has no frame, a bad one, one that cannot be seen, or in a live stream one whose kernels are not
    // ready. `playing` says that the element has made
    // frames before, so that a bad value of a new pad is no error.
    std::optional<Part> part(Session &session, const OutputSetup &setup, bool playing);
    // Returns false for a bad frame, which is dropped.
    bool bind(Submission &submission, Part &part);
    void paint(Session &session, Planner &planner, const Canvas &canvas, const Part &part);
    void carry_boxes_to(GstBuffer *output, const Part &part) const;
    void count_good_frame();

private:
    // It becomes the format when the aggregator takes the first frame that has it.
    struct NextFormat {
        std::shared_ptr<const FrameFormat> real;
        GstVideoInfo stand_in;
        // Two formats may have one stand-in, as two Bayer orders do. Then only this frame's end shows the change.
        Owned<GstBuffer> last_old_frame;
    };

    // All that a layer is made from.
    struct Basis {
        OutputSetup setup;
        std::shared_ptr<const Settings> settings;
        std::shared_ptr<const FrameFormat> format;
        FrameView view;
        uint64_t modifier = 0;

        bool operator==(const Basis &) const = default;
    };

    GstPad *pad() const { return GST_PAD_CAST(pad_); }
    Owned<GstBuffer> current_buffer() const;
    InputPort &port_for(Session &session, const Settings &element);
    void give_back_device();
    void follow(Session &session, Basis basis);
    bool has_kernels(Session &session, const Frame &frame);
    void drop(GstBuffer *buffer, const BadFrame &fault);
    Error with_name(const Error &error) const;

    GstVideoAggregatorPad *const pad_;
    LiveSettings settings_;
    PadStats stats_;
    OrientationTags tags_;
    guint32 refused_segment_ = GST_SEQNUM_INVALID;
    std::shared_ptr<const FrameFormat> format_;
    std::optional<NextFormat> next_format_;
    Basis basis_;
    StaleGeometry stale_geometry_;
    // Null if nothing can be seen.
    std::shared_ptr<const Layer> layer_;
    MaskRules masks_;
    // The last layer whose kernels were known to be ready, and the layout of the last output.
    std::shared_ptr<const Layer> ready_layer_;
    std::optional<Planes> target_;

    // Guards the five members after it against release(). A frame needs no lock, since the aggregator lets no pad go
    // while it makes one.
    std::mutex device_mutex_;
    bool released_ = false;
    std::optional<InputPort> port_;
    LayerDrawer drawer_;
    OverlayLayers overlays_;
    // The aggregator repeats a slow input's frame, and a bad one is to be counted once.
    Owned<GstBuffer> bad_buffer_;

    // Guards the way back for navigation events.
    mutable std::mutex pointer_mutex_;
    Rect picture_;
    WayBack to_upstream_;
};

} // namespace gstcl
