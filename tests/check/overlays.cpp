// SPDX-License-Identifier: LGPL-2.1-or-later
// Overlay compositions are blended on the device, or go on to a downstream that takes them.
#include "support/overlays.hpp"
#include "check/expect.hpp"
#include "support/reference_layers.hpp"

using namespace support;

namespace {

const std::string camera = video_caps("NV12", 64, 48);
const std::string with_feature = "video/x-raw(memory:SystemMemory,meta:GstVideoOverlayComposition)";
const std::string camera_with_feature = with_feature + camera.substr(camera.find(','));
// The frame below is exact, so only one rounding is left.
constexpr double one_rounding = 0.52;

Picture camera_picture()
{
    return noise_picture(video_info(camera), 1);
}

Buffer frame_with(const OverlayRectangle &rectangle)
{
    Buffer frame = make_frame(camera_picture());
    add_overlay(frame.get(), rectangle);
    return frame;
}

Picture blended_by(const Harness &harness, Buffer frame)
{
    const Buffer output = harness.process(std::move(frame));
    fail_if(gst_buffer_get_video_overlay_composition_meta(output.get()), "the overlay would be drawn twice");
    return read_picture(output.get(), harness.output_info());
}

GST_START_TEST(straight_or_premultiplied_at_any_place_with_global_alpha)
{
    const Harness harness("clconvertscale", padded_downstream());
    harness.set_caps(camera_with_feature, camera);
    Random random(1);
    for (int i = 0; i < 24; i++) {
        const bool premultiplied = i % 2;
        const double alpha = i % 3 == 0 ? 1 : 0.625;
        const Picture pixels = overlay_noise(21, 11, i, premultiplied);
        const Rectangle place = {random.between(-12, 55), random.between(-6, 42),
                                 i % 4 < 2 ? 21 : random.between(14, 40), i % 4 < 2 ? 11 : random.between(7, 20)};
        Picture expected = camera_picture();
        const std::string settings =
            "method=bilinear2 alpha=" + std::to_string(alpha) + (premultiplied ? " premultiplied=true" : "");
        reference_blend(expected, pixels, place, settings);
        EXPECT_WITHIN(
            compare(blended_by(harness, frame_with(new_overlay(pixels, place, premultiplied, alpha))), expected),
            one_rounding, settings);
    }
}
GST_END_TEST

GST_START_TEST(an_overlay_follows_crop_turn_and_scale_and_stays_off_the_bars)
{
    const Harness harness("clconvertscale crop-left=16 crop-right=24 video-direction=90r fit=letterbox");
    harness.set_caps(camera, video_caps("NV12", 96, 96, square_pixels));
    const Picture pixels = overlay_noise(30, 10, 1, true);
    Picture expected = harness.convert(camera_picture());
    // The 24x48 that is left becomes 96x48 from row 24 on.
    reference_blend(expected, pixels, {2 * (48 - 15), 24 + 2 * (20 - 16), 20, 60},
                    "method=bilinear2 premultiplied=true video-direction=90r", Rectangle{0, 24, 96, 48});
    EXPECT_WITHIN(compare(blended_by(harness, frame_with(new_overlay(pixels, {20, 5, 30, 10}, true))), expected),
                  one_rounding, "turned");
}
GST_END_TEST

GST_START_TEST(an_overlay_counts_from_the_corner_of_the_picture_that_it_was_put_on)
{
    const std::string cropped = video_caps("NV12", 32, 24);
    const Picture before = overlay_noise(8, 6, 1, false), after = overlay_noise(8, 6, 2, false);
    Picture expected = reference_convert(camera_picture(), video_info(cropped), "crop-rect=<20,10,32,24>");
    reference_blend(expected, before, {20, 14, 8, 6});
    reference_blend(expected, after, {2, 3, 8, 6});
    for (const std::string line : {"clconvertscale", "clconvertscale overlays=forward ! clconvertscale"}) {
        const Harness harness(line);
        harness.set_caps(cropped, cropped);
        Buffer frame = frame_with(new_overlay(before, {40, 24, 8, 6}));
        add_crop_meta(frame.get(), {20, 10, 32, 24});
        add_overlay(frame.get(), new_overlay(after, {2, 3, 8, 6}));
        EXPECT_WITHIN(compare(blended_by(harness, std::move(frame)), expected), one_rounding, line);
    }
}
GST_END_TEST

// The test changes the pixels behind the rectangle's back, which shows whether the element reads them again.
GST_START_TEST(an_overlay_is_uploaded_only_when_it_changes)
{
    const Harness harness("clconvertscale");
    harness.set_caps(camera_with_feature, camera);
    const Picture first = overlay_noise(21, 11, 1, false), second = overlay_noise(21, 11, 2, false);
    const OverlayRectangle rectangle = new_overlay(first, {5, 7, 21, 11});
    const auto expect_shown = [&](const OverlayRectangle &attached, const Picture &pixels, const Rectangle &place) {
        Picture expected = camera_picture();
        reference_blend(expected, pixels, place);
        EXPECT_WITHIN(compare(blended_by(harness, frame_with(attached)), expected), one_rounding, "the overlay");
    };
    expect_shown(rectangle, first, {5, 7, 21, 11});
    write_picture(
        gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle.get(), GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE),
        second);
    expect_shown(rectangle, first, {5, 7, 21, 11});
    gst_video_overlay_rectangle_set_render_rectangle(rectangle.get(), -4, 8, 21, 11);
    expect_shown(rectangle, first, {-4, 8, 21, 11});
    expect_shown(new_overlay(second, {-4, 8, 21, 11}), second, {-4, 8, 21, 11});
    EXPECT_WITHIN(compare(harness.convert(camera_picture()), camera_picture()), 0, "a frame without it");
}
GST_END_TEST

GST_START_TEST(the_mode_and_downstream_decide_who_blends)
{
    struct Case {
        std::string mode, input, output;
        bool downstream_reads, blends, keeps_feature;
    };
    const std::string either = camera_with_feature + ";" + camera;
    for (const Case &c :
         {Case{"auto", camera_with_feature, camera, false, true, false},
          Case{"auto", camera_with_feature, "ANY", false, true, false},
          Case{"auto", camera_with_feature, either, true, false, true},
          Case{"auto", camera_with_feature, either, false, true, true},
          Case{"auto", camera_with_feature, camera_with_feature, false, false, true},
          Case{"auto", camera, camera, false, true, false}, Case{"auto", camera, camera, true, false, false},
          Case{"blend", camera_with_feature, either, true, true, false},
          Case{"forward", camera, camera, false, false, false}}) {
        const std::string what = c.mode + ", " + c.input + " to " + c.output;
        const Harness harness("clconvertscale overlays=" + c.mode,
                              {.other_meta = c.downstream_reads ? GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE : 0});
        harness.set_caps(c.input, c.output);
        const Buffer output = harness.process(frame_with(new_overlay(overlay_noise(8, 6, 1, false), {2, 3, 8, 6})));
        const bool changed = !compare(read_picture(output.get(), harness.output_info()), camera_picture()).within(0);
        fail_unless(changed == c.blends, "%s", what.c_str());
        fail_unless(!gst_buffer_get_video_overlay_composition_meta(output.get()) == c.blends, "%s", what.c_str());
        fail_unless(gst_caps_features_contains(gst_caps_get_features(harness.output_caps().get(), 0),
                                               GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION) == c.keeps_feature,
                    "%s", what.c_str());
    }
}
GST_END_TEST

GST_START_TEST(a_frame_without_an_overlay_passes_through)
{
    const Harness harness("clconvertscale");
    harness.set_caps(camera_with_feature, camera);
    for (int round = 0; round < 2; round++) {
        const Buffer plain = make_frame(camera_picture());
        fail_unless(harness.process(Buffer(gst_buffer_ref(plain.get()))) == plain);
        const OverlayRectangle rectangle = new_overlay(overlay_noise(8, 6, 1, false), {2, 3, 8, 6});
        fail_if(compare(blended_by(harness, frame_with(rectangle)), camera_picture()).within(0));
    }
    fail_unless_equals_int(harness.count("frames"), 2);
}
GST_END_TEST

GST_START_TEST(a_faulty_overlay_costs_only_itself)
{
    const Harness harness("clconvertscale");
    harness.set_caps(camera_with_feature, camera);
    const OverlayRectangle rectangle = new_overlay(overlay_noise(8, 6, 1, false), {2, 3, 8, 6});
    gst_buffer_get_video_meta(
        gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle.get(), GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE))
        ->stride[0] = 4000;
    for (int i = 0; i < 2; i++)
        EXPECT_WITHIN(compare(blended_by(harness, frame_with(rectangle)), camera_picture()), 0, "the frame");
    fail_unless_equals_int(harness.warnings().size(), 1);
    EXPECT_MENTION(harness.warnings(), "overlay");
}
GST_END_TEST

// With overlays=forward and a downstream that takes none, the stock elements draw by themselves.
GST_START_TEST(stock_text_overlays_leave_the_cameras_frame_alone)
{
    const std::string large = video_caps("NV12", 320, 180);
    const Picture gray = flat_picture(video_info(large), {100, 128, 128});
    std::vector<Picture> results;
    for (const std::string mode : {"auto", "forward"}) {
        const Harness harness(
            "clockoverlay time-format=12:34 font-desc=40 ! clockoverlay time-format=Gate valignment=top "
            "font-desc=40 color=0x80ffffff ! clconvertscale name=converter overlays=" +
            mode);
        harness.set_caps(large, large);
        Buffer frame = make_frame(gray);
        GST_BUFFER_PTS(frame.get()) = 0;
        Buffer arrived;
        const auto keep = [](GstPad *, GstPadProbeInfo *info, gpointer kept) {
            static_cast<Buffer *>(kept)->reset(gst_buffer_ref(GST_PAD_PROBE_INFO_BUFFER(info)));
            return GST_PAD_PROBE_OK;
        };
        gst_pad_add_probe(Owned<GstPad>(gst_element_get_static_pad(harness.element("converter"), "sink")).get(),
                          GST_PAD_PROBE_TYPE_BUFFER, keep, &arrived, nullptr);
        results.push_back(blended_by(harness, std::move(frame)));
        fail_unless(compare(read_picture(arrived.get(), gray.info), gray).within(0) == (mode == "auto"));
        fail_if(compare(results.back(), gray).within(50), "there is no text");
    }
    // GStreamer's blend rounds down several times.
    EXPECT_WITHIN(compare(results[0], results[1]), 6, "against the CPU's blend");
}
GST_END_TEST

// The caps filter makes the text overlay draw by itself.
GST_START_TEST(text_that_is_drawn_after_videocrop_keeps_its_place)
{
    std::vector<Picture> results;
    for (const std::string converter : {"clconvert", "identity drop-allocation=true ! clconvert"}) {
        const Harness harness("videocrop top=24 ! clockoverlay time-format=HI valignment=top ypad=0 font-desc=80 ! "
                              "capsfilter caps=video/x-raw ! " +
                              converter);
        harness.set_caps(camera, video_caps("BGRx", 64, 24));
        Buffer frame = make_frame(flat_picture(video_info(camera), {16, 128, 128}));
        GST_BUFFER_PTS(frame.get()) = 0;
        results.push_back(blended_by(harness, std::move(frame)));
    }
    fail_if(compare(results[1], flat_picture(results[1].info, {0, 0, 0})).within(50), "there is no text");
    EXPECT_WITHIN(compare(results[0], results[1]), 1, "against a frame that videocrop has copied");
}
GST_END_TEST

Suite *overlays_suite()
{
    const auto [suite, tests] = new_suite("overlays");
    tcase_add_test(tests, straight_or_premultiplied_at_any_place_with_global_alpha);
    tcase_add_test(tests, an_overlay_follows_crop_turn_and_scale_and_stays_off_the_bars);
    tcase_add_test(tests, an_overlay_counts_from_the_corner_of_the_picture_that_it_was_put_on);
    tcase_add_test(tests, an_overlay_is_uploaded_only_when_it_changes);
    tcase_add_test(tests, the_mode_and_downstream_decide_who_blends);
    tcase_add_test(tests, a_frame_without_an_overlay_passes_through);
    tcase_add_test(tests, a_faulty_overlay_costs_only_itself);
    // Not every GStreamer from conda-forge has the text elements.
    if (Owned<GstElementFactory>(gst_element_factory_find("clockoverlay")))
        tcase_add_test(tests, stock_text_overlays_leave_the_cameras_frame_alone);
    if (Owned<GstElementFactory>(gst_element_factory_find("clockoverlay")) &&
        Owned<GstElementFactory>(gst_element_factory_find("videocrop")))
        tcase_add_test(tests, text_that_is_drawn_after_videocrop_keeps_its_place);
    return suite;
}

} // namespace

GST_CHECK_MAIN(overlays)
