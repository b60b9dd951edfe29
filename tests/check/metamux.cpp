// SPDX-License-Identifier: LGPL-2.1-or-later
// clmetamux as a stream: which frame gets which results, and what happens when the model is slow, skips, stalls or
// ends.
#include "check/mux_rig.hpp"

#include <gst/app/app.h>

using namespace support;

namespace {

const std::string camera = "video/x-raw,format=NV12,width=64,height=48,framerate=25/1";

void send_flush(GstHarness *harness, guint32 seqnum = gst_util_seqnum_next())
{
    for (GstEvent *event : {gst_event_new_flush_start(), gst_event_new_flush_stop(TRUE)}) {
        gst_event_set_seqnum(event, seqnum);
        fail_unless(gst_harness_push_event(harness, event));
    }
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_harness_push_event(harness, gst_event_new_segment(&segment));
}

int events_of_type(GstHarness *harness, GstEventType type)
{
    int count = 0;
    while (const Owned<GstEvent> event{gst_harness_try_pull_event(harness)})
        count += GST_EVENT_TYPE(event.get()) == type;
    return count;
}

GST_START_TEST(a_frame_gets_its_own_results_whichever_comes_first)
{
    const MuxRig rig("", camera, camera, __i__ == 1);
    rig.push_frame(0);
    rig.push_results(0);
    for (int i = 1; i < 5; i++)
        rig.push_results(i);
    // The frames' branch has lost frame 2. Results with no detections are results too.
    rig.push_results(5, Buffer(gst_buffer_new()));
    for (const int i : {1, 3, 4, 5})
        rig.push_frame(i);
    EXPECT_TEXT(rig.outcome(), "0:0 1:1 3:3 4:4 5:");
    EXPECT_TEXT(joined(rig.warnings()), "");
    fail_unless_equals_int(rig.count("frames"), 5);
}
GST_END_TEST

GST_START_TEST(a_frame_whose_results_are_lost_is_dropped_and_counted)
{
    const MuxRig rig("", camera, camera);
    rig.push_results(0);
    rig.push_results(2);
    gst_harness_push_event(rig.results, gst_event_new_gap(3 * MuxRig::period, 2 * MuxRig::period));
    for (int i = 0; i < 5; i++)
        rig.push_frame(i);
    EXPECT_TEXT(rig.outcome(), "0:0 2:2");
    const std::vector<std::string> warnings = rig.warnings();
    fail_unless_equals_int(warnings.size(), 1);
    EXPECT_MENTION(warnings, "skipped it");

    rig.push_results(5);
    gst_harness_push_event(rig.results, gst_event_new_eos());
    rig.push_frame(5);
    rig.push_frame(6);
    EXPECT_TEXT(rig.outcome(), "5:5");
    EXPECT_MENTION(rig.warnings(), "has ended");
    fail_unless_equals_int(rig.count("dropped-frames"), 4);
    fail_unless_equals_int(events_of_type(rig.video, GST_EVENT_GAP), 4);

    gst_harness_push(rig.video, gst_buffer_new());
    EXPECT_TEXT(rig.outcome(), "");
    EXPECT_MENTION(rig.warnings(), "no timestamp");
}
GST_END_TEST

// If they waited for the next results, they would fill their queue and stop the tee.
GST_START_TEST(results_at_a_lower_rate_hold_no_frame_back)
{
    const MuxRig rig("", camera, camera);
    GstBuffer *found = MuxRig::stamped(Buffer(gst_buffer_new()), 0);
    GST_BUFFER_DURATION(found) = 3 * MuxRig::period;
    gst_harness_push(rig.results, found);
    for (int i = 0; i < 3; i++)
        rig.push_frame(i);
    EXPECT_TEXT(rig.outcome(), "0:");
}
GST_END_TEST

GST_START_TEST(a_stalled_model_does_not_keep_a_cameras_buffers)
{
    const MuxRig rig("max-age=1000000", camera, camera, true);
    rig.push_results(0);
    rig.push_frame(0);
    rig.push_frame(1);
    EXPECT_TEXT(rig.outcome(), "0:0");
    EXPECT_MENTION(rig.warnings(), "longer than max-age");
    // No later frame waits, however long it might, until the model is heard of again.
    set_properties(rig.element(), "max-age=1000000000000");
    rig.push_frame(2);
    EXPECT_TEXT(rig.outcome(), "");
    rig.push_results(1);
    rig.push_frame(3);
    rig.push_results(3);
    EXPECT_TEXT(rig.outcome(), "3:3");
    fail_unless_equals_int(rig.count("dropped-frames"), 2);
}
GST_END_TEST

GST_START_TEST(latest_never_waits_and_forgets_old_results)
{
    const MuxRig rig("mode=latest max-age=80000000", camera, camera, __i__ == 1);
    rig.push_frame(0);
    EXPECT_TEXT(rig.outcome(), "0:");
    rig.push_results(0);
    rig.push_results(1);
    for (int i = 1; i < 4; i++)
        rig.push_frame(i);
    EXPECT_TEXT(rig.outcome(), "1:1 2:1 3:1");
    EXPECT_TEXT(joined(rig.warnings()), "");
    rig.push_frame(4);
    EXPECT_TEXT(rig.outcome(), "4:");
    EXPECT_MENTION(rig.warnings(), "older than max-age");
    rig.push_results(3);
    gst_harness_push_event(rig.results, gst_event_new_eos());
    rig.push_frame(5);
    rig.push_frame(6);
    EXPECT_TEXT(rig.outcome(), "5:3 6:");
    fail_unless_equals_int(rig.count("frames-without-results"), 3);
    fail_unless_equals_int(rig.count("dropped-frames"), 0);
}
GST_END_TEST

GST_START_TEST(a_change_of_mode_a_flush_and_a_stop_each_end_a_wait)
{
    const MuxRig rig("", camera, camera);
    rig.push_frame(0);
    set_properties(rig.element(), "mode=latest");
    EXPECT_TEXT(rig.outcome(), "0:");
    set_properties(rig.element(), "mode=wait");

    // After a flush of the frames alone, the results from before it are those of other frames.
    rig.push_results(7);
    send_flush(rig.video);
    rig.push_results(8);
    rig.push_frame(7);
    EXPECT_TEXT(rig.outcome(), "");

    for (const bool results_first : {false, true}) {
        rig.push_frame(9);
        const guint32 seqnum = gst_util_seqnum_next();
        send_flush(results_first ? rig.results : rig.video, seqnum);
        if (results_first)
            rig.push_results(10);
        send_flush(results_first ? rig.video : rig.results, seqnum);
        if (!results_first)
            rig.push_results(10);
        rig.push_frame(10);
        EXPECT_TEXT(rig.outcome(), "10:10");
    }
    fail_unless_equals_int(events_of_type(rig.video, GST_EVENT_FLUSH_STOP), 3);
    rig.push_frame(11);
}
GST_END_TEST

GST_START_TEST(caps_may_change_on_either_pad)
{
    const MuxRig rig("", camera, video_caps("RGB", 32, 24));
    rig.push_results(0);
    gst_harness_set_src_caps_str(rig.results, video_caps("RGB", 16, 12).c_str());
    rig.push_results(1);
    rig.push_results(2);
    rig.push_frame(0);
    rig.push_frame(1);
    gst_harness_set_src_caps_str(rig.video, video_caps("YUY2", 160, 120).c_str());
    rig.push_frame(2);
    for (const char *expected : {"0@2,4,6x8", "1@4,8,12x16", "2@10,20,30x40"})
        EXPECT_TEXT(list_detections(Buffer(gst_harness_pull(rig.video)).get()), expected);
    fail_unless_equals_int(video_info(Caps(gst_pad_get_current_caps(rig.video->sinkpad)).get()).width, 160);
}
GST_END_TEST

GST_START_TEST(a_shared_frame_keeps_its_memory_and_results_go_back_at_once)
{
    MuxRig rig("", camera, camera);
    const Buffer frame(MuxRig::stamped(blank_frame(video_info(camera), {.extra_stride = 8}), 0));
    GstMemory *memory = gst_buffer_peek_memory(frame.get(), 0);
    GST_MINI_OBJECT_FLAG_SET(memory, GST_MEMORY_FLAG_NO_SHARE);
    const Buffer found(gst_buffer_new());
    add_detection(found.get(), 0, "cat", {1, 2, 3, 4});
    rig.push_results(0, Buffer(gst_buffer_ref(found.get())));
    fail_unless(gst_buffer_is_writable(found.get()));
    gst_harness_push(rig.video, gst_buffer_ref(frame.get()));
    const Buffer output(gst_harness_pull(rig.video));
    fail_unless(gst_buffer_peek_memory(output.get(), 0) == memory);
    fail_unless_equals_int(gst_buffer_get_video_meta(output.get())->stride[0], 72);
    EXPECT_TEXT(list_detections(output.get()), "cat@1,2,3x4");
    EXPECT_TEXT(list_detections(frame.get()), "");
}
GST_END_TEST

GST_START_TEST(queries_account_for_the_frames_that_wait)
{
    const MuxRig rig("", camera, camera, true);
    gst_harness_add_propose_allocation_meta(rig.video, GST_VIDEO_META_API_TYPE, nullptr);
    const auto buffers_asked_for = [&] {
        const Owned<GstQuery> query(gst_query_new_allocation(Caps(gst_caps_from_string(camera.c_str())).get(), TRUE));
        fail_unless(gst_pad_peer_query(rig.video->srcpad, query.get()));
        fail_unless(gst_query_find_allocation_meta(query.get(), GST_VIDEO_META_API_TYPE, nullptr));
        guint least = 0;
        gst_query_parse_nth_allocation_pool(query.get(), 0, nullptr, nullptr, &least, nullptr);
        return least;
    };
    fail_unless_equals_int(buffers_asked_for(), 3);
    set_properties(rig.element(), "latency=200000000");
    fail_unless_equals_int(buffers_asked_for(), 7);

    gst_harness_set_upstream_latency(rig.video, 10 * GST_MSECOND);
    gst_harness_set_upstream_latency(rig.results, 50 * GST_MSECOND);
    fail_unless_equals_uint64(gst_harness_query_latency(rig.video), 250 * GST_MSECOND);
    set_properties(rig.element(), "mode=latest");
    fail_unless_equals_uint64(gst_harness_query_latency(rig.video), 10 * GST_MSECOND);
}
GST_END_TEST

GstPadProbeReturn label_with_time(GstPad *, GstPadProbeInfo *info, gpointer)
{
    GstBuffer *buffer = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(info));
    add_detection(buffer, 0, std::to_string(GST_BUFFER_PTS(buffer) / MuxRig::period).c_str(), {1, 2, 3, 4});
    info->data = buffer;
    return GST_PAD_PROBE_OK;
}

// With one source behind a tee, and with a source for each pad.
GST_START_TEST(seeks_keep_frames_and_results_together)
{
    const std::string source = "videotestsrc ! " + camera;
    const std::string line = source + " ! tee name=t ! queue ! m.video " + (__i__ == 0 ? "t." : source) +
                             " ! queue name=model ! m.results clmetamux name=m ! "
                             "appsink name=sink sync=false max-buffers=2";
    const Owned<GstElement> pipeline(gst_parse_launch(line.c_str(), nullptr));
    gst_pad_add_probe(Owned<GstPad>(gst_element_get_static_pad(child_named(pipeline.get(), "model"), "src")).get(),
                      GST_PAD_PROBE_TYPE_BUFFER, label_with_time, nullptr, nullptr);
    GstAppSink *sink = GST_APP_SINK(child_named(pipeline.get(), "sink"));
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    for (const int start : {100, 3, 50, 50, 0}) {
        fail_unless(gst_element_get_state(pipeline.get(), nullptr, nullptr, GST_CLOCK_TIME_NONE));
        fail_unless(gst_element_seek(pipeline.get(), 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                                     start * MuxRig::period, GST_SEEK_TYPE_SET, (start + 20) * MuxRig::period));
        // The next seek comes in the middle of the stream, or after its end.
        const int count = start == 50 ? 20 : 5;
        for (int i = start; i < start + count; i++) {
            const Owned<GstSample> sample(gst_app_sink_pull_sample(sink));
            fail_unless(sample != nullptr);
            GstBuffer *frame = gst_sample_get_buffer(sample.get());
            fail_unless_equals_uint64(GST_BUFFER_PTS(frame), i * MuxRig::period);
            fail_unless_equals_uint64(gst_sample_get_segment(sample.get())->start, start * MuxRig::period);
            EXPECT_TEXT(list_detections(frame), std::to_string(i) + "@1,2,3x4");
        }
        while (count == 20 && Owned<GstSample>(gst_app_sink_pull_sample(sink)))
            ;
    }
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST(tags_go_downstream_and_qos_spares_the_model)
{
    const MuxRig rig("", camera, camera);
    gst_harness_push_event(rig.video,
                           gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
    rig.push_results(0);
    rig.push_frame(0);
    EXPECT_TEXT(rig.outcome(), "0:0");
    fail_unless_equals_int(events_of_type(rig.video, GST_EVENT_TAG), 1);
    const guint before[] = {gst_harness_upstream_events_received(rig.video),
                            gst_harness_upstream_events_received(rig.results)};
    gst_harness_push_upstream_event(rig.video, gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, 0));
    gst_harness_push_upstream_event(rig.video, gst_event_new_reconfigure());
    fail_unless_equals_int(gst_harness_upstream_events_received(rig.video), before[0] + 2);
    fail_unless_equals_int(gst_harness_upstream_events_received(rig.results), before[1]);
}
GST_END_TEST

Suite *metamux_suite()
{
    const auto [suite, tests] = new_suite("metamux");
    tcase_add_loop_test(tests, a_frame_gets_its_own_results_whichever_comes_first, 0, 2);
    tcase_add_test(tests, a_frame_whose_results_are_lost_is_dropped_and_counted);
    tcase_add_test(tests, results_at_a_lower_rate_hold_no_frame_back);
    tcase_add_test(tests, a_stalled_model_does_not_keep_a_cameras_buffers);
    tcase_add_loop_test(tests, latest_never_waits_and_forgets_old_results, 0, 2);
    tcase_add_test(tests, a_change_of_mode_a_flush_and_a_stop_each_end_a_wait);
    tcase_add_test(tests, caps_may_change_on_either_pad);
    tcase_add_test(tests, a_shared_frame_keeps_its_memory_and_results_go_back_at_once);
    tcase_add_test(tests, queries_account_for_the_frames_that_wait);
    tcase_add_loop_test(tests, seeks_keep_frames_and_results_together, 0, 2);
    tcase_add_test(tests, tags_go_downstream_and_qos_spares_the_model);
    return suite;
}

} // namespace

GST_CHECK_MAIN(metamux)
