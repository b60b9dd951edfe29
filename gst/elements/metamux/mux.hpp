// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/metamux/result_queue.hpp"

#include <gst/base/gstaggregator.h>

#include <atomic>
#include <set>

namespace gstcl {

enum class MuxMode { Wait, Latest };

// Gives each frame its results, or accounts for their lack.
class MetaMux {
public:
    static constexpr GstClockTime default_max_age = GST_SECOND;

    explicit MetaMux(GstAggregator *element) : element_(element) {}

    // Any thread may call these.
    ResultQueue &queue() { return queue_; }
    MuxMode mode() const { return mode_; }
    void set_mode(MuxMode mode);
    GstClockTime max_age() const { return max_age_; }
    void set_max_age(GstClockTime age);
    Owned<GstStructure> stats() const;

    // A state change calls this, while no data flows.
    void start();

    // The thread of the results calls these.
    void set_results_caps(const GstCaps *caps) { results_size_ = size_named_by(caps); }
    void set_results_segment(const GstSegment &segment) { results_segment_ = segment; }
    GstFlowReturn take_results(GstBuffer *buffer);
    void take_gap(GstClockTime timestamp, GstClockTime duration);

    // The streaming thread calls these.
    void set_video_caps(const GstCaps *caps);
    // Returns null for a frame that is dropped. It throws Interrupted if a flush ends the wait.
    Owned<GstBuffer> with_results(Owned<GstBuffer> frame, const GstSegment &segment);
    // How many of upstream's buffers the element may hold at once.
    guint frames_held() const;

private:
    Match wait_for_results(Moment frame);
    GstClockTime latency_property() const;
    void report(Lack lack, bool dropped);

    GstAggregator *const element_;
    ResultQueue queue_;
    std::atomic<MuxMode> mode_ = MuxMode::Wait;
    std::atomic<GstClockTime> max_age_ = default_max_age;
    std::atomic<guint64> frames_ = 0;
    std::atomic<guint64> dropped_frames_ = 0;
    std::atomic<guint64> frames_without_results_ = 0;

    Size results_size_;
    GstSegment results_segment_ = {};
    bool warned_of_untimed_results_ = false;

    Size video_size_;
    Fraction frame_rate_;
    // The queue's count of arrivals when a wait last ran out. While it stays so, no frame waits.
    std::optional<guint64> stalled_at_;
    std::set<std::pair<Lack, bool>> reported_;
};

} // namespace gstcl
