// SPDX-License-Identifier: LGPL-2.1-or-later
// video/x-bayer input. tests/peers measures it on a photograph.
#include "check/expect.hpp"

using namespace support;

namespace {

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
    Plane raw(16, 8);
    for (int y = 0; y < raw.height; y++)
        for (int x = 0; x < raw.width; x++)
            raw.at(x, y) = x % 2 != y % 2 ? 120 : y % 2 ? 30 : 210;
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
    for (const std::string setting : {"white-balance=<1.0,2.0>", "black-level=255"})
        EXPECT_MENTION(errors_of({"clconvert " + setting, bayer_caps("rggb", 16, 8), video_caps("RGB", 16, 8)}),
                       setting.substr(0, setting.find('=')));
}
GST_END_TEST

Suite *bayer_suite()
{
    const auto [suite, tests] = new_suite("bayer");
    tcase_add_test(tests, four_orders_at_any_size);
    tcase_add_test(tests, deep_samples_in_either_byte_order);
    tcase_add_test(tests, black_level_and_white_balance_change_while_playing);
    tcase_add_test(tests, cropped_turned_and_scaled_to_yuv);
    tcase_add_test(tests, a_flat_colour_comes_back_exactly);
    tcase_add_test(tests, straight_to_a_tensor);
    tcase_add_test(tests, wrong_values_are_refused_by_name);
    return suite;
}

} // namespace

GST_CHECK_MAIN(bayer)
