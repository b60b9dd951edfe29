// SPDX-License-Identifier: LGPL-2.1-or-later
// cldeinterlace's caps, times, events and queries.
#include "check/deinterlace.hpp"

#include <algorithm>
#include <cmath>

using namespace support;

namespace deinterlacing {
namespace {

// "start+length" in milliseconds for each frame that has come out, with a ! after a discontinuity.
std::string times_of(const Harness &harness)
{
    std::string text;
    for (const Buffer &buffer : pull_all(harness)) {
        fail_if(GST_BUFFER_FLAGS(buffer.get()) & (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                                  GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD));
        text += (text.empty() ? "" : " ") + std::to_string(buffer->pts / GST_MSECOND) + "+" +
                std::to_string(buffer->duration / GST_MSECOND) + (GST_BUFFER_IS_DISCONT(buffer.get()) ? "!" : "");
    }
    return text;
}

GstEvent *new_segment(double rate = 1)
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.rate = rate;
    segment.stop = 100 * period;
    return gst_event_new_segment(&segment);
}

GST_START_TEST(frames_leave_a_frame_later_with_their_fields_times)
{
    for (const auto &[line, first, second, last] :
         {std::tuple("cldeinterlace", "", "0+20! 20+20", "40+20 60+20"),
          {"cldeinterlace fields=bottom", "", "0+40!", "40+40"},
          {"cldeinterlace deinterlace-method=linear", "0+20! 20+20", "40+20 60+20", ""}}) {
        const Harness harness(line);
        harness.set_caps(tv + top_field_first, "video/x-raw");
        harness.push(
            timed(0, guint{GST_BUFFER_FLAG_DISCONT} | GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF));
        EXPECT_TEXT(times_of(harness), first);
        harness.push(timed(1));
        EXPECT_TEXT(times_of(harness), second);
        gst_harness_push_event(harness.get(), gst_event_new_eos());
        EXPECT_TEXT(times_of(harness), last);
    }
}
GST_END_TEST

GST_START_TEST(durations_come_from_the_rate_and_repeated_fields_count)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + ",interlace-mode=mixed,framerate=25/1", "video/x-raw");
    for (const auto &[start, flags] : {std::pair<int, guint>(0, GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_TFF),
                                       {60, GST_VIDEO_BUFFER_FLAG_INTERLACED},
                                       {100, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_ONEFIELD}}) {
        Buffer frame = timed(0, flags);
        frame->pts = start * GST_MSECOND;
        frame->duration = GST_CLOCK_TIME_NONE;
        harness.push(std::move(frame));
    }
    EXPECT_TEXT(times_of(harness), "0+20 20+20 40+20 60+20 80+20 100+20");
}
GST_END_TEST

GST_START_TEST(separate_fields_keep_their_times)
{
    for (const auto &[line, times] : {std::pair("cldeinterlace", "0+20 20+20 40+20 60+20"),
                                      std::pair("cldeinterlace fields=bottom", "20+40 60+40")}) {
        const Harness harness(line);
        harness.set_caps(alternate_caps(48), "video/x-raw");
        for (int n = 0; n < 4; n++) {
            Buffer field = make_field(scenes(1)[0], n % 2 == 0);
            field->duration = period / 2;
            field->pts = n * field->duration;
            harness.push(std::move(field));
        }
        send_drain_query(harness);
        EXPECT_TEXT(times_of(harness), times);
    }
}
GST_END_TEST

GST_START_TEST(backwards_the_later_field_comes_first)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    gst_harness_push_event(harness.get(), new_segment(-1));
    const auto push_backwards = [&] {
        for (const int n : {1, 0})
            harness.push(timed(n));
        send_drain_query(harness);
    };
    push_backwards();
    EXPECT_TEXT(times_of(harness), "60+20 40+20 20+20 0+20");
    push_backwards();
    std::vector<Picture> expected = reference_deinterlace(scenes(2), true);
    std::ranges::reverse(expected);
    EXPECT_WITHIN(compare_stream(run_stream(harness, {}), expected), exactly, "backwards");
}
GST_END_TEST

// The held frame leaves before the event does, its buffer is let go, and the next frame has nothing of it.
GST_START_TEST(a_break_in_the_stream_ends_the_run)
{
    const auto event = [](GstEvent *(*make)()) {
        return [make](const Harness &harness) { gst_harness_push_event(harness.get(), make()); };
    };
    const std::vector<std::function<void(const Harness &)>> breaks = {
        send_drain_query,
        event([] { return new_segment(); }),
        event([] { return gst_event_new_gap(period, period); }),
        event([] { return gst_event_new_segment_done(GST_FORMAT_TIME, period); }),
        event([] { return gst_event_new_stream_start("another"); }),
        event([] { return gst_video_event_new_still_frame(TRUE); }),
        [](const Harness &harness) { harness.set_input_caps(tv + top_field_first + ",framerate=25/1"); },
        [](const Harness &harness) {
            const Caps caps(gst_caps_from_string((tv + top_field_first).c_str()));
            gst_pad_peer_query(harness.get()->srcpad,
                               Owned<GstQuery>(gst_query_new_allocation(caps.get(), FALSE)).get());
        },
        [](const Harness &harness) { harness.push(Buffer(gst_buffer_new_allocate(nullptr, 100, nullptr))); }};
    for (const auto &interrupt : breaks) {
        const Harness harness("cldeinterlace");
        harness.set_caps(tv + top_field_first, "video/x-raw");
        const Buffer held = timed(0);
        harness.push(Buffer(gst_buffer_ref(held.get())));
        fail_if(gst_buffer_is_writable(held.get()));
        interrupt(harness);
        fail_unless(gst_buffer_is_writable(held.get()));
        EXPECT_TEXT(times_of(harness), "0+20 20+20");
        const std::vector<Picture> next = {scenes(2)[1]};
        EXPECT_WITHIN(compare_stream(run_stream(harness, next), reference_deinterlace(next, true)), exactly, "next");
    }
}
GST_END_TEST

GST_START_TEST(a_discontinuity_marks_its_own_first_frame)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    harness.push(timed(0));
    harness.push(timed(5, GST_BUFFER_FLAG_DISCONT));
    EXPECT_TEXT(times_of(harness), "0+20 20+20");
    harness.push(timed(6));
    harness.push(timed(7));
    EXPECT_TEXT(times_of(harness), "200+20! 220+20 240+20 260+20");
}
GST_END_TEST

GST_START_TEST(a_late_frame_is_skipped_and_the_stream_goes_on)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    harness.push(timed(0));
    gst_harness_push_upstream_event(harness.get(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 1, 0, 3 * period / 2));
    for (int n = 1; n < 5; n++)
        harness.push(timed(n));
    EXPECT_TEXT(times_of(harness), "0+20 20+20 80+20! 100+20 120+20 140+20");
}
GST_END_TEST

GST_START_TEST(a_seek_forgets_the_held_frames)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    const Buffer held = timed(7);
    harness.push(Buffer(gst_buffer_ref(held.get())));
    harness.flush();
    fail_unless(gst_buffer_is_writable(held.get()));
    EXPECT_WITHIN(compare_stream(run_stream(harness, scenes(2)), reference_deinterlace(scenes(2), true)), exactly,
                  "after a seek");
}
GST_END_TEST

GST_START_TEST(changes_while_playing_lose_no_frame)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    int n = 0;
    for (const char *change : {"", "fields=top", "mode=disabled", "mode=auto fields=all", "crop-left=200",
                               "crop-left=0 deinterlace-method=linear"}) {
        harness.set(change);
        fail_unless_equals_int(harness.push(timed(n++)), GST_FLOW_OK);
    }
    EXPECT_TEXT(times_of(harness), "0+20 20+20 40+40 80+40 120+20 140+20 160+20 180+20 200+20 220+20");
    EXPECT_MENTION(harness.warnings(), "Keeping the last good value of crop-left");
    fail_unless_equals_int(harness.warnings().size(), 1);
}
GST_END_TEST

// No frame is due at the start of a run, so this value fails only when the next buffer comes.
GST_START_TEST(a_value_that_fails_a_frame_later_gives_way_too)
{
    const Harness harness("cldeinterlace import-mode=copy");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    run_stream(harness, scenes(1));
    harness.set("require-zero-copy=true");
    fail_unless_equals_int(run_stream(harness, scenes(2)).size(), 4);
    EXPECT_MENTION(harness.warnings(), "Keeping the last good value of require-zero-copy");
}
GST_END_TEST

// A control binding that makes border-color a gray whose level is the time in milliseconds.
GstControlBinding *new_brightening_border(GstElement *element)
{
    const auto init = [](gpointer klass, gpointer) {
        GST_CONTROL_BINDING_CLASS(klass)->sync_values = [](GstControlBinding *, GstObject *object, GstClockTime time,
                                                           GstClockTime) -> gboolean {
            g_object_set(object, "border-color", static_cast<guint>(time / GST_MSECOND * 0x010101), nullptr);
            return TRUE;
        };
    };
    static const GType type =
        g_type_register_static_simple(GST_TYPE_CONTROL_BINDING, "BrighteningBorder", sizeof(GstControlBindingClass),
                                      init, sizeof(GstControlBinding), nullptr, GTypeFlags{});
    return GST_CONTROL_BINDING(g_object_new(type, "object", element, "name", "border-color", nullptr));
}

GST_START_TEST(an_animated_value_moves_with_every_field)
{
    const Harness harness("cldeinterlace");
    harness.set("masks=<<0,0,8,8>>");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    gst_object_add_control_binding(GST_OBJECT(harness.element()), new_brightening_border(harness.element()));
    for (int n = 0; n < 2; n++)
        harness.push(timed(n));
    const std::vector<Picture> outputs = run_stream(harness, {});
    fail_unless_equals_int(outputs.size(), 4);
    for (int n = 0; n < 4; n++)
        fail_unless_equals_int(outputs[n][0].at(0, 0), std::lround(16 + 20 * n * 219.0 / 255));
}
GST_END_TEST

GST_START_TEST(a_new_output_size_keeps_the_run)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, caps_at_any_rate("BGRx", 40, 30));
    harness.push(timed(0));
    harness.set_output_caps(caps_at_any_rate("NV12", 64, 48));
    EXPECT_WITHIN(compare_stream(run_stream(harness, {scenes(2)[1]}), reference_deinterlace(scenes(2), true)), exactly,
                  "resized");
}
GST_END_TEST

GST_START_TEST(upstream_learns_of_latency_and_held_buffers)
{
    const std::string interleaved = tv + top_field_first;
    for (const auto &[line, caps, latency, buffers] : {std::tuple("cldeinterlace", interleaved, 33333334, 3u),
                                                       {"cldeinterlace", alternate_caps(48), 33333334, 5u},
                                                       {"cldeinterlace deinterlace-method=linear", interleaved, 0, 1u},
                                                       {"cldeinterlace disable-passthrough=true", tv, 0, 1u}}) {
        const Harness harness(line);
        harness.set_caps(caps, "video/x-raw");
        fail_unless_equals_uint64(gst_harness_query_latency(harness.get()), latency);
        const Owned<GstQuery> query(gst_query_new_allocation(Caps(gst_caps_from_string(caps.c_str())).get(), FALSE));
        fail_unless(gst_pad_peer_query(harness.get()->srcpad, query.get()));
        guint least = 0;
        gst_query_parse_nth_allocation_pool(query.get(), 0, nullptr, nullptr, &least, nullptr);
        fail_unless_equals_int(least, buffers);

        // One of those is the buffer that is just being pushed.
        std::vector<Buffer> inputs;
        for (int n = 0; n < 8; n++) {
            inputs.push_back(buffers == 5 ? make_field(scenes(1)[0], n % 2 == 0) : timed(n));
            harness.push(Buffer(gst_buffer_ref(inputs.back().get())));
        }
        const auto is_held = [](const Buffer &input) { return !gst_buffer_is_writable(input.get()); };
        fail_unless_equals_int(std::ranges::count_if(inputs, is_held), buffers - 1);
    }
}
GST_END_TEST

GST_START_TEST(progressive_frames_pass)
{
    for (const auto &[line, caps] :
         {std::pair("cldeinterlace", tv), std::pair("cldeinterlace mode=disabled", tv + top_field_first)}) {
        const Harness harness(line);
        harness.set_caps(caps, "video/x-raw");
        const Buffer frame = timed(0);
        fail_unless(harness.process(Buffer(gst_buffer_ref(frame.get()))) == frame);
        fail_unless_equals_int(harness.output_info().fps_n, 30);
    }
    EXPECT_RIGHT_PIXELS((Job{"cldeinterlace", tv, video_caps("BGRx", 40, 30)}));
}
GST_END_TEST

GST_START_TEST(downstream_has_a_say_in_the_automatic_choices)
{
    for (const int rate : {30, 60}) {
        const Harness harness("cldeinterlace fields=auto");
        harness.set_caps(tv + top_field_first, "video/x-raw,framerate=" + std::to_string(rate) + "/1");
        fail_unless_equals_int(run_stream(harness, scenes(2)).size(), rate / 15);
    }
    for (const std::string mode : {"auto", "auto-strict"}) {
        const Harness harness("cldeinterlace mode=" + mode +
                              " ! capsfilter caps=video/x-raw,interlace-mode=interleaved");
        harness.set_caps(tv + top_field_first, "video/x-raw");
        harness.process(timed(0));
        EXPECT_MENTION(harness.warnings(), "Not deinterlacing");
    }
}
GST_END_TEST

// The pipeline links, since a link that fails gives no reason.
std::string complaints_of(const std::string &elements)
{
    const std::string line = "videotestsrc num-buffers=2 ! " + tv + top_field_first + " ! " + elements + " ! fakesink";
    const Owned<GstElement> pipeline(
        gst_parse_launch_full(line.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, nullptr));
    fail_unless(pipeline != nullptr, "%s does not link", line.c_str());
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    std::string text;
    const auto kinds = static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    for (Owned<GstMessage> message; !message || message->type == GST_MESSAGE_WARNING;) {
        message.reset(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.get()), GST_CLOCK_TIME_NONE, kinds));
        g_autoptr(GError) error = nullptr;
        if (message->type != GST_MESSAGE_EOS)
            (message->type == GST_MESSAGE_ERROR ? gst_message_parse_error : gst_message_parse_warning)(message.get(),
                                                                                                       &error, nullptr);
        text += error ? error->message : "EOS";
    }
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    return text;
}

GST_START_TEST(a_refusal_names_the_remedy)
{
    const std::string progressive = " ! video/x-raw" + only_progressive;
    const std::string kernel = "clkernel source=\"float4 process(Input input, int2 at) { return 0.5f; }\"";
    for (const auto &[elements, remedy] : {std::pair("clconvertscale" + progressive, "Use cldeinterlace"),
                                           {"clconvert" + progressive + ",framerate=60/1", "Use cldeinterlace"},
                                           {"clscale" + progressive, "Use cldeinterlace"},
                                           {kernel + progressive, "Use cldeinterlace"},
                                           {"cldeinterlace mode=disabled" + progressive, "Set mode to auto"},
                                           {"cldeinterlace ! video/x-raw,framerate=30/1", "Set fields"},
                                           {"cldeinterlace fields=top" + progressive + ",framerate=60/1", "Set fields"},
                                           {"cldeinterlace" + progressive + ",framerate=60/1", "EOS"}})
        EXPECT_MENTION(std::vector{elements + ": " + complaints_of(elements)}, remedy);
    EXPECT_MENTION(errors_of({"cldeinterlace mode=interlaced", bayer_caps("rggb", 64, 48), "video/x-raw"}), "Bayer");
    EXPECT_MENTION(errors_of({"cldeinterlace", bayer_caps("rggb", 64, 48) + top_field_first, "video/x-raw"}),
                   "Set mode to disabled");
}
GST_END_TEST

GST_START_TEST(metas_follow_and_captions_come_once)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, caps_at_any_rate("BGRx", 32, 24));
    Buffer frame = timed(0);
    add_region(frame.get(), {8, 12, 20, 16});
    const std::array<guint8, 3> caption = {0xfc, 0x20, 0x20};
    gst_buffer_add_video_caption_meta(frame.get(), GST_VIDEO_CAPTION_TYPE_CEA708_RAW, caption.data(), caption.size());
    gst_buffer_add_video_time_code_meta_full(frame.get(), 30, 1, nullptr, GST_VIDEO_TIME_CODE_FLAGS_INTERLACED, 1, 2, 3,
                                             4, 1);
    harness.push(std::move(frame));
    send_drain_query(harness);
    for (const guint n : {0, 1}) {
        const Buffer output = harness.pull();
        const auto *region = gst_buffer_get_video_region_of_interest_meta(output.get());
        fail_unless(region && region->x == 4 && region->y == 6 && region->w == 10 && region->h == 8);
        fail_unless((gst_buffer_get_video_caption_meta(output.get()) != nullptr) == (n == 0));
        const GstVideoTimeCode &code = gst_buffer_get_video_time_code_meta(output.get())->tc;
        fail_unless(gst_video_time_code_is_valid(&code) && code.config.fps_n == 60 && code.frames == 8 + n);
    }
}
GST_END_TEST

} // namespace

void add_stream_tests(TCase *tests)
{
    tcase_add_test(tests, frames_leave_a_frame_later_with_their_fields_times);
    tcase_add_test(tests, durations_come_from_the_rate_and_repeated_fields_count);
    tcase_add_test(tests, separate_fields_keep_their_times);
    tcase_add_test(tests, backwards_the_later_field_comes_first);
    tcase_add_test(tests, a_break_in_the_stream_ends_the_run);
    tcase_add_test(tests, a_discontinuity_marks_its_own_first_frame);
    tcase_add_test(tests, a_late_frame_is_skipped_and_the_stream_goes_on);
    tcase_add_test(tests, a_seek_forgets_the_held_frames);
    tcase_add_test(tests, changes_while_playing_lose_no_frame);
    tcase_add_test(tests, a_value_that_fails_a_frame_later_gives_way_too);
    tcase_add_test(tests, an_animated_value_moves_with_every_field);
    tcase_add_test(tests, a_new_output_size_keeps_the_run);
    tcase_add_test(tests, upstream_learns_of_latency_and_held_buffers);
    tcase_add_test(tests, progressive_frames_pass);
    tcase_add_test(tests, downstream_has_a_say_in_the_automatic_choices);
    tcase_add_test(tests, a_refusal_names_the_remedy);
    tcase_add_test(tests, metas_follow_and_captions_come_once);
}

} // namespace deinterlacing
