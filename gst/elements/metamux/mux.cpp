// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/metamux/mux.hpp"

#include "ports/bus.hpp"
#include "support/log.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace gstcl {
namespace {

// A model's first results take long, since it has to be loaded and the kernels before it compiled. A wait of this
// length is also warned of.
constexpr std::chrono::seconds patience_with_a_model(10);

const char *cause_of(Lack lack)
{
    switch (lack) {
    case Lack::Skipped:
        return "the model's branch skipped it, or changed its timestamp. Take leaky queues, videorate and QoS out of "
               "that branch or put them before the tee. If the last results will do, set mode=latest.";
    case Lack::Stalled:
        return "no results have come for longer than max-age. Check the model, or raise max-age.";
    case Lack::Ended:
        return "the stream of results has ended. Check the model's branch.";
    case Lack::TooOld:
        return "the newest are older than max-age. Check the model, or raise max-age.";
    case Lack::NoTimestamp:
        return "it has no timestamp to find them by. Give its source format=time and do-timestamp=true.";
    default:
        return "their mapping meta does not lead back, as happens to that of a warp in another process. Run the "
               "model's branch in this one.";
    }
}

} // namespace

void MetaMux::set_mode(MuxMode mode)
{
    if (mode_.exchange(mode) == mode)
        return;
    queue_.wake();
    gst_element_post_message(GST_ELEMENT_CAST(element_), gst_message_new_latency(GST_OBJECT_CAST(element_)));
}

void MetaMux::set_max_age(GstClockTime age)
{
    max_age_ = age;
    queue_.wake();
}

Owned<GstStructure> MetaMux::stats() const
{
    return Owned<GstStructure>(gst_structure_new(
        "application/x-opencl-stats", "frames", G_TYPE_UINT64, frames_.load(), "dropped-frames", G_TYPE_UINT64,
        dropped_frames_.load(), "frames-without-results", G_TYPE_UINT64, frames_without_results_.load(), nullptr));
}

void MetaMux::start()
{
    queue_.clear();
    queue_.set_ended(false);
    queue_.interrupt(false);
    queue_.refuse_results(GST_FLOW_OK);
    frames_ = dropped_frames_ = frames_without_results_ = 0;
    results_size_ = {};
    gst_segment_init(&results_segment_, GST_FORMAT_UNDEFINED);
    warned_of_untimed_results_ = false;
    stalled_at_.reset();
    reported_.clear();
}

GstFlowReturn MetaMux::take_results(GstBuffer *buffer)
{
    const auto moment = moment_of(results_segment_, GST_BUFFER_PTS(buffer), GST_BUFFER_DURATION(buffer));
    if (!moment) {
        if (!std::exchange(warned_of_untimed_results_, true))
            post_warning(GST_OBJECT_CAST(element_), Error::Kind::Buffer,
                         "Results without a timestamp cannot be matched with a frame, and are not used. Give each the "
                         "timestamp of its frame, and set format=time on an appsrc.");
        return GST_FLOW_OK;
    }
    const bool is_gap = GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
    return queue_.add(*moment, is_gap ? nullptr : std::make_shared<const Results>(buffer, results_size_));
}

void MetaMux::take_gap(GstClockTime timestamp, GstClockTime duration)
{
    if (const auto moment = moment_of(results_segment_, timestamp, duration))
        queue_.add(*moment, nullptr);
}

void MetaMux::set_video_caps(const GstCaps *caps)
{
    video_size_ = size_named_by(caps);
    frame_rate_ = {0, 1};
    gst_structure_get_fraction(gst_caps_get_structure(caps, 0), "framerate", &frame_rate_.numerator,
                               &frame_rate_.denominator);
}

GstClockTime MetaMux::latency_property() const
{
    GstClockTime latency = 0;
    g_object_get(element_, "latency", &latency, nullptr);
    return latency;
}

guint MetaMux::frames_held() const
{
    // One frame waits for its results, and the base class queues two behind it, or one more than `latency` spans.
    constexpr guint64 most_queued = 16;
    const guint64 spanned =
        gst_util_uint64_scale_ceil(latency_property(), std::max(frame_rate_.numerator, 0),
                                   std::max(frame_rate_.denominator, 1) * static_cast<guint64>(GST_SECOND));
    return 1 + static_cast<guint>(std::clamp<guint64>(spanned + 1, 2, most_queued));
}

// A file's frames can wait for any time. A camera cannot, since it needs its buffers back.
Match MetaMux::wait_for_results(Moment frame)
{
    using Clock = ResultQueue::Clock;
    guint64 arrivals = queue_.arrivals();
    Clock::time_point since = Clock::now();
    Clock::time_point deadline = since;
    for (bool warned = false; mode_ == MuxMode::Wait;) {
        if (Match match = queue_.own(frame, deadline); match.lack != Lack::NotYet) {
            stalled_at_.reset();
            return match;
        }
        const Clock::time_point now = Clock::now();
        if (const guint64 earlier = std::exchange(arrivals, queue_.arrivals()); earlier != arrivals)
            since = now;
        if (GST_CLOCK_TIME_IS_VALID(gst_aggregator_get_latency(element_))) {
            const std::chrono::nanoseconds patience(as_difference(max_age_) + as_difference(latency_property()));
            deadline = since +
                       (arrivals == 0 ? std::max<std::chrono::nanoseconds>(patience, patience_with_a_model) : patience);
            if (now >= deadline || stalled_at_ == arrivals) {
                stalled_at_ = arrivals;
                return {.lack = Lack::Stalled};
            }
            continue;
        }
        if (now >= since + patience_with_a_model && !std::exchange(warned, true))
            post_warning(GST_OBJECT_CAST(element_), Error::Kind::Buffer,
                         "Still waiting for a frame's results. If the model's branch holds frames back or drops them, "
                         "the queue before the pad video must have room for as many.");
        deadline = (warned ? now : since) + patience_with_a_model;
    }
    return {.lack = Lack::NotYet};
}

Owned<GstBuffer> MetaMux::with_results(Owned<GstBuffer> frame, const GstSegment &segment)
{
    const auto moment = moment_of(segment, GST_BUFFER_PTS(frame.get()), GST_BUFFER_DURATION(frame.get()));
    Match match = {.lack = Lack::NotYet};
    if (mode_ == MuxMode::Wait)
        match = moment ? wait_for_results(*moment) : Match{.lack = Lack::NoTimestamp};
    // The mode may also have changed during the wait.
    const bool needs_results = match.lack != Lack::NotYet;
    if (!needs_results)
        match = queue_.latest(moment, as_difference(max_age_));
    if (match.results && !match.results->lead_back())
        match = {.lack = Lack::NoWayBack};

    if (match.results) {
        frames_++;
        return match.results->put_on(std::move(frame), video_size_);
    }
    report(match.lack, needs_results);
    return needs_results ? nullptr : std::move(frame);
}

void MetaMux::report(Lack lack, bool dropped)
{
    if (!dropped)
        frames_++;
    const guint64 count = ++(dropped ? dropped_frames_ : frames_without_results_);
    // That the first frames come before any results is what `latest` means.
    if (lack == Lack::NotYet)
        return;
    // Each cause is warned of once, and then only when the count has doubled.
    constexpr guint64 first_reminder = 64;
    if (reported_.emplace(lack, dropped).second || (count >= first_reminder && std::has_single_bit(count)))
        post_warning(GST_OBJECT_CAST(element_), Error::Kind::Buffer,
                     concat(dropped ? "Dropped a frame that has no results, " : "A frame went out without results, ",
                            count, " so far: ", cause_of(lack)));
    else
        GST_DEBUG_OBJECT(element_, "a frame has no results: %s", cause_of(lack));
}

} // namespace gstcl
