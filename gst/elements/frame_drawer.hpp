// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/picture_planner.hpp"
#include "metas/detections.hpp"
#include "ports/input_port.hpp"
#include "ports/output_port.hpp"
#include "ports/overlay_layers.hpp"
#include "settings/live_settings.hpp"

namespace gstcl {

// Makes the output frames of an element with one input: their pixels, masks, outlines, overlays and metas.
// Transform decides whether and when a frame is made. A function that is given a faulty buffer throws BadFrame.
class FrameDrawer {
public:
    FrameDrawer(const LiveSettings &settings, Session &session, InputPort &input, OutputPort &output)
        : settings_(settings), session_(session), input_(input), output_(output), pictures_(session)
    {
    }

    // Any thread may call this. It leads a pointer back through the last frame, and returns the event to send on.
    GstEvent *map_navigation(GstEvent *event) const;

    // The streaming thread calls the rest, as do state changes.
    void stop();
    PicturePlanner &pictures() { return pictures_; }
    // Whether the buffer has overlays that have to go into the picture.
    bool must_blend(const Negotiated &negotiated, GstBuffer *input);
    // Works out what is to be drawn for this view, unless that is the same as for the last frame.
    const Drawing &drawing_for(const std::shared_ptr<const Negotiated> &negotiated, FrameView view);
    // For a buffer that passes through: runs the user's kernels, if any, which then only read it.
    void inspect(const std::shared_ptr<const Negotiated> &negotiated, GstBuffer *input);
    Owned<GstBuffer> draw(const std::shared_ptr<const Negotiated> &negotiated, GstBuffer *input);
    // Takes the next due frame from the queue. If one of its buffers is faulty, that is taken out instead.
    // Returns null if no frame is due.
    Owned<GstBuffer> draw_due(const std::shared_ptr<const Negotiated> &negotiated, FieldQueue &fields);

private:
    // It binds the input, and adds to the submission the work that makes the target's pixels.
    using MakePixels = std::function<void(Submission &, const Planes &target, uint64_t modifier)>;

    Owned<GstBuffer> make_frame(const Negotiated &negotiated, GstBuffer *input, const Drawing &drawing,
                                std::span<const Detection> slots, const Masking &masking,
                                const MakePixels &make_pixels);
    std::vector<Detection> detections_for_slots(const Job &job, GstBuffer *input);
    void warn_of_regions(const Drawing &drawing);

    const LiveSettings &settings_;
    Session &session_;
    InputPort &input_;
    OutputPort &output_;
    PicturePlanner pictures_;
    MaskPainter masks_;
    OverlayLayers overlays_;

    // The last frame's drawing, and the negotiated value that it was made for.
    std::shared_ptr<const Drawing> drawing_;
    std::shared_ptr<const Negotiated> drawn_for_;

    // Guards to_upstream_, which navigation events read.
    mutable std::mutex mutex_;
    WayBack to_upstream_;
};

} // namespace gstcl
