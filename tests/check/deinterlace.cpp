// SPDX-License-Identifier: LGPL-2.1-or-later
// cldeinterlace's pixels. deinterlace_streams.cpp has its caps, times and events.
#include "check/deinterlace.hpp"
#include "support/overlays.hpp"
#include "support/reference_layers.hpp"

#include <algorithm>

using namespace support;
using namespace deinterlacing;

namespace {

void expect_deinterlaced(const Harness &harness, const std::string &input, const std::string &output, double levels,
                         const Layout &layout = {})
{
    harness.set_caps(input + top_field_first, output);
    const std::vector<Picture> frames = changing_noise(video_info(input), 3);
    EXPECT_WITHIN(compare_stream(run_stream(harness, frames, layout), reference_deinterlace(frames, true)), levels,
                  input + " to " + output);
    fail_unless(harness.messages().empty(), "%s", harness.messages().c_str());
}

GST_START_TEST(both_methods_in_both_orders_and_at_both_rates)
{
    const Harness harness("cldeinterlace", padded_downstream());
    harness.set_caps(tv + ",interlace-mode=interleaved", "video/x-raw");
    for (const std::string method : {"yadif", "linear"}) {
        for (const bool top_first : {true, false}) {
            for (const std::string fields : {"all", "top", "bottom"}) {
                const std::string line =
                    "deinterlace-method=" + method + " fields=" + fields + (top_first ? " tff=tff" : " tff=bff");
                harness.set(line);
                std::vector<Picture> expected = reference_deinterlace(scenes(4), top_first, method);
                if (fields != "all")
                    expected = every_other(expected, (fields == "top") == top_first ? 0 : 1);
                EXPECT_WITHIN(compare_stream(run_stream(harness, scenes(4)), expected), exactly, line);
                fail_unless_equals_int(harness.output_info().fps_n, fields == "all" ? 60 : 30);
            }
        }
    }
    // One for luma and one for chroma.
    fail_unless(harness.count("programs-built") + harness.count("programs-loaded") <= 2);
    fail_unless(harness.messages().empty(), "%s", harness.messages().c_str());
}
GST_END_TEST

GST_START_TEST(the_order_comes_from_the_caps_or_the_flags)
{
    for (const auto &[more, is_flagged, top_first] :
         {std::tuple(top_field_first, false, true), std::tuple(std::string(",interlace-mode=interleaved"), true, true),
          std::tuple(std::string(",interlace-mode=interleaved,field-order=bottom-field-first"), false, false),
          std::tuple(only_progressive, false, true)}) {
        const Harness harness("cldeinterlace mode=interlaced");
        harness.set_caps(tv + more, "video/x-raw");
        for (int n = 0; n < 3; n++)
            harness.push(timed(n, is_flagged ? GST_VIDEO_BUFFER_FLAG_TFF : 0));
        EXPECT_WITHIN(compare_stream(run_stream(harness, {}), reference_deinterlace(scenes(3), top_first)), exactly,
                      more);
    }
}
GST_END_TEST

// Rows too short for a vector, planes of one row, and ends of rows that fill no vector.
GST_START_TEST(small_and_odd_sizes)
{
    const Harness harness("cldeinterlace", padded_downstream());
    for (const auto &[width, height] :
         {std::pair(1, 1), {2, 2}, {7, 3}, {15, 9}, {16, 14}, {17, 15}, {35, 17}, {67, 22}})
        for (const Layout &layout : {Layout{}, Layout{.extra_stride = 3, .plane_gap = 1, .memory_per_plane = true}})
            expect_deinterlaced(harness, video_caps("NV12", width, height), "video/x-raw", exactly, layout);
}
GST_END_TEST

GST_START_TEST(converts_and_resizes_too)
{
    const std::string line = "cldeinterlace crop-top=3 crop-left=5 video-direction=vert";
    const Harness harness(line, padded_downstream());
    harness.set_caps(tv + top_field_first, caps_at_any_rate("BGRx", 40, 30));
    EXPECT_WITHIN(compare_stream(run_stream(harness, scenes(3)), reference_deinterlace(scenes(3), true), line), 1,
                  line);
}
GST_END_TEST

GST_START_TEST(separate_fields_give_the_same_frames)
{
    for (const bool top_first : {true, false}) {
        for (const int height : {24, 21}) {
            const Harness harness("cldeinterlace");
            harness.set_caps(alternate_caps(height), "video/x-raw");
            const std::vector<Picture> frames = changing_noise(video_info(video_caps("NV12", 64, height)), 4);
            for (int n = 0; n < 8; n++)
                harness.push(make_field(frames[n / 2], (n % 2 == 0) == top_first));
            EXPECT_WITHIN(compare_stream(run_stream(harness, {}), reference_deinterlace(frames, top_first)), exactly,
                          "alternate");
            fail_unless_equals_int(harness.output_info().fps_n, 60);
        }
    }
}
GST_END_TEST

// Neither field has a neighbour with the rows that it lacks.
GST_START_TEST(a_lost_field_mixes_no_rows_up)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(alternate_caps(48), "video/x-raw");
    for (const Picture &frame : scenes(2))
        harness.push(make_field(frame, true));
    EXPECT_WITHIN(
        compare_stream(run_stream(harness, {}), every_other(reference_deinterlace(scenes(2), true, "linear"), 0)),
        exactly, "two top fields");
}
GST_END_TEST

GST_START_TEST(a_mixed_streams_progressive_frames_stay_whole)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + ",interlace-mode=mixed", "video/x-raw");
    for (int n = 0; n < 4; n++)
        harness.push(timed(n, GST_VIDEO_BUFFER_FLAG_TFF | (n == 1 ? 0 : GST_VIDEO_BUFFER_FLAG_INTERLACED)));
    std::vector<Picture> expected = reference_deinterlace(scenes(4), true);
    expected[2] = expected[3] = scenes(4)[1];
    EXPECT_WITHIN(compare_stream(run_stream(harness, {}), expected), exactly, "mixed");
}
GST_END_TEST

GST_START_TEST(a_crop_meta_applies_to_its_own_frames)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, caps_at_any_rate("BGRx", 40, 30));
    const auto crop_of = [](int n) { return Rectangle{2 * n, 3 + n, 40, 30}; };
    for (int n = 0; n < 3; n++) {
        Buffer frame = timed(n);
        add_crop_meta(frame.get(), crop_of(n));
        harness.push(std::move(frame));
    }
    const std::vector<Picture> outputs = run_stream(harness, {}), expected = reference_deinterlace(scenes(3), true);
    fail_unless_equals_int(outputs.size(), 6);
    for (int n = 0; n < 6; n++) {
        Settings settings;
        settings.crop_meta = crop_of(n / 2);
        EXPECT_WITHIN(compare_stream({outputs[n]}, {expected[n]}, settings), 1, "cropped");
    }
}
GST_END_TEST

// The secret moves, and the application moves the mask just before each frame.
std::vector<Picture> outputs_with_secret(unsigned seed, bool is_masked)
{
    const Harness harness("cldeinterlace");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    for (int n = 0; n < 4; n++) {
        const Rectangle secret = {3 + 14 * n, 5 + 9 * n, 7, 6};
        Picture frame = scenes(4)[n];
        const Picture other = noise_picture(frame.info, seed);
        for (int y = secret.y; y < secret.y + secret.height; y++) {
            for (int x = secret.x; x < secret.x + secret.width; x++) {
                frame[0].at(x, y) = other[0].at(x, y);
                for (const int c : {1, 2})
                    frame[c].at(x / 2, y / 4 * 2 + y % 2) = other[c].at(x / 2, y / 2);
            }
        }
        if (is_masked)
            harness.set("masks=<<" + std::to_string(secret.x) + "," + std::to_string(secret.y) + ",7,6>>");
        harness.push(make_frame(frame));
    }
    return run_stream(harness, {});
}

GST_START_TEST(a_moving_mask_hides_its_secret_in_every_frame)
{
    const std::vector<Picture> masked = outputs_with_secret(1, true);
    fail_unless_equals_int(masked.size(), 8);
    for (unsigned seed = 2; seed < 6; seed++)
        EXPECT_WITHIN(compare_stream(outputs_with_secret(seed, true), masked), exactly, "masked");
    fail_if(compare_stream(outputs_with_secret(2, false), outputs_with_secret(1, false)).within(1));
    fail_unless(masked[0][0].at(60, 0) == scenes(4)[0][0].at(60, 0), "the mask covers all");
}
GST_END_TEST

GST_START_TEST(overlays_are_blended_into_both_frames)
{
    const Harness harness("cldeinterlace overlays=blend");
    harness.set_caps(tv + top_field_first, "video/x-raw");
    Buffer frame = timed(0);
    add_overlay(frame.get(), new_overlay(overlay_noise(20, 9, 1, false), {11, 7, 20, 9}));
    std::vector<Picture> expected = reference_deinterlace(scenes(1), true);
    for (Picture &picture : expected)
        reference_overlays(picture, gst_buffer_get_video_overlay_composition_meta(frame.get())->overlay, picture.info);
    harness.push(std::move(frame));
    EXPECT_WITHIN(compare_stream(run_stream(harness, {}), expected), 1, "blended");
}
GST_END_TEST

// These are the caps that clockoverlay makes of separate fields.
GST_START_TEST(overlays_on_separate_fields_count_the_frames_rows)
{
    const Harness harness("cldeinterlace overlays=blend");
    std::string caps = alternate_caps(48);
    harness.set_caps(caps.insert(caps.find(')'), ",meta:GstVideoOverlayComposition"), "video/x-raw");
    std::vector<Picture> expected = reference_deinterlace(scenes(1), true);
    for (const int n : {0, 1}) {
        Buffer field = make_field(scenes(1)[0], n == 0);
        add_overlay(field.get(), new_overlay(overlay_noise(20, 9, 1, false), {11, 33, 20, 9}));
        reference_overlays(expected[n], gst_buffer_get_video_overlay_composition_meta(field.get())->overlay,
                           expected[n].info);
        fail_unless_equals_int(harness.push(std::move(field)), GST_FLOW_OK);
    }
    EXPECT_WITHIN(compare_stream(run_stream(harness, {}), expected), 1, "blended");
}
GST_END_TEST

// Each way in which samples lie in a row, and each kind of format that is unpacked first.
GST_START_TEST(each_layout_of_samples)
{
    const std::vector<std::string> writable = template_formats("cldeinterlace", GST_PAD_SRC);
    const std::vector<std::string> some = {"I420", "UYVY",      "I422_10LE", "P010_10LE", "Y210",
                                           "RGB",  "GRAY16_LE", "v210",      "RGB16",     "NV12_4L4"};
    const Harness harness("cldeinterlace dither=none", padded_downstream());
    for (const std::string &format :
         g_getenv("TEST_ALL_FORMATS") ? template_formats("cldeinterlace", GST_PAD_SINK) : some) {
        const bool keeps = std::ranges::count(writable, format) != 0;
        for (const int width : {72, 37})
            expect_deinterlaced(harness, video_caps(format, width, 24),
                                "video/x-raw,format=" + (keeps              ? format
                                                         : format == "v210" ? "I422_10LE"
                                                                            : "NV12"),
                                keeps || format == "v210" ? exactly : 1);
    }
}
GST_END_TEST

Suite *deinterlace_suite()
{
    const auto [suite, tests] = new_suite("deinterlace");
    tcase_add_test(tests, both_methods_in_both_orders_and_at_both_rates);
    tcase_add_test(tests, the_order_comes_from_the_caps_or_the_flags);
    tcase_add_test(tests, small_and_odd_sizes);
    tcase_add_test(tests, converts_and_resizes_too);
    tcase_add_test(tests, separate_fields_give_the_same_frames);
    tcase_add_test(tests, a_lost_field_mixes_no_rows_up);
    tcase_add_test(tests, a_mixed_streams_progressive_frames_stay_whole);
    tcase_add_test(tests, a_crop_meta_applies_to_its_own_frames);
    tcase_add_test(tests, a_moving_mask_hides_its_secret_in_every_frame);
    tcase_add_test(tests, overlays_are_blended_into_both_frames);
    tcase_add_test(tests, overlays_on_separate_fields_count_the_frames_rows);
    add_stream_tests(tests);
    TCase *sweeps = tcase_create("sweeps");
    tcase_set_timeout(sweeps, 0);
    tcase_add_test(sweeps, each_layout_of_samples);
    suite_add_tcase(suite, sweeps);
    return suite;
}

} // namespace

GST_CHECK_MAIN(deinterlace)
