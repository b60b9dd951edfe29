// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/metamux/result_queue.hpp"

#include "support/reporting.hpp"

#include <algorithm>
#include <utility>

namespace gstcl {
namespace {

// Results hold no pixels, so they may run this far ahead of the frames before they have to wait.
constexpr size_t most_waiting_results = 1024;

// Two times this near are the same, since a container or an application may have rounded one of them.
GstClockTimeDiff tolerance_for(Moment frame)
{
    constexpr GstClockTimeDiff most = GST_MSECOND;
    return frame.duration > 0 ? std::min(most, frame.duration / 4) : most;
}

} // namespace

GstClockTimeDiff as_difference(GstClockTime time)
{
    return static_cast<GstClockTimeDiff>(std::min(time, GstClockTime{1} << 60));
}

std::optional<Moment> moment_of(const GstSegment &segment, GstClockTime timestamp, GstClockTime duration)
{
    if (segment.format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID(timestamp))
        return std::nullopt;
    guint64 time = 0;
    const int sign = gst_segment_to_running_time_full(&segment, GST_FORMAT_TIME, timestamp, &time);
    const bool has_duration = GST_CLOCK_TIME_IS_VALID(duration) && segment.rate > 0;
    return Moment{sign * as_difference(time),
                  has_duration ? as_difference(static_cast<guint64>(duration / segment.rate)) : 0};
}

GstFlowReturn ResultQueue::add(Moment moment, std::shared_ptr<const Results> results)
{
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return flow_ != GST_FLOW_OK || entries_.size() < most_waiting_results; });
    if (flow_ == GST_FLOW_OK && !ignores_) {
        entries_.push_back({moment, std::move(results)});
        arrivals_++;
        changed_.notify_all();
    }
    return flow_;
}

void ResultQueue::set_ended(bool ended)
{
    const std::lock_guard lock(mutex_);
    ended_ = ended;
    changed_.notify_all();
}

void ResultQueue::clear()
{
    const std::lock_guard lock(mutex_);
    entries_.clear();
    passed_.reset();
    newest_.reset();
    arrivals_ = 0;
    changed_.notify_all();
}

void ResultQueue::refuse_results(GstFlowReturn flow)
{
    const std::lock_guard lock(mutex_);
    flow_ = flow;
    changed_.notify_all();
}

void ResultQueue::ignore_results(bool ignores)
{
    const std::lock_guard lock(mutex_);
    ignores_ = ignores;
    changed_.notify_all();
}

void ResultQueue::interrupt(bool interrupted)
{
    const std::lock_guard lock(mutex_);
    interrupted_ = interrupted;
    changed_.notify_all();
}

void ResultQueue::wake()
{
    const std::lock_guard lock(mutex_);
    woken_ = true;
    changed_.notify_all();
}

guint64 ResultQueue::arrivals() const
{
    const std::lock_guard lock(mutex_);
    return arrivals_;
}

std::optional<Match> ResultQueue::decide(Moment frame)
{
    const GstClockTimeDiff tolerance = tolerance_for(frame);
    while (!entries_.empty() && entries_.front().moment.time <= frame.time + tolerance) {
        const Entry &entry = passed_.emplace(std::move(entries_.front()));
        entries_.pop_front();
        changed_.notify_all();
        if (entry.results)
            newest_ = entry;
        if (entry.moment.time >= frame.time - tolerance)
            return Match{entry.results, entry.results ? Lack::None : Lack::Skipped};
    }
    // Results that last for several frames, as after videorate, say that the frames between will get none. Waiting for
    // the next results would hold up the tee that is to bring them.
    const bool is_spanned =
        passed_ && (!passed_->results || (frame.duration > 0 && 2 * passed_->moment.duration > 3 * frame.duration)) &&
        frame.time > passed_->moment.time &&
        frame.time + frame.duration / 2 < passed_->moment.time + passed_->moment.duration;
    if (is_spanned || !entries_.empty())
        return Match{.lack = Lack::Skipped};
    return ended_ && !ignores_ ? std::optional(Match{.lack = Lack::Ended}) : std::nullopt;
}

Match ResultQueue::own(Moment frame, Clock::time_point deadline)
{
    std::unique_lock lock(mutex_);
    std::optional<Match> match;
    changed_.wait_until(lock, deadline, [&, earlier = arrivals_] {
        if (interrupted_)
            throw Interrupted();
        match = decide(frame);
        return match || arrivals_ != earlier || std::exchange(woken_, false);
    });
    return match.value_or(Match{.lack = Lack::NotYet});
}

Match ResultQueue::latest(std::optional<Moment> frame, GstClockTimeDiff max_age)
{
    const std::lock_guard lock(mutex_);
    if (!frame)
        return {.lack = Lack::NoTimestamp};
    const GstClockTimeDiff tolerance = tolerance_for(*frame);
    for (; !entries_.empty() && entries_.front().moment.time <= frame->time + tolerance; entries_.pop_front())
        if (entries_.front().results)
            newest_ = entries_.front();
    changed_.notify_all();
    const auto is_fresh = [&](const Entry &entry) {
        return entry.results && std::abs(frame->time - entry.moment.time) - tolerance <= max_age;
    };
    if (newest_ && is_fresh(*newest_))
        return {newest_->results};
    if (const auto later = std::ranges::find_if(entries_, is_fresh); later != entries_.end())
        return {later->results};
    return {.lack = ended_ ? Lack::Ended : newest_ ? Lack::TooOld : Lack::NotYet};
}

} // namespace gstcl
