// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/engine.hpp"
#include "elements/job.hpp"
#include "elements/stream.hpp"
#include "memory/allocation.hpp"

#include <gst/base/gstbasetransform.h>

#include <set>

namespace gstcl {

// The logic of every element. elements/base.cpp calls it from GstBaseTransform's virtual functions, and turns what it
// throws into errors on the bus. Three things have their own lifetimes: the engine from READY on, the stream for one
// pair of caps and one set of properties, and the frame within transform().
class Transform {
public:
    Transform(GstBaseTransform *element, GObjectClass *klass, const Job &job);

    // Any thread may call these.
    void set_property(const char *name, const GValue *value);
    void get_property(const char *name, GValue *value) const;
    Owned<GstCaps> transform_caps(GstPadDirection direction, const GstCaps *caps) const;
    // Warns why caps were refused, if the cause is one that a pad template does not show at a glance.
    void explain_refusal(const GstCaps *caps);
    // Takes the event and returns the one to send on.
    GstEvent *map_navigation(GstEvent *event) const;
    // Ends, or allows again, the waits for a fence and for an output buffer.
    void set_flushing(bool flushing);
    // The element or its peer downstream.
    bool is_flushing() const;

    // State changes call these, while no data flows.
    void open();
    void close();
    void start();
    void stop();

    // The streaming thread calls these.
    Owned<GstCaps> fixate_output(const GstCaps *input, const GstCaps *candidates);
    void set_caps(const GstCaps *input, const GstCaps *output);
    void decide_allocation(GstQuery *answer);
    void propose_allocation(GstQuery *answer, GstQuery *query);
    GstEvent *take_orientation(GstEvent *tag_event);
    void forget_orientation();
    void release_producer();
    // Applies changed properties, and asks for a renegotiation if they or this buffer need one.
    GstFlowReturn prepare_for(GstBuffer *input);
    GstFlowReturn acquire_output(GstBuffer **output);
    GstFlowReturn transform(GstBuffer *input, GstBuffer *output);

private:
    std::shared_ptr<const Properties> properties() const;
    void set_orientation(GstVideoOrientationMethod orientation);
    // Drops the stream if a property has changed.
    void refresh_settings();
    // Returns whether the cropped size changed.
    bool follow_crop_meta(GstBuffer *input);
    void apply_properties(GstBuffer *input);
    CapsStyle preferred_style(const GstCaps *candidates) const;
    void restart_stream(const GstCaps *input, const GstCaps *output);
    Stream &stream();
    bool would_negotiate_other_caps();
    bool downstream_can_read(GstBuffer *input);
    void update_passthrough();
    void replace_pool(Owned<GstBufferPool> pool);
    void publish();
    void warn_once(const std::string &text);
    Allocation allocation() const { return {engine_->device(), settings_->memory, warn_}; }

    GstBaseTransform *element_;
    const Job &job_;
    Warn warn_;

    // Guards this group. The streaming thread alone changes the engine and the pool, so it reads those unlocked.
    mutable std::mutex mutex_;
    std::shared_ptr<const Properties> properties_;
    std::unique_ptr<Engine> engine_;
    Owned<GstBufferPool> pool_;
    bool flushing_ = false;
    Stats stats_;
    Affine to_upstream_;
    std::set<std::string> warned_;

    std::string opened_selector_;
    std::shared_ptr<const Properties> settings_source_;
    std::shared_ptr<const Settings> settings_;
    Owned<GstCaps> input_caps_;
    Owned<GstCaps> output_caps_;
    std::optional<Stream> stream_;
    // The size that crop metas leave, where it is not that of the caps.
    std::optional<Size> meta_crop_;
    // A buffer came whose metas downstream cannot read; it stays so until the next caps, to spare renegotiations.
    bool must_process_ = false;
    // In passthrough upstream may take downstream's pool. It deactivates that when it moves on, although we have it by
    // then.
    bool upstream_may_stop_pool_ = false;
    std::optional<std::set<GType>> downstream_metas_;
};

} // namespace gstcl
