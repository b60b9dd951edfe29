// SPDX-License-Identifier: LGPL-2.1-or-later
// Changes that meet in mid-stream: passthrough, pools, flushes and caps.
#include "check/expect.hpp"

using namespace support;

namespace {

const std::string gray_64 = video_caps("GRAY8", 64, 64), any_gray = "video/x-raw,format=GRAY8";

GstPadProbeReturn offer_pool(GstPad *, GstPadProbeInfo *info, gpointer pool)
{
    if (GST_QUERY_TYPE(GST_PAD_PROBE_INFO_QUERY(info)) != GST_QUERY_ALLOCATION)
        return GST_PAD_PROBE_OK;
    gst_query_add_allocation_pool(GST_PAD_PROBE_INFO_QUERY(info), GST_BUFFER_POOL(pool), 64 * 64, 2, 0);
    return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST(upstream_may_deactivate_the_pool_that_it_used_in_passthrough)
{
    const Owned<GstBufferPool> pool = poisoned_pool(padded_downstream().pool.value());
    const Harness harness("clconvertscale");
    gst_pad_add_probe(GST_PAD_PEER(harness.get()->sinkpad),
                      static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH),
                      offer_pool, pool.get(), nullptr);
    harness.set_caps(gray_64, gray_64);
    const Picture picture = noise_picture(video_info(gray_64), 1);
    harness.process(make_frame(picture));
    harness.set("disable-passthrough=true");
    fail_unless(harness.process(make_frame(picture))->pool == pool.get());

    gst_buffer_pool_set_active(pool.get(), FALSE);
    EXPECT_WITHIN(compare(harness.convert(picture), picture), 0, "after the deactivation");
}
GST_END_TEST

GST_START_TEST(the_frame_that_turns_passthrough_on_is_still_cropped)
{
    const Harness harness("clconvertscale crop-left=8");
    harness.set_caps(video_caps("GRAY8", 32, 64), any_gray);
    const auto cropped_frame = [] {
        Buffer frame = make_frame(noise_picture(video_info(gray_64), 2), {.extra_stride = 4});
        add_crop_meta(frame.get(), {32, 0, 32, 64});
        return frame;
    };
    fail_unless_equals_int(gst_buffer_get_size(harness.process(cropped_frame()).get()), 24 * 64);
    harness.set("crop-left=0");
    const Buffer output = harness.process(cropped_frame());
    fail_unless_equals_int(gst_buffer_get_size(output.get()), 32 * 64);
    fail_if(gst_buffer_get_video_crop_meta(output.get()));
}
GST_END_TEST

GstPadProbeReturn flush_during_query(GstPad *, GstPadProbeInfo *info, gpointer upstream)
{
    if (GST_QUERY_TYPE(GST_PAD_PROBE_INFO_QUERY(info)) != GST_QUERY_ALLOCATION)
        return GST_PAD_PROBE_OK;
    gst_pad_push_event(GST_PAD(upstream), gst_event_new_flush_start());
    return GST_PAD_PROBE_DROP;
}

GST_START_TEST(a_flush_during_the_allocation_query_is_no_error)
{
    const Harness harness("clconvertscale output-memory=downstream", padded_downstream());
    harness.set_caps(gray_64, gray_64);
    GstPad *source_pad = GST_PAD_PEER(harness.get()->sinkpad);
    gst_harness_push_upstream_event(harness.get(), gst_event_new_reconfigure());
    const gulong probe = gst_pad_add_probe(
        source_pad, static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH),
        flush_during_query, harness.get()->srcpad, nullptr);
    const Picture picture = noise_picture(video_info(gray_64), 3);
    fail_unless_equals_int(harness.push(make_frame(picture)), GST_FLOW_FLUSHING);

    gst_pad_remove_probe(source_pad, probe);
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_harness_push_event(harness.get(), gst_event_new_flush_stop(TRUE));
    gst_harness_push_event(harness.get(), gst_event_new_segment(&segment));
    EXPECT_WITHIN(compare(harness.convert(picture), picture), 0, "after the flush");
    EXPECT_TEXT(joined(harness.errors()), "");
}
GST_END_TEST

GST_START_TEST(downstream_gets_the_dmabuf_caps_that_it_prefers)
{
    const std::string dmabuf = "video/x-raw(memory:DMABuf),format=GRAY8";
    for (const bool preferred : {true, false}) {
        const Harness harness("clconvertscale output-memory=downstream", padded_downstream());
        harness.set_caps(gray_64, preferred ? dmabuf + ";" + any_gray : any_gray + ";" + dmabuf);
        harness.process(make_frame(noise_picture(video_info(gray_64), 4)));
        fail_unless_equals_int(
            gst_caps_features_contains(gst_caps_get_features(harness.output_caps().get(), 0), "memory:DMABuf"),
            preferred);
    }
}
GST_END_TEST

GST_START_TEST(clconvert_adds_its_crop_to_each_size_of_a_list)
{
    const Harness harness("clconvert crop-left=8");
    harness.set_output_caps(any_gray + ",width={64,80},height=64");
    const Caps offered(gst_pad_peer_query_caps(harness.get()->srcpad, nullptr));
    for (const int width : {64, 72, 73, 88})
        fail_unless_equals_int(
            gst_caps_can_intersect(offered.get(),
                                   Caps(gst_caps_from_string(video_caps("GRAY8", width, 64).c_str())).get()),
            width == 72 || width == 88);
}
GST_END_TEST

// A capsfilter after a filesrc refuses to run if a field that it does not fix is added.
GST_START_TEST(an_explicit_fit_asks_upstream_for_no_pixel_aspect)
{
    const Harness harness("clconvertscale fit=letterbox");
    harness.set_output_caps(gray_64);
    const Caps offered(
        gst_pad_peer_query_caps(harness.get()->srcpad, Caps(gst_caps_from_string(gray_64.c_str())).get()));
    fail_if(gst_structure_has_field(gst_caps_get_structure(offered.get(), 0), "pixel-aspect-ratio"));
}
GST_END_TEST

GST_START_TEST(a_colorimetry_with_unknown_numbers_is_refused)
{
    EXPECT_MENTION(errors_of({"clconvertscale input-colorimetry=9:99:99:99", gray_64, any_gray}), "input-colorimetry");
}
GST_END_TEST

Suite *switching_suite()
{
    const auto [suite, tests] = new_suite("switching");
    tcase_add_test(tests, upstream_may_deactivate_the_pool_that_it_used_in_passthrough);
    tcase_add_test(tests, the_frame_that_turns_passthrough_on_is_still_cropped);
    tcase_add_test(tests, a_flush_during_the_allocation_query_is_no_error);
    tcase_add_test(tests, downstream_gets_the_dmabuf_caps_that_it_prefers);
    tcase_add_test(tests, clconvert_adds_its_crop_to_each_size_of_a_list);
    tcase_add_test(tests, an_explicit_fit_asks_upstream_for_no_pixel_aspect);
    tcase_add_test(tests, a_colorimetry_with_unknown_numbers_is_refused);
    return suite;
}

} // namespace

GST_CHECK_MAIN(switching)
