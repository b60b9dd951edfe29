// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/compositor/input.hpp"
#include "ports/output_port.hpp"

#include <list>

namespace gstcl {

// The values are those of compositor's `background`.
enum class Background { Checker, Black, White, Transparent };

struct CompositorSettings : Settings {
    Background background = Background::Checker;
    bool zero_size_is_unscaled = true;
    bool ignore_inactive_pads = false;
    unsigned max_threads = 0;
};

// An element with any number of inputs and one output, put together from its parts. GstVideoAggregator picks the frames
// that belong together. element.cpp calls this from its virtual functions, and turns what it throws into errors.
class Compositor {
public:
    Compositor(GstVideoAggregator *element, GObjectClass *klass, const CompositorSettings &defaults);

    // Any thread may call these.
    LiveSettings &settings() { return settings_; }
    std::shared_ptr<const CompositorSettings> wanted() const;
    Stats stats() const { return session_.stats(); }
    // Flushing ends all waits, and keeps new ones from starting.
    void set_flushing(bool flushing);
    // Returns whether the pad takes these caps. If it does not, and the reason is known, this warns of it.
    bool accepts(GstPad *sink_pad, const GstCaps *caps);

    // State changes call these, while no data flows.
    void open() { session_.open(wanted()->device); }
    void close() { session_.close(); }
    void start();
    void stop();

    // The streaming thread calls these.
    Session &session() { return session_; }
    bool negotiate();
    GstFlowReturn acquire(GstBuffer **output);
    GstFlowReturn compose(GstBuffer *output);

private:
    using Parts = std::list<CompositorInput::Part>;

    const CompositorSettings &in_force() const;
    void draw(GstBuffer *output);
    // Returns false, with that part taken out, if one of the frames turns out to be bad.
    bool try_drawing(Parts &parts, const Frame &target);

    GstVideoAggregator *const element_;
    LiveSettings settings_;
    Session session_;
    OutputPort output_;
    std::shared_ptr<const FrameFormat> format_;
    bool has_made_a_frame_ = false;
};

} // namespace gstcl
