// SPDX-License-Identifier: LGPL-2.1-or-later
// Raw sensors: video/x-bayer input, and gray with unused bits. tests/peers measures demosaicing on a photograph.
#include "check/expect.hpp"

#include <cmath>

using namespace support;

namespace {

const std::string sensor_matrix = " color-matrix=<1.7,-0.5,-0.2,-0.3,1.6,-0.3,0.1,-0.6,1.5>";

// An rggb mosaic of one colour.
Plane flat_mosaic(const std::array<double, 3> &colour, int width = 64, int height = 20)
{
    Plane raw(width, height);
    for (int y = 0; y < raw.height; y++)
        for (int x = 0; x < raw.width; x++)
            raw.at(x, y) = colour[x % 2 + y % 2];
    return raw;
}

Picture developed(const Harness &harness, const Plane &raw, const std::string &format, const Layout &layout = {})
{
    const Buffer output = harness.process(make_bayer_frame(raw, format, layout));
    return read_picture(output.get(), harness.output_info());
}

guint64 programs_of(const Harness &harness)
{
    return harness.count("programs-built") + harness.count("programs-loaded");
}

// A GPU has a second kernel for rows that are not aligned, or for their ends.
guint64 variants_of_a_kernel(const Harness &harness)
{
    return harness.stat("kernels") == "cpu" ? 1 : 2;
}

GST_START_TEST(four_orders_at_any_size)
{
    const Harness harness("clconvertscale", padded_downstream());
    for (const char *order : {"bggr", "gbrg", "grbg", "rggb"}) {
        for (const auto &[width, height] : {std::pair(64, 20), {37, 11}, {2, 2}, {3, 5}}) {
            const Job job{"", bayer_caps(order, width, height), video_caps("RGB", width, height)};
            EXPECT_WITHIN(measure(harness, job), 1, describe(job));
        }
    }
}
GST_END_TEST

GST_START_TEST(deep_samples_in_either_byte_order)
{
    for (const char *format : {"rggb10le", "bggr12be", "grbg14le", "gbrg16be"})
        EXPECT_RIGHT_PIXELS(Job({"clconvert dither=none black-level=64",
                                 bayer_caps(format, 38, 12),
                                 video_caps("RGBA64_LE", 38, 12),
                                 {.extra_stride = 6}}));
}
GST_END_TEST

// The widths leave each number of samples in a last group.
GST_START_TEST(packed_samples_in_any_layout)
{
    const Harness harness("clconvert dither=none black-level=64", padded_downstream());
    for (const char *format : {"rggb10m", "bggr12m", "grbg10p", "gbrg12p"}) {
        for (const int width : {64, 65, 66, 67}) {
            const Job job{"black-level=64",
                          bayer_caps(format, width, 7),
                          video_caps("RGBA64_LE", width, 7),
                          {.extra_stride = width % 2 * 3, .video_meta = width % 2 != 0}};
            EXPECT_WITHIN(measure(harness, job), 1, describe(job));
        }
    }
}
GST_END_TEST

// The bytes are written out as the specifications lay them out, so that the tests' own packing is checked too.
GST_START_TEST(packed_bytes_mean_what_their_specifications_say)
{
    using Bytes = std::vector<guint8>;
    const Plane ten = [] {
        Plane raw(4, 1);
        raw.values = {0x3fd, 0x002, 0x2ab, 0x154};
        return raw;
    }();
    Plane twelve(2, 1);
    twelve.values = {0xabc, 0x123};
    for (const auto &[format, raw, bytes] : {std::tuple("rggb10m", ten, Bytes{0xff, 0x00, 0xaa, 0x55, 0x39}),
                                             {"rggb10p", ten, {0xfd, 0x0b, 0xb0, 0x2a, 0x55}},
                                             {"rggb12m", twelve, {0xab, 0x12, 0x3c}},
                                             {"rggb12p", twelve, {0xbc, 0x3a, 0x12}}})
        fail_unless(gst_buffer_memcmp(make_bayer_frame(raw, format).get(), 0, bytes.data(), bytes.size()) == 0, "%s",
                    format);
}
GST_END_TEST

GST_START_TEST(padded_rows_without_a_meta)
{
    const Job job{"input-stride=96 black-level=0",
                  bayer_caps("rggb10m", 64, 7),
                  video_caps("RGBA64_LE", 64, 7),
                  {.extra_stride = 16, .extra_rows = 3, .video_meta = false}};
    EXPECT_WITHIN(measure(Harness("clconvert dither=none"), job), 1, describe(job));
}
GST_END_TEST

GST_START_TEST(vendors_names_are_little_endian_words)
{
    for (const char *format : {"rggb10", "bggr12", "gbrg16"})
        EXPECT_RIGHT_PIXELS(Job({"clconvert", bayer_caps(format, 38, 12), video_caps("RGB", 38, 12)}));
}
GST_END_TEST

GST_START_TEST(input_bits_say_what_is_white)
{
    const std::string caps = video_caps("GRAY16_LE", 40, 6);
    const Harness harness("clconvert input-bits=12");
    harness.set_caps(caps, video_caps("GRAY16_LE", 40, 6));
    EXPECT_WITHIN(compare(harness.convert(flat_picture(video_info(caps), {4095})), flat_picture(video_info(caps), {})),
                  0, "white");
    // Some sensors put flags into the unused bits.
    for (const int bits : {10, 14, 12}) {
        harness.set("input-bits=" + std::to_string(bits));
        const Picture words = noise_picture(video_info(caps), bits);
        Picture expected = words;
        for (double &value : expected[0].values)
            value = std::fmod(value, 1 << bits) * 65535 / ((1 << bits) - 1);
        EXPECT_WITHIN(compare(harness.convert(words), expected), 1, std::to_string(bits));
    }
    fail_unless(harness.warnings().empty());

    const Harness mosaic("clconvert input-bits=12");
    mosaic.set_caps(bayer_caps("rggb16", 64, 20), video_caps("RGB", 64, 20));
    const Picture rgb = developed(mosaic, flat_mosaic({4095, 0, 4095}), "rggb16");
    EXPECT_WITHIN(compare(rgb, flat_picture(rgb.info, {255, 0, 255})), 0, "magenta");
}
GST_END_TEST

// Some of these are one launch, and others develop the frame first.
GST_START_TEST(sizes_crops_and_values_share_a_few_kernels)
{
    const Harness harness("clconvertscale", padded_downstream());
    unsigned seed = 1;
    const std::string plain = " color-matrix=<1,0,0,0,1,0,0,0,1>";
    for (const auto &[settings, output] :
         {std::pair("crop-left=0" + plain, video_caps("NV12", 90, 22, ",colorimetry=bt601,chroma-site=mpeg2")),
          {"crop-left=8 crop-top=2 crop-right=3 crop-bottom=1",
           video_caps("NV12", 79, 19, ",colorimetry=bt601,chroma-site=mpeg2")},
          {"crop-left=8 crop-top=2 crop-right=3 crop-bottom=1",
           video_caps("NV12", 79, 19, ",colorimetry=bt601,chroma-site=jpeg")},
          {"crop-left=5 crop-top=3 crop-right=3 crop-bottom=1", video_caps("NV12", 82, 18)},
          {"crop-left=5 crop-top=3 crop-right=3 crop-bottom=1", video_caps("NV12", 50, 30)},
          {"crop-left=0 crop-top=0 crop-right=0 crop-bottom=0" + sensor_matrix, video_caps("NV12", 90, 22)},
          {"black-level=9" + sensor_matrix, video_caps("NV12", 24, 3)}}) {
        // Each has other noise, so that a row that is left over from the one before shows.
        const Job job{settings + " add-borders=false", bayer_caps("rggb", 90, 22), output, {}, {}, seed++};
        EXPECT_WITHIN(measure(harness, job), 1, describe(job));
    }
    // One kernel converts the mosaic, and two develop it, with and without a matrix. Two more go on from there.
    fail_unless(programs_of(harness) <= 5 * variants_of_a_kernel(harness));
}
GST_END_TEST

GST_START_TEST(matrix_and_transfer_come_before_resampling)
{
    const std::string line = "clconvertscale black-level=256 white-balance=<1.8,1.0,1.4>" + sensor_matrix;
    const Harness harness(line, padded_downstream());
    for (const auto &[transfer, output] : {std::pair("srgb", video_caps("BGRx", 70, 20)),
                                           {"srgb", video_caps("BGRx", 44, 30)},
                                           {"bt709", video_caps("YUY2", 70, 20)}}) {
        const Job job{line.substr(line.find(' ')) + " dither=none raw-transfer=" + transfer,
                      bayer_caps("grbg12p", 70, 20), output};
        EXPECT_WITHIN(measure(harness, job), 1, describe(job));
        EXPECT_TEXT(
            std::to_string(harness.output_info().colorimetry.transfer),
            std::to_string(transfer == std::string("srgb") ? GST_VIDEO_TRANSFER_SRGB : GST_VIDEO_TRANSFER_BT709));
    }
}
GST_END_TEST

GST_START_TEST(a_linear_tag_is_encoded_by_gamma_mode)
{
    const Harness harness("clconvert input-colorimetry=1:1:1:1 gamma-mode=remap");
    harness.set_caps(bayer_caps("rggb", 64, 20), "video/x-raw,format=RGB");
    // An 18% gray card is 118 in sRGB.
    const Picture rgb = developed(harness, flat_mosaic({46, 46, 46}), "rggb");
    EXPECT_WITHIN(compare(rgb, flat_picture(rgb.info, {118, 118, 118})), 0, "gray");
    fail_unless_equals_int(rgb.info.colorimetry.transfer, GST_VIDEO_TRANSFER_SRGB);
}
GST_END_TEST

GST_START_TEST(directional_demosaicing_at_any_size_and_crop)
{
    const Harness harness("clconvertscale add-borders=false", padded_downstream());
    const std::string line = "demosaic=directional add-borders=false";
    for (const auto &[width, height] : {std::pair(64, 20), {37, 11}, {2, 2}, {3, 5}}) {
        const Job job{line, bayer_caps("gbrg", width, height),
                      video_caps("NV12", width, height, ",colorimetry=bt601,chroma-site=mpeg2")};
        EXPECT_WITHIN(measure(harness, job), 1, describe(job));
    }
    for (const auto &[crop, width] : {std::pair(" crop-left=8 crop-top=4 crop-right=6 crop-bottom=4", 76),
                                      {" crop-left=9 crop-top=3 crop-right=6 crop-bottom=5", 50}}) {
        const Job job{line + crop, bayer_caps("gbrg", 90, 22), video_caps("NV12", width, 14)};
        EXPECT_WITHIN(measure(harness, job), 1, describe(job));
    }
}
GST_END_TEST

GST_START_TEST(the_gray_world_follows_the_scene_smoothly)
{
    const Harness harness("clconvert white-balance-mode=gray-world");
    harness.set_caps(bayer_caps("rggb", 64, 20), video_caps("RGB", 64, 20));
    const auto expect_colour = [&](const Plane &raw, const std::vector<double> &colour, const std::string &what) {
        const Picture rgb = developed(harness, raw, "rggb");
        EXPECT_WITHIN(compare(rgb, flat_picture(rgb.info, colour)), 0.51, what);
    };
    const Plane daylight = flat_mosaic({50, 100, 80}), lamp = flat_mosaic({100, 100, 40});
    expect_colour(daylight, {100, 100, 100}, "the first frame");
    expect_colour(flat_mosaic({0, 0, 0}), {0, 0, 0}, "darkness");
    expect_colour(flat_mosaic({255, 255, 255}), {255, 255, 255}, "glare");
    expect_colour(daylight, {100, 100, 100}, "after darkness and glare");

    double red = 2, blue = 1.25;
    for (int frame = 0; frame < 40; frame++) {
        red += (1 - red) / 8;
        blue += (2.5 - blue) / 8;
        expect_colour(lamp, {100 * red, 100, 40 * blue}, "frame " + std::to_string(frame));
    }
    harness.flush();
    harness.set("white-balance=<1.1,1.0,0.9>");
    expect_colour(daylight, {110, 100, 90}, "a warmer picture after a seek");
    // One measures, and one converts.
    fail_unless(programs_of(harness) <= 1 + variants_of_a_kernel(harness));
}
GST_END_TEST

// The frame is larger than the grid, and its noise has clipped cells.
GST_START_TEST(the_gray_world_measures_what_is_shown)
{
    Plane raw = bayer_noise("rggb", 300, 150, 1);
    for (int y = 0; y < raw.height; y += 2)
        for (int x = 0; x < raw.width; x += 2)
            raw.at(x, y) = std::floor(raw.at(x, y) * x / raw.width);
    const std::string line = "black-level=10 crop-left=101 crop-top=3";
    const std::vector<double> gains = reference_gray_world(raw, "rggb", {101, 3, 199, 147}, line);
    const std::string manual = line + " white-balance=<" + std::to_string(gains.at(0)) + "," +
                               std::to_string(gains[1]) + "," + std::to_string(gains[2]) + ">";
    const Harness harness("clconvert white-balance-mode=gray-world " + line);
    harness.set_caps(bayer_caps("rggb", 300, 150), video_caps("RGB", 199, 147));
    const Picture rgb = developed(harness, raw, "rggb");
    EXPECT_WITHIN(compare(rgb, reference_convert(reference_demosaic(raw, "rggb", manual), rgb.info, line)), 0.6, line);
}
GST_END_TEST

// The left half is a gray wall, and the right half a window in which every colour is clipped.
GST_START_TEST(a_sensor_that_saturates_early_keeps_gray_and_white)
{
    Plane raw = flat_mosaic({925, 1850, 1480});
    for (int y = 0; y < raw.height; y++)
        for (int x = raw.width / 2; x < raw.width; x++)
            raw.at(x, y) = 3700;
    const Harness harness("clconvert dither=none white-balance-mode=gray-world white-level=3700");
    harness.set_caps(bayer_caps("rggb12le", raw.width, raw.height), video_caps("RGB", raw.width, raw.height));
    const Picture rgb = developed(harness, raw, "rggb12le");
    for (size_t c = 0; c < 3; c++)
        fail_unless(std::abs(rgb[c].at(8, 8) - 127.5) <= 0.5 && rgb[c].at(56, 8) == 255, "component %zu", c);
    const std::string levels = "black-level=200 white-level=3000 white-balance-mode=gray-world";
    harness.flush();
    harness.set(levels);
    raw = bayer_noise("rggb12le", raw.width, raw.height, 1);
    EXPECT_WITHIN(compare(developed(harness, raw, "rggb12le"), reference_demosaic(raw, "rggb12le", levels)), 0.6,
                  levels);
}
GST_END_TEST

GST_START_TEST(regions_of_a_mosaic_fill_a_batch)
{
    const Harness harness("cltensor width=12 height=12 max-regions=3");
    harness.set_caps(bayer_caps("bggr", 70, 46), "other/tensors");
    const Plane raw = bayer_noise("bggr", 70, 46, 1);
    for (const std::vector<Rectangle> &regions : {std::vector<Rectangle>{{9, 7, 20, 15}, {41, 21, 17, 20}}, {}}) {
        Buffer frame = make_bayer_frame(raw, "bggr");
        std::vector<double> expected;
        for (const Rectangle &region : regions) {
            add_region(frame.get(), region);
            Settings settings;
            settings.crop_meta = region;
            const std::vector<double> slot = reference_tensor(reference_demosaic(raw, "bggr"), 12, 12, settings);
            expected.insert(expected.end(), slot.begin(), slot.end());
        }
        expected.resize(3 * 3 * 12 * 12);
        EXPECT_WITHIN(compare(tensor_values(harness.process(std::move(frame)).get(), "float32"), expected), 1e-3,
                      "batch");
    }
}
GST_END_TEST

GST_START_TEST(black_level_and_white_balance_change_while_playing)
{
    const Harness harness("clconvertscale", padded_downstream());
    for (const char *settings :
         {"black-level=16 white-balance=<1.0,1.0,1.0>", "black-level=30 white-balance=<1.9,1.0,0.6>"})
        EXPECT_WITHIN(measure(harness, {settings, bayer_caps("grbg", 38, 12), video_caps("RGB", 38, 12)}), 1, settings);
}
GST_END_TEST

// An odd crop must not shift the colours.
GST_START_TEST(cropped_turned_and_scaled_to_yuv)
{
    EXPECT_RIGHT_PIXELS(Job({"clconvertscale crop-left=3 crop-top=1 video-direction=90r fit=letterbox method=bilinear2",
                             bayer_caps("rggb", 70, 46), video_caps("NV12", 30, 30)}));
}
GST_END_TEST

GST_START_TEST(a_flat_colour_comes_back_exactly)
{
    const Plane raw = flat_mosaic({210, 120, 30}, 16, 8);
    const Harness harness("clconvert");
    harness.set_caps(bayer_caps("rggb", 16, 8), video_caps("RGB", 16, 8));
    const Buffer output = harness.process(make_bayer_frame(raw, "rggb", {.video_meta = false}));
    const GstVideoInfo info = harness.output_info();
    EXPECT_WITHIN(compare(read_picture(output.get(), info), flat_picture(info, {210, 120, 30})), 0, "orange");
}
GST_END_TEST

GST_START_TEST(straight_to_a_tensor)
{
    const std::string line = "cltensor width=24 height=24 fit=letterbox black-level=12 white-balance=<1.5,1.0,1.2>";
    const Harness harness(line);
    harness.set_caps(bayer_caps("bggr", 70, 46), "other/tensors");
    const Plane raw = bayer_noise("bggr", 70, 46, 1);
    const Buffer tensor = harness.process(make_bayer_frame(raw, "bggr"));
    EXPECT_WITHIN(compare(tensor_values(tensor.get(), "float32"),
                          reference_tensor(reference_demosaic(raw, "bggr", line), 24, 24, line)),
                  1e-3, line);
}
GST_END_TEST

GST_START_TEST(wrong_values_are_refused_by_name)
{
    for (const std::string setting :
         {"white-balance=<1.0,2.0>", "black-level=255", "white-level=256", "input-bits=5", "color-matrix=<1.0,0.0,0.0>",
          "color-matrix=<420,-120,-44,-60,380,-64,8,-140,388>"})
        EXPECT_MENTION(errors_of({"clconvert " + setting, bayer_caps("rggb", 16, 8), video_caps("RGB", 16, 8)}),
                       setting.substr(0, setting.find('=')));
}
GST_END_TEST

GST_START_TEST(settings_without_an_effect_warn_by_name)
{
    const std::string caps = video_caps("NV12", 16, 8);
    for (const std::string setting :
         {"input-bits=10", "white-level=200", "white-balance-mode=gray-world", "demosaic=directional",
          "color-matrix=<2,0,0,0,1,0,0,0,1>", "raw-transfer=srgb"}) {
        const Harness harness("clconvert " + setting);
        harness.set_caps(caps, caps);
        harness.process(blank_frame(video_info(caps)));
        EXPECT_MENTION(harness.warnings(), setting.substr(0, setting.find('=')));
    }
}
GST_END_TEST

Suite *bayer_suite()
{
    const auto [suite, tests] = new_suite("bayer");
    tcase_add_test(tests, four_orders_at_any_size);
    tcase_add_test(tests, deep_samples_in_either_byte_order);
    tcase_add_test(tests, packed_samples_in_any_layout);
    tcase_add_test(tests, packed_bytes_mean_what_their_specifications_say);
    tcase_add_test(tests, padded_rows_without_a_meta);
    tcase_add_test(tests, vendors_names_are_little_endian_words);
    tcase_add_test(tests, input_bits_say_what_is_white);
    tcase_add_test(tests, sizes_crops_and_values_share_a_few_kernels);
    tcase_add_test(tests, matrix_and_transfer_come_before_resampling);
    tcase_add_test(tests, a_linear_tag_is_encoded_by_gamma_mode);
    tcase_add_test(tests, directional_demosaicing_at_any_size_and_crop);
    tcase_add_test(tests, the_gray_world_follows_the_scene_smoothly);
    tcase_add_test(tests, the_gray_world_measures_what_is_shown);
    tcase_add_test(tests, a_sensor_that_saturates_early_keeps_gray_and_white);
    tcase_add_test(tests, regions_of_a_mosaic_fill_a_batch);
    tcase_add_test(tests, black_level_and_white_balance_change_while_playing);
    tcase_add_test(tests, cropped_turned_and_scaled_to_yuv);
    tcase_add_test(tests, a_flat_colour_comes_back_exactly);
    tcase_add_test(tests, straight_to_a_tensor);
    tcase_add_test(tests, wrong_values_are_refused_by_name);
    tcase_add_test(tests, settings_without_an_effect_warn_by_name);
    return suite;
}

} // namespace

GST_CHECK_MAIN(bayer)
