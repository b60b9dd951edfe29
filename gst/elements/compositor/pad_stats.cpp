// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/compositor/pad_stats.hpp"

namespace gstcl {

void PadStats::count_arrival()
{
    last_arrival_ = gst_util_get_timestamp();
    frames_++;
}

void PadStats::reset()
{
    path_ = Path::None;
    frames_ = dropped_frames_ = 0;
    last_arrival_ = GST_CLOCK_TIME_NONE;
}

Owned<GstStructure> PadStats::to_structure() const
{
    const GstClockTime arrival = last_arrival_;
    const guint64 age = GST_CLOCK_TIME_IS_VALID(arrival) ? gst_util_get_timestamp() - arrival : GST_CLOCK_TIME_NONE;
    return Owned<GstStructure>(gst_structure_new("application/x-opencl-stats", "input-path", G_TYPE_STRING,
                                                 to_string(path_.load()), "frames", G_TYPE_UINT64, frames_.load(),
                                                 "dropped-frames", G_TYPE_UINT64, dropped_frames_.load(),
                                                 "last-frame-age", G_TYPE_UINT64, age, nullptr));
}

} // namespace gstcl
