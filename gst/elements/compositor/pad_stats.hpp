// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/policy.hpp"
#include "support/owned.hpp"

#include <atomic>

namespace gstcl {

// What is behind the property `stats` of one of clcompositor's sink pads. Any thread may call.
class PadStats {
public:
    // Frames are counted as they arrive, so one that the aggregator repeats or skips counts once.
    void count_arrival();
    void count_bad_frame() { dropped_frames_++; }
    void set_path(Path path) { path_ = path; }
    void reset();

    Owned<GstStructure> to_structure() const;

private:
    std::atomic<Path> path_ = Path::None;
    std::atomic<guint64> frames_ = 0;
    std::atomic<guint64> dropped_frames_ = 0;
    std::atomic<GstClockTime> last_arrival_ = GST_CLOCK_TIME_NONE;
};

} // namespace gstcl
