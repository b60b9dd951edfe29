// SPDX-License-Identifier: LGPL-2.1-or-later
// Tone mapping, LUTs, the balance, weighting by alpha and linear light.
#include "check/lut_file.hpp"
#include "support/overlays.hpp"
#include "support/wall.hpp"

#include <gst/video/colorbalance.h>

#include <cmath>

using namespace support;

namespace {

const std::string pq = ",colorimetry=bt2100-pq", hlg = ",colorimetry=bt2100-hlg", bt709 = ",colorimetry=bt709";
const std::string hdr_frame = video_caps("P010_10LE", 70, 46), sdr_frame = video_caps("NV12", 70, 46);
const std::string small_sdr_frame = video_caps("NV12", 45, 31) + bt709;

std::string mastered_at(int nits)
{
    return ",mastering-display-info=(string)34000:16000:13250:34500:7500:3000:15635:16450:" +
           std::to_string(nits * 10000) + ":50";
}

std::string content_up_to(int nits)
{
    return ",content-light-level=(string)" + std::to_string(nits) + ":0";
}

Picture converted_flat(const Harness &harness, const std::string &input, const std::string &output,
                       const std::vector<double> &codes)
{
    harness.set_caps(input, output);
    return harness.convert(flat_picture(video_info(input), codes));
}

std::string output_text(const Harness &harness)
{
    return Owned<gchar>(gst_caps_to_string(harness.output_caps().get())).get();
}

guint64 programs_of(const Harness &harness)
{
    return harness.count("programs-built") + harness.count("programs-loaded");
}

GST_START_TEST(reference_white_is_light_and_the_caps_are_sdr)
{
    const Harness harness("clconvertscale dither=none");
    const std::string input = hdr_frame + pq + mastered_at(1000) + content_up_to(1000);
    const auto luma_of = [&](double code) {
        return converted_flat(harness, input, sdr_frame + bt709, {code, 512, 512})[0].at(9, 9);
    };
    fail_unless_equals_int(luma_of(573), 213);
    fail_unless_equals_int(luma_of(64), 16);
    // 1000 cd/m², and the highest code.
    fail_unless_equals_int(luma_of(723), 235);
    fail_unless_equals_int(luma_of(1023), 235);
    fail_if(output_text(harness).find("mastering") != std::string::npos);
    fail_if(output_text(harness).find("light-level") != std::string::npos);
}
GST_END_TEST

GST_START_TEST(the_peak_comes_from_the_caps)
{
    const Harness harness("clconvertscale dither=none", padded_downstream());
    const std::pair<std::string, int> peaks[] = {{"", 1000},
                                                 {mastered_at(4000), 4000},
                                                 {mastered_at(4000) + content_up_to(600), 600},
                                                 {mastered_at(2000) + content_up_to(0), 2000},
                                                 {mastered_at(2000) + content_up_to(9000), 2000},
                                                 {content_up_to(10000), 10000},
                                                 {content_up_to(150), 150},
                                                 {mastered_at(1), 1000},
                                                 {",mastering-display-info=junk,content-light-level=7", 1000}};
    for (const auto &[fields, peak] : peaks) {
        harness.set_caps(hdr_frame + pq + fields, small_sdr_frame);
        const Picture picture = noise_picture(video_info(hdr_frame + pq), peak);
        EXPECT_WITHIN(harness.measure(picture, "peak=" + std::to_string(peak)), 1, fields);
    }
    fail_unless(programs_of(harness) <= 1);
}
GST_END_TEST

GST_START_TEST(sdr_is_preferred_in_8_bits_or_on_request)
{
    const std::string input = hdr_frame + pq + mastered_at(1000);
    const Harness harness("clconvertscale");
    const auto caps_for = [&](const std::string &downstream) {
        converted_flat(harness, input, downstream, {573, 512, 512});
        return std::vector{output_text(harness)};
    };
    const std::string either = "video/x-raw,format=NV12,colorimetry={bt2100-pq,bt709}";
    EXPECT_MENTION(caps_for("video/x-raw"), "mastering-display-info");
    fail_unless_equals_int(harness.count("frames"), 0);
    EXPECT_MENTION(caps_for(either), "bt709");
    EXPECT_MENTION(caps_for("video/x-raw,format=NV12"), "bt709");
    EXPECT_MENTION(caps_for("video/x-raw,format=NV12" + pq + ";video/x-raw,format=NV12"), "bt709");
    EXPECT_MENTION(caps_for("video/x-raw,format=NV12" + pq), "bt2100-pq");
    for (const auto &[from, to, tag] : {std::tuple(input, "BGRx", "sRGB"),
                                        {input, "I420_10LE", "bt2100-pq"},
                                        {sdr_frame + hlg, "I420", "bt2100-hlg"},
                                        {sdr_frame + hlg, "BGRx", "sRGB"}}) {
        harness.set_caps(from, std::string("video/x-raw,format=") + to);
        EXPECT_MENTION({output_text(harness)}, tag);
    }
    caps_for("video/x-raw");

    harness.set("tone-mapping=sdr");
    fail_unless(harness.convert(flat_picture(video_info(input), {573, 512, 512}))[0].at(0, 0) > 200);
    EXPECT_MENTION({output_text(harness)}, "bt709");
    EXPECT_MENTION(caps_for("video/x-raw,format=NV12"), "bt709");
    EXPECT_MENTION(caps_for("video/x-raw,format=NV12,colorimetry={bt2100-hlg,bt601}"), "bt601");
    EXPECT_MENTION(caps_for("video/x-raw,format=P010_10LE" + pq + ";video/x-raw,format=NV12"), "bt709");
    fail_unless(harness.warnings().empty());
    EXPECT_MENTION(caps_for("video/x-raw" + pq), "mastering-display-info");
    EXPECT_MENTION(harness.warnings(), "has to stay HDR");

    harness.set("tone-mapping=none dither=none");
    fail_unless_equals_int(converted_flat(harness, input, sdr_frame + bt709, {573, 512, 512})[0].at(0, 0), 143);
    fail_if(output_text(harness).find("mastering") != std::string::npos);

    // The stream's HDR tag is declared wrong, so the frames pass through as SDR.
    harness.set("input-colorimetry=bt709");
    EXPECT_MENTION(caps_for("video/x-raw"), "bt709");
    fail_if(output_text(harness).find("mastering") != std::string::npos);
}
GST_END_TEST

// BT.2408 puts white at 58% of PQ and at 75% of HLG, which in 10 bits are the codes 573 and 721.
GST_START_TEST(a_signal_never_changes_its_tag_alone)
{
    const std::string sdr = sdr_frame + bt709;
    const auto [from, white, to, expected] =
        std::array{std::tuple(sdr, 235.0, pq, 573), std::tuple(sdr, 235.0, hlg, 721),
                   std::tuple(hdr_frame + hlg, 721.0, pq, 573), std::tuple(hdr_frame + pq, 573.0, hlg, 721)}[__i__];
    const Harness harness("clconvertscale");
    const double neutral = from == sdr ? 128 : 512;
    const double luma = converted_flat(harness, from, hdr_frame + to, {white, neutral, neutral})[0].at(9, 9);
    fail_unless(std::abs(luma - expected) <= 1, "white is %g", luma);
    EXPECT_WITHIN(harness.measure(noise_picture(video_info(from), 1)), 1, from + " to " + to);
}
GST_END_TEST

GST_START_TEST(what_is_drawn_on_an_hdr_picture_has_the_white_of_sdr)
{
    const Picture black = flat_picture(video_info(hdr_frame + pq), {64, 512, 512});
    const Harness harness("clconvertscale border-color=0xffffffff masks=<<0,0,8,8>>");
    harness.set_caps(hdr_frame + pq, hdr_frame + pq);
    Buffer frame = make_frame(black);
    const GstVideoInfo text = overlay_noise(8, 8, 1, true).info;
    add_overlay(frame.get(), new_overlay(flat_picture(text, {255, 255, 255, 255}), {16, 0, 8, 8}, true));
    add_overlay(frame.get(), new_overlay(flat_picture(text, {51, 51, 51, 51}), {32, 0, 8, 8}, true));
    const Picture drawn = read_picture(harness.process(std::move(frame)).get(), black.info);
    EXPECT_WITHIN(compare({drawn[0].at(4, 4), drawn[0].at(20, 4), drawn[0].at(36, 4)}, {573, 573, 64 + 509 / 5.0}), 1,
                  "a mask, white text, and its edge");

    Wall wall("clcompositor background=white", hdr_frame + pq);
    const std::string tile = video_caps("NV12", 32, 24, bt709);
    wall.push(wall.add(tile), make_frame(flat_picture(video_info(tile), {235, 128, 128})));
    const Picture composed = wall.pull_picture();
    EXPECT_WITHIN(compare(composed, flat_picture(composed.info, {573, 512, 512})), 1, "an SDR pad, and the background");
}
GST_END_TEST

GST_START_TEST(a_pixel_function_is_tone_mapped_too)
{
    const Harness harness("clkernel source=\"float4 process(Input in, int2 at) { return read_pixel(in, at); }\"");
    const Picture sdr = converted_flat(harness, hdr_frame + pq, sdr_frame, {573, 512, 512});
    fail_unless(gst_video_colorimetry_matches(&sdr.info.colorimetry, "bt709"));
    EXPECT_WITHIN(compare(sdr, flat_picture(sdr.info, {213, 128, 128})), 1, "reference white");
}
GST_END_TEST

GST_START_TEST(a_balance_moves_without_a_compile)
{
    const std::string yuv = sdr_frame + bt709, rgb = video_caps("RGBA", 70, 46);
    const Job jobs[] = {{"", yuv, video_caps("I420", 70, 46) + bt709},
                        {"", yuv, small_sdr_frame},
                        {"", rgb, video_caps("BGRA", 70, 46)},
                        {"", yuv, rgb}};
    Job job = jobs[__i__];
    const Harness harness("clconvertscale", padded_downstream());
    EXPECT_WITHIN(measure(harness, job), 1, describe(job));
    const guint64 programs = programs_of(harness);
    for (const char *line :
         {"brightness=0.2 contrast=0.8 hue=0 saturation=1", "brightness=0 contrast=1 hue=0.3 saturation=1.4",
          "brightness=-0.1 contrast=2 hue=-1 saturation=0", "brightness=0.5 contrast=0 hue=0 saturation=2"}) {
        job.line = line;
        EXPECT_WITHIN(measure(harness, job), 1, describe(job));
    }
    // A kernel that only repacks cannot apply a balance. The one that takes its place serves for every value.
    fail_unless(programs_of(harness) <= programs + 1);
}
GST_END_TEST

GST_START_TEST(the_balance_is_videobalance)
{
    const std::string caps = sdr_frame + bt709, values = " brightness=0.1 contrast=1.3 hue=0.2 saturation=0.7";
    const Harness ours("clconvert" + values), stock("videobalance" + values);
    ours.set_caps(caps, caps);
    stock.set_caps(caps, caps);
    const Picture picture = noise_picture(video_info(caps), 1);
    EXPECT_WITHIN(compare(ours.convert(picture), stock.convert(picture)), 1, values);
}
GST_END_TEST

GST_START_TEST(the_interface_has_the_channels_of_videobalance)
{
    const Owned<GstElement> ours(gst_element_factory_make(__i__ == 0 ? "clconvertscale" : "cltensor", nullptr));
    const Owned<GstElement> stock(gst_element_factory_make("videobalance", nullptr));
    int signals = 0;
    const auto count = +[](int *counter) { ++*counter; };
    g_signal_connect_swapped(ours.get(), "value-changed", G_CALLBACK(count), &signals);
    const GList *own = gst_color_balance_list_channels(GST_COLOR_BALANCE(ours.get()));
    for (const GList *item = gst_color_balance_list_channels(GST_COLOR_BALANCE(stock.get())); item; item = item->next) {
        auto *theirs = GST_COLOR_BALANCE_CHANNEL(item->data), *channel = GST_COLOR_BALANCE_CHANNEL(own->data);
        EXPECT_TEXT(channel->label, theirs->label);
        fail_unless(channel->min_value == theirs->min_value && channel->max_value == theirs->max_value);
        gst_color_balance_set_value(GST_COLOR_BALANCE(stock.get()), theirs, -333);
        for (int i = 0; i < 2; i++)
            gst_color_balance_set_value(GST_COLOR_BALANCE(ours.get()), channel, -333);
        fail_unless_equals_int(gst_color_balance_get_value(GST_COLOR_BALANCE(ours.get()), channel), -333);
        const Owned<gchar> name(g_ascii_strdown(channel->label, -1));
        double actual = 0, expected = 0;
        g_object_get(ours.get(), name.get(), &actual, nullptr);
        g_object_get(stock.get(), name.get(), &expected, nullptr);
        fail_unless(std::abs(actual - expected) < 1e-9, "%s is %f", name.get(), actual);
        own = own->next;
    }
    fail_unless_equals_int(signals, 4);
}
GST_END_TEST

GST_START_TEST(a_bad_lut_is_refused_and_a_new_one_needs_no_compile)
{
    const LutFile first("LUT_3D_SIZE 3\n" + lut_entries(27));
    const LutFile second("LUT_3D_SIZE 5\nDOMAIN_MIN 0.1 0 -0.2\nDOMAIN_MAX 0.9 1 1.5\n" + lut_entries(125));
    const LutFile cut("LUT_3D_SIZE 3\n" + lut_entries(20));
    EXPECT_MENTION(errors_of({"clconvert" + cut.setting(), sdr_frame, sdr_frame}),
                   "line 21 is the last, after 20 of 27");
    EXPECT_MENTION(errors_of({"clconvert lut-location=/nonexistent.cube", sdr_frame, sdr_frame}), "cannot be opened");
    EXPECT_MENTION(errors_of({"cltensor lut-location=/", sdr_frame, "ANY"}), "no ordinary file");

    const Harness harness("clconvertscale", padded_downstream());
    for (const LutFile *file : {&first, &second})
        EXPECT_WITHIN(measure(harness, {file->setting(), sdr_frame, small_sdr_frame}), 1, file->setting());
    harness.set(cut.setting());
    const Picture picture = noise_picture(video_info(sdr_frame), 2);
    EXPECT_WITHIN(harness.measure(picture, second.setting()), 1, "the last good LUT");
    EXPECT_MENTION(harness.warnings(), "last good value of lut-location");
    cut.write("LUT_3D_SIZE 2\n" + lut_entries(8));
    harness.set(cut.setting());
    EXPECT_WITHIN(harness.measure(picture, cut.setting()), 1, "the mended LUT");
    fail_unless(programs_of(harness) <= 1);

    cut.write("LUT_IN_VIDEO_RANGE\nLUT_3D_SIZE 2\n" + lut_entries(8));
    harness.set(cut.setting());
    harness.convert(picture);
    EXPECT_MENTION(harness.warnings(), "LUT_IN_VIDEO_RANGE");
}
GST_END_TEST

GST_START_TEST(white_on_transparent_black_stays_white)
{
    const std::string input = video_caps("RGBA", 32, 32), output = video_caps("RGBA", 45, 45);
    Picture picture = flat_picture(video_info(input), {0, 0, 0, 0});
    for (Component &component : picture.components)
        for (int y = 9; y < 22; y++)
            for (int x = y - 4; x < 25; x++)
                component.plane.at(x, y) = 255;
    for (const bool weighted : {true, false}) {
        const Harness harness(weighted ? "clscale weight-by-alpha=true" : "clscale");
        harness.set_caps(input, output);
        const Picture scaled = harness.convert(picture);
        int edges = 0, white_edges = 0;
        for (size_t i = 0; i < scaled[3].values.size(); i++) {
            const bool is_edge = scaled[3].values[i] > 0 && scaled[3].values[i] < 255;
            edges += is_edge;
            white_edges += is_edge && scaled[0].values[i] + scaled[1].values[i] + scaled[2].values[i] == 3 * 255;
        }
        fail_unless(edges > 50);
        fail_unless_equals_int(white_edges, weighted ? edges : 0);
    }
}
GST_END_TEST

GST_START_TEST(reference_white_is_light_in_linear_light_too)
{
    const std::string line = "clconvertscale dither=none gamma-mode=remap";
    const Harness harness(line, padded_downstream());
    fail_unless_equals_int(converted_flat(harness, hdr_frame + pq, small_sdr_frame, {573, 512, 512})[0].at(9, 9), 213);
    EXPECT_WITHIN(measure(harness, {line, hdr_frame + pq, small_sdr_frame}), 1, line);
}
GST_END_TEST

// A colour of BT.2020 that is too pure and too bright for sRGB.
GST_START_TEST(hues_survive_the_gamut)
{
    const Harness harness("clconvert dither=none");
    const auto hue_of = [](const std::array<double, 3> &rgb) {
        return std::atan2(std::sqrt(3) * (rgb[1] - rgb[2]), 2 * rgb[0] - rgb[1] - rgb[2]) * 180 / G_PI;
    };
    for (const auto &[r, g, b] : {std::tuple(900, 200, 0), {0, 700, 100}, {150, 0, 800}, {3000, 2500, 5}}) {
        const auto code = [](int nits) {
            return std::round(65535 * gst_video_transfer_function_encode(GST_VIDEO_TRANSFER_SMPTE2084, nits / 1e4));
        };
        const Picture sdr =
            converted_flat(harness, video_caps("ARGB64", 16, 2, ",colorimetry=1:1:14:7"),
                           video_caps("ARGB64", 16, 2, ",colorimetry=sRGB"), {code(r), code(g), code(b)});
        const auto light = [&](int c) {
            return gst_video_transfer_function_decode(GST_VIDEO_TRANSFER_SRGB, sdr[c].at(0, 0) / 65535);
        };
        // BT.2407's matrix from BT.2020 to BT.709.
        const double expected = hue_of({1.6605 * r - 0.5876 * g - 0.0728 * b, -0.1246 * r + 1.1329 * g - 0.0083 * b,
                                        -0.0182 * r - 0.1006 * g + 1.1187 * b});
        const double actual = hue_of({light(0), light(1), light(2)});
        fail_unless(std::abs(actual - expected) < 0.1, "the hue is %f, not %f", actual, expected);
    }
}
GST_END_TEST

GST_START_TEST(stages_under_each_sampler)
{
    const LutFile cube("LUT_3D_SIZE 4\n" + lut_entries(64));
    const LutFile curves("LUT_1D_SIZE 9\nLUT_1D_INPUT_RANGE -0.1 1.2\n" + lut_entries(9));
    const std::string alpha = video_caps("RGBA", 70, 46), interlaced = ",interlace-mode=interleaved";
    const Job jobs[] = {
        {"dither=none saturation=1.2" + cube.setting(), hdr_frame + hlg,
         video_caps("RGBA", 70, 46, ",colorimetry=sRGB")},
        {"dither=none rotation=9 fit=letterbox", hdr_frame + pq, small_sdr_frame},
        {"dither=none", video_caps("v210", 48, 8, pq), video_caps("GRAY8", 48, 8, ",colorimetry=1:4:8:1")},
        {"method=lanczos" + curves.setting(), sdr_frame, video_caps("YUY2", 40, 30)},
        {"weight-by-alpha=true alpha-mode=mult alpha-value=0.5", alpha, video_caps("A420", 70, 46)},
        {"weight-by-alpha=true gamma-mode=remap crop-left=3 crop-top=1", alpha, video_caps("RGBA", 101, 33)},
        {"gamma-mode=remap method=lanczos hue=0.1 crop-top=1 border-color=0xff4080c0", sdr_frame + interlaced,
         video_caps("NV12", 40, 40, interlaced + square_pixels)},
    };
    Job job = jobs[__i__];
    job.line = "clconvertscale " + job.line;
    EXPECT_RIGHT_PIXELS(job);
}
GST_END_TEST

// The samples between a wide filter's passes have 16 bits, and PQ magnifies their rounding.
GST_START_TEST(hdr_under_a_wide_filter)
{
    const Job job = {"clconvertscale method=lanczos dither=none", hdr_frame + pq, small_sdr_frame};
    EXPECT_WITHIN(measure(job), 2, describe(job));
}
GST_END_TEST

GST_START_TEST(a_tensor_is_sdr)
{
    const std::string line = "cltensor width=21 height=17 contrast=0.9";
    const Harness harness(line);
    harness.set_caps(hdr_frame + hlg, "other/tensors");
    const Picture picture = noise_picture(video_info(hdr_frame + hlg), 1);
    const Buffer tensor = harness.process(make_frame(picture));
    EXPECT_WITHIN(compare(tensor_values(tensor.get(), "float32"), reference_tensor(picture, 21, 17, line)), 1.0 / 510,
                  line);
}
GST_END_TEST

GST_START_TEST(a_weighted_batch_keeps_its_masks)
{
    const std::string line = "cltensor width=12 height=10 max-regions=3 weight-by-alpha=true";
    const std::string input = video_caps("RGBA", 70, 46);
    const Rectangle regions[] = {{3, 5, 30, 20}, {40, 21, 25, 17}};
    const Harness harness(line);
    harness.set_caps(input, "other/tensors");
    const auto tensor_of = [&](const Picture &picture) {
        Buffer frame = make_frame(picture);
        for (const Rectangle &region : regions)
            add_region(frame.get(), region);
        return tensor_values(harness.process(std::move(frame)).get(), "float32");
    };
    Picture picture = noise_picture(video_info(input), 1);
    std::vector<double> expected;
    for (const Rectangle &region : regions) {
        Settings settings(line);
        settings.crop_meta = region;
        std::ranges::copy(reference_tensor(picture, 12, 10, settings), std::back_inserter(expected));
    }
    expected.resize(expected.size() / 2 * 3);
    EXPECT_WITHIN(compare(tensor_of(picture), expected), 1.0 / 510, line);

    harness.set("masks=<<45,25,9,6>>");
    const std::vector<double> masked = tensor_of(picture);
    for (Component &component : picture.components)
        for (int i = 0; i < 9 * 6; i++)
            component.plane.at(45 + i % 9, 25 + i / 9) = 200;
    fail_unless(tensor_of(picture) == masked);
}
GST_END_TEST

Suite *colour_suite()
{
    const auto [suite, tests] = new_suite("colour");
    tcase_add_test(tests, reference_white_is_light_and_the_caps_are_sdr);
    tcase_add_test(tests, the_peak_comes_from_the_caps);
    tcase_add_test(tests, a_bad_lut_is_refused_and_a_new_one_needs_no_compile);
    // The stage for GStreamer 1.20 has only the base plugins.
    if (Owned<GstElementFactory>(gst_element_factory_find("videobalance"))) {
        tcase_add_test(tests, the_balance_is_videobalance);
        tcase_add_loop_test(tests, the_interface_has_the_channels_of_videobalance, 0, 2);
    }

    TCase *sweeps = tcase_create("sweeps");
    suite_add_tcase(suite, sweeps);
    tcase_set_timeout(sweeps, 0);
    tcase_add_test(sweeps, sdr_is_preferred_in_8_bits_or_on_request);
    tcase_add_loop_test(sweeps, a_signal_never_changes_its_tag_alone, 0, 4);
    tcase_add_test(sweeps, what_is_drawn_on_an_hdr_picture_has_the_white_of_sdr);
    tcase_add_test(sweeps, a_pixel_function_is_tone_mapped_too);
    tcase_add_loop_test(sweeps, a_balance_moves_without_a_compile, 0, 4);
    tcase_add_test(sweeps, white_on_transparent_black_stays_white);
    tcase_add_test(sweeps, reference_white_is_light_in_linear_light_too);
    tcase_add_test(sweeps, hues_survive_the_gamut);
    tcase_add_loop_test(sweeps, stages_under_each_sampler, 0, 7);
    tcase_add_test(sweeps, hdr_under_a_wide_filter);
    tcase_add_test(sweeps, a_tensor_is_sdr);
    tcase_add_test(sweeps, a_weighted_batch_keeps_its_masks);
    return suite;
}

} // namespace

GST_CHECK_MAIN(colour)
