// SPDX-License-Identifier: LGPL-2.1-or-later
// Finds the results for each frame, by their times.
#pragma once

#include "elements/metamux/results.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

namespace gstcl {

// A buffer's running time, and its duration or 0.
struct Moment {
    GstClockTimeDiff time = 0;
    GstClockTimeDiff duration = 0;
};

// At most some 30 years, so that no sum of times overflows.
GstClockTimeDiff as_difference(GstClockTime time);

// Empty for a buffer without a timestamp, or a segment that is not in time.
std::optional<Moment> moment_of(const GstSegment &segment, GstClockTime timestamp, GstClockTime duration);

// Why a frame has no results.
enum class Lack { None, Skipped, Stalled, Ended, NotYet, TooOld, NoTimestamp, NoWayBack };

struct Match {
    std::shared_ptr<const Results> results;
    Lack lack = Lack::None;
};

// The thread of the results adds to it, and that of the frames takes from it. Any thread may flush it.
class ResultQueue {
public:
    using Clock = std::chrono::steady_clock;

    // With null results, this is news that the frames of that moment will get none. It waits while the queue is full.
    GstFlowReturn add(Moment moment, std::shared_ptr<const Results> results);
    void set_ended(bool ended);
    // Forgets everything.
    void clear();
    // add() returns this in place of GST_FLOW_OK, and adds nothing.
    void refuse_results(GstFlowReturn flow);
    // While this is set, add() throws results away and returns GST_FLOW_OK, and own() waits even if the results have
    // ended. It is for a seek that has reached the frames' source, but not yet that of the results.
    void ignore_results(bool ignores);
    // While this is set, own() throws Interrupted.
    void interrupt(bool interrupted);
    // Has own() return, so that its caller can look at its settings again.
    void wake();

    // Waits for the frame's own results, or for news that none will come. It gives Lack::NotYet at the deadline, when
    // it is woken, and whenever other results have come, which shows that the model is still at work.
    Match own(Moment frame, Clock::time_point deadline);
    // The newest results that are not of a later frame, or else the oldest.
    Match latest(std::optional<Moment> frame, GstClockTimeDiff max_age);
    // How often add() has been called since clear().
    guint64 arrivals() const;

private:
    struct Entry {
        Moment moment;
        std::shared_ptr<const Results> results;
    };

    std::optional<Match> decide(Moment frame);

    // Guards everything.
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Entry> entries_;
    // The last entry that a frame has reached, and the last of those that had results.
    std::optional<Entry> passed_;
    std::optional<Entry> newest_;
    guint64 arrivals_ = 0;
    GstFlowReturn flow_ = GST_FLOW_OK;
    bool ignores_ = false;
    bool ended_ = false;
    bool interrupted_ = false;
    bool woken_ = false;
};

} // namespace gstcl
