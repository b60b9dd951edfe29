// SPDX-License-Identifier: LGPL-2.1-or-later
#include "check/faults/waiting.hpp"

#include <gst/check/gstcheck.h>

namespace faults {

PendingPush::PendingPush(const support::Harness &harness, support::Buffer frame)
    : harness_(harness),
      thread_([this, frame = std::move(frame)]() mutable { flow_ = harness_.push(std::move(frame)); })
{
}

PendingPush::~PendingPush()
{
    finish();
}

bool PendingPush::returns_within(double seconds) const
{
    const gint64 end = g_get_monotonic_time() + seconds * G_USEC_PER_SEC;
    while (flow_ == GST_FLOW_CUSTOM_ERROR && g_get_monotonic_time() < end)
        g_usleep(5000);
    return flow_ != GST_FLOW_CUSTOM_ERROR;
}

void PendingPush::expect_waiting() const
{
    ck_assert_msg(!returns_within(0.5), "the element did not wait: %s %s", gst_flow_get_name(flow_),
                  harness_.messages().c_str());
}

GstFlowReturn PendingPush::finish()
{
    if (thread_.joinable())
        thread_.join();
    return flow_;
}

void PendingPush::expect_flush_ends_it()
{
    const gint64 start = g_get_monotonic_time();
    gst_harness_push_event(harness_.get(), gst_event_new_flush_start());
    expect_interrupted(start);

    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    ck_assert(gst_harness_push_event(harness_.get(), gst_event_new_flush_stop(TRUE)));
    ck_assert(gst_harness_push_event(harness_.get(), gst_event_new_segment(&segment)));
}

void PendingPush::expect_shutdown_ends_it()
{
    const gint64 start = g_get_monotonic_time();
    ck_assert_int_eq(gst_element_set_state(harness_.element(), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
    expect_interrupted(start);
}

void PendingPush::expect_interrupted(gint64 since)
{
    ck_assert_msg(returns_within(1), "the element is still waiting");
    ck_assert_int_lt(g_get_monotonic_time() - since, G_USEC_PER_SEC);
    ck_assert_int_eq(finish(), GST_FLOW_FLUSHING);
    ck_assert(!harness_.pull());
    ck_assert_msg(harness_.errors().empty(), "%s", harness_.messages().c_str());
}

} // namespace faults
