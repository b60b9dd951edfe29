// SPDX-License-Identifier: LGPL-2.1-or-later
// Faults that users report of other converters. The expected values are calculated, not taken from the reference.
#include "check/expect.hpp"

using namespace support;

namespace {

Picture flat(const std::string &caps, const std::vector<double> &values)
{
    return flat_picture(video_info(caps), values);
}

Picture convert(const std::string &line, const Picture &picture, const std::string &output, const Layout &layout = {})
{
    const Harness harness(line, padded_downstream());
    harness.set_caps(Owned<gchar>(gst_caps_to_string(Caps(gst_video_info_to_caps(&picture.info)).get())).get(), output);
    return harness.convert(picture, layout);
}

GST_START_TEST(padded_height_gives_the_unpadded_result)
{
    const Picture picture = noise_picture(video_info(video_caps("NV12", 1920, 1080)), 1);
    const Layout padded{.extra_rows = 8};
    fail_unless_equals_uint64(gst_buffer_get_video_meta(blank_frame(picture.info, padded).get())->offset[1], 2088960);
    const std::string rgb = video_caps("RGB", 1920, 1080);
    EXPECT_WITHIN(compare(convert("clconvert", picture, rgb, padded), convert("clconvert", picture, rgb)), 0, "padded");
}
GST_END_TEST

GST_START_TEST(padding_is_never_sampled)
{
    const std::string input = video_caps("NV12", 2560, 1440), output = video_caps("NV12", 1920, 1080);
    const Buffer frame = make_frame(flat(input, {128, 128, 128}), {.extra_rows = 96, .poison = 0});
    const Picture expected = flat(output, {128, 128, 128});
    const Harness harness("clscale", padded_downstream());
    harness.set_caps(input, output);
    for (const std::string &method : all_methods()) {
        harness.set("method=" + method);
        const Buffer result = harness.process(Buffer(gst_buffer_ref(frame.get())));
        EXPECT_WITHIN(compare(read_picture(result.get(), expected.info), expected), 0, method);
    }
}
GST_END_TEST

GST_START_TEST(an_encoder_gets_its_1088_rows)
{
    const std::string input = video_caps("YUY2", 1920, 1080);
    const Picture picture = noise_picture(video_info(input), 1);
    const Downstream asks{
        .video_meta_params =
            "video-meta,padding-top=(uint)0,padding-bottom=(uint)8,padding-left=(uint)0,padding-right=(uint)0"};
    for (const auto &[line, downstream] :
         {std::pair("clconvert", asks), {"clconvert height-align=16", {.video_meta = false}}}) {
        const Harness harness(line, downstream);
        harness.set_caps(input, "video/x-raw,format=NV12");
        const Buffer output = harness.process(make_frame(picture));
        const GstVideoMeta *meta = gst_buffer_get_video_meta(output.get());
        fail_unless(meta && meta->offset[1] == 2088960 && meta->height == 1080, "%s", line);
        const GstVideoInfo info = harness.output_info();
        fail_unless_equals_int(info.height, 1080);
        EXPECT_WITHIN(compare(read_picture(output.get(), info), reference_convert(picture, info)), 1, line);
    }
}
GST_END_TEST

GST_START_TEST(without_video_meta_the_layout_is_the_default)
{
    const Picture picture = noise_picture(video_info(video_caps("NV12", 320, 240)), 1);
    for (const auto &[caps, size] :
         {std::pair(video_caps("RGB", 299, 299), 269100), {video_caps("I420", 404, 720), 437760}}) {
        const Harness harness("clconvertscale", {.video_meta = false});
        harness.set_caps(video_caps("NV12", 320, 240), caps);
        const Buffer output = harness.process(make_frame(picture));
        fail_unless_equals_uint64(gst_buffer_get_size(output.get()), size);
        const Buffer bare(gst_buffer_copy_region(output.get(), GST_BUFFER_COPY_MEMORY, 0, size));
        const GstVideoInfo info = harness.output_info();
        EXPECT_WITHIN(compare(read_picture(bare.get(), info), reference_convert(picture, info)), 1, caps);
    }
}
GST_END_TEST

GST_START_TEST(odd_sizes_fill_the_last_chroma_pair)
{
    for (const auto &[width, height] : {std::pair(321, 241), {1, 1}, {2, 2}, {3, 3}}) {
        const std::string output = video_caps("NV12", width, height, ",colorimetry=bt601");
        EXPECT_WITHIN(compare(convert("clconvert", flat(video_caps("RGBA", width, height), {255, 0, 0}), output),
                              flat(output, {81, 90, 240})),
                      0, output);
    }
}
GST_END_TEST

// The frame is `whole`; the caps have the crop's size, as a decoder or videocrop gives them.
Picture cropped(const Picture &whole, const Rectangle &crop)
{
    const Harness harness("clconvertscale", padded_downstream());
    harness.set_caps(video_caps(whole.info.finfo->name, crop.width, crop.height), "video/x-raw");
    Buffer frame = make_frame(whole);
    add_crop_meta(frame.get(), crop);
    const Buffer output = harness.process(std::move(frame));
    fail_if(gst_buffer_get_video_crop_meta(output.get()));
    return read_picture(output.get(), harness.output_info());
}

GST_START_TEST(a_crop_meta_is_applied_once)
{
    const Picture pal = noise_picture(video_info(video_caps("UYVY", 720, 576)), 1);
    Picture expected(video_info(video_caps("UYVY", 688, 480)));
    for (size_t c = 0; c < 3; c++)
        for (int y = 0; y < 480; y++)
            for (int x = 0; x < expected[c].width; x++)
                expected[c].at(x, y) = pal[c].at(x + 16 / pal.components[c].x_step, y + 48);
    EXPECT_WITHIN(compare(cropped(pal, {16, 48, 688, 480}), expected), 0, "UYVY");

    const Picture nv12 = noise_picture(video_info(video_caps("NV12", 320, 240)), 1);
    EXPECT_WITHIN(
        compare(cropped(nv12, {101, 51, 1, 1}),
                flat(video_caps("NV12", 1, 1), {nv12[0].at(101, 51), nv12[1].at(50, 25), nv12[2].at(50, 25)})),
        0, "one pixel");
}
GST_END_TEST

GST_START_TEST(a_crop_meta_past_the_edge_is_clamped_and_an_empty_one_is_an_error)
{
    Job job{"clconvertscale", video_caps("NV12", 64, 48), video_caps("NV12", 32, 24)};
    job.crop_meta = {41, 31, 100, 100};
    EXPECT_RIGHT_PIXELS(job);
    for (const Rectangle &empty : {Rectangle{8, 8, 0, 0}, Rectangle{64, 0, 8, 8}}) {
        job.crop_meta = empty;
        EXPECT_MENTION(errors_of(job), "crop");
    }
}
GST_END_TEST

GST_START_TEST(the_matrix_is_the_one_in_the_caps)
{
    const Picture magenta = flat(video_caps("RGBA", 16, 16), {191, 0, 191});
    const std::string hd = video_caps("NV12", 16, 16, ",colorimetry=bt709"),
                      sd = video_caps("NV12", 16, 16, ",colorimetry=bt601");
    EXPECT_WITHIN(compare(convert("clconvert", magenta, hd), flat(hd, {63, 193, 204})), 1, hd);
    EXPECT_WITHIN(compare(convert("clconvert", magenta, sd), flat(sd, {84, 184, 198})), 1, sd);
}
GST_END_TEST

GST_START_TEST(a_change_of_range_alone_is_made)
{
    const std::string full = video_caps("NV12", 16, 16, ",colorimetry=1:4:7:1"),
                      limited = video_caps("NV12", 16, 16, ",colorimetry=2:4:7:1");
    for (const auto &[from, to] : {std::pair(0.0, 16.0), {128, 126}, {255, 235}})
        EXPECT_WITHIN(
            compare(convert("clconvert", flat(full, {from, 128, 128}), limited), flat(limited, {to, 128, 128})), 0,
            "range");
}
GST_END_TEST

GST_START_TEST(strange_tags_negotiate_and_the_assumption_is_logged)
{
    static std::string log;
    gst_debug_remove_log_function(gst_debug_log_default);
    const GstLogFunction collect = [](GstDebugCategory *, GstDebugLevel, const gchar *, const gchar *, gint, GObject *,
                                      GstDebugMessage *message, gpointer) { log += gst_debug_message_get(message); };
    gst_debug_add_log_function(collect, nullptr, nullptr);
    gst_debug_set_threshold_for_name("opencl", GST_LEVEL_INFO);
    for (const auto &[tag, incomplete] : {std::pair(",colorimetry=0:3:0:1", true),
                                          {",colorimetry=2:4:16:3", false},
                                          {",colorimetry=2:0:0:0", true},
                                          {"", true}}) {
        log.clear();
        EXPECT_RIGHT_PIXELS(
            Job({"clconvert", video_caps("YUY2", 64, 48, tag), video_caps("NV12", 64, 48, ",colorimetry=bt709")}));
        fail_unless(!incomplete || log.find("ssum") != std::string::npos, "nothing is logged for \"%s\"", tag);
    }
}
GST_END_TEST

GST_START_TEST(wide_filters_do_not_alias)
{
    Picture stripes(video_info(video_caps("GRAY8", 1920, 1080)));
    for (size_t i = 0; i < stripes[0].values.size(); i++)
        stripes[0].values[i] = i % 2 * 255;
    for (const auto &[method, even, odd] : {std::tuple("bilinear2", 142, 113), {"opencv-area", 85, 170}}) {
        const Picture actual = convert(std::string("clscale method=") + method, stripes, video_caps("GRAY8", 640, 360));
        // The first and last columns see the edge.
        Picture expected = actual;
        for (int y = 0; y < 360; y++)
            for (int x = 1; x < 639; x++)
                expected[0].at(x, y) = x % 2 ? odd : even;
        EXPECT_WITHIN(compare(actual, expected), 1, method);
    }
}
GST_END_TEST

GST_START_TEST(letterbox_bars_are_clean_in_recycled_buffers)
{
    const std::string input = video_caps("NV12", 1920, 1080), output = video_caps("RGB", 640, 640, square_pixels);
    const Picture white = flat(input, {235, 128, 128});
    Picture expected = flat(output, {0, 0, 0});
    for (Component &component : expected.components)
        std::fill(&component.plane.at(0, 140), &component.plane.at(0, 500), 255);

    const Harness harness("clconvertscale");
    harness.set_caps(input, output);
    for (int i = 0; i < 4; i++) {
        const Buffer result = harness.process(make_frame(white));
        EXPECT_WITHIN(compare(read_picture(result.get(), expected.info), expected), 0, "bars");
        fill_bytes(result.get(), 0xa5);
    }
}
GST_END_TEST

GST_START_TEST(repacking_leaves_luma_untouched)
{
    for (const char *format : {"YUY2", "UYVY", "NV16", "NV24"}) {
        const Picture picture = noise_picture(video_info(video_caps(format, 130, 50)), 1);
        fail_unless(convert("clconvert", picture, "video/x-raw,format=NV12")[0].values == picture[0].values, "%s",
                    format);
    }
}
GST_END_TEST

Suite *pitfalls_suite()
{
    const auto [suite, tests] = new_suite("pitfalls");
    tcase_add_test(tests, padded_height_gives_the_unpadded_result);
    tcase_add_test(tests, padding_is_never_sampled);
    tcase_add_test(tests, an_encoder_gets_its_1088_rows);
    tcase_add_test(tests, without_video_meta_the_layout_is_the_default);
    tcase_add_test(tests, odd_sizes_fill_the_last_chroma_pair);
    tcase_add_test(tests, a_crop_meta_is_applied_once);
    tcase_add_test(tests, a_crop_meta_past_the_edge_is_clamped_and_an_empty_one_is_an_error);
    tcase_add_test(tests, the_matrix_is_the_one_in_the_caps);
    tcase_add_test(tests, a_change_of_range_alone_is_made);
    tcase_add_test(tests, strange_tags_negotiate_and_the_assumption_is_logged);
    tcase_add_test(tests, wide_filters_do_not_alias);
    tcase_add_test(tests, letterbox_bars_are_clean_in_recycled_buffers);
    tcase_add_test(tests, repacking_leaves_luma_untouched);
    return suite;
}

} // namespace

GST_CHECK_MAIN(pitfalls)
