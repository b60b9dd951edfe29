// SPDX-License-Identifier: LGPL-2.1-or-later
// The other tests are only as good as their frames and their reference, so hold these to GStreamer's own elements.
#include "check/expect.hpp"

using namespace support;

namespace {

GST_START_TEST(every_format_survives_a_padded_frame)
{
    const Layout layout{.extra_stride = 3, .extra_rows = 2, .plane_gap = 5, .memory_per_plane = true};
    for (const std::string &format : template_formats("clconvertscale", GST_PAD_SINK)) {
        // GStreamer's unpacking of MediaTek's 10 bits is not right for a tile that the width cuts off.
        const int width = format.starts_with("MT2110") ? 48 : 37;
        const Picture picture = noise_picture(video_info(video_caps(format, width, 35)), 1);
        const Buffer frame = make_frame(picture, layout);
        EXPECT_WITHIN(compare(read_picture(frame.get(), picture.info), picture), 0, format);
        fail_unless_equals_int(spoiled_padding(frame.get(), picture.info), 0);
    }
}
GST_END_TEST

GST_START_TEST(a_wrong_sample_and_spoiled_padding_are_found)
{
    const Picture picture = noise_picture(video_info(video_caps("NV12", 8, 8)), 1);
    Picture changed = picture;
    changed[2].at(3, 1) += 2;
    fail_unless_equals_float(compare(changed, picture).worst, 2);
    EXPECT_MENTION({compare(changed, picture).where}, "component 2 at (3, 1)");

    const Buffer frame = make_frame(picture, {.extra_stride = 4});
    gst_buffer_memset(frame.get(), 8, 0, 1);
    fail_unless_equals_int(spoiled_padding(frame.get(), picture.info), 1);
}
GST_END_TEST

GST_START_TEST(orientations_are_those_of_videoflip)
{
    for (const std::string &direction : directions) {
        const std::string line = "videoflip video-direction=" + direction;
        const Harness harness(line);
        harness.set_caps(video_caps("RGBA", 7, 5), "video/x-raw");
        EXPECT_WITHIN(harness.measure(noise_picture(video_info(video_caps("RGBA", 7, 5)), 1), line), 1e-6, line);
    }
}
GST_END_TEST

// The stock element's 8-bit matrix is coarse, so the comparison is made at 16 bits.
GST_START_TEST(matrices_are_those_of_videoconvert)
{
    for (const char *colorimetry : {"bt601", "bt709", "bt2020", "1:4:0:0"}) {
        const Job job{"videoconvert", video_caps("ARGB64", 16, 16),
                      video_caps("AYUV64", 16, 16, std::string(",colorimetry=") + colorimetry)};
        EXPECT_WITHIN(measure(job), 2 * 256, colorimetry);
    }
}
GST_END_TEST

GST_START_TEST(cubic_filters_are_those_of_videoscale)
{
    for (const char *method : {"hermite", "spline", "catrom", "mitchell"}) {
        const std::string line = std::string("videoscale method=") + method;
        const Harness harness(line);
        harness.set_caps(video_caps("GRAY16_LE", 40, 1), video_caps("GRAY16_LE", 100, 1));
        // The stock element has another rule for edges, so keep them flat.
        Picture picture = noise_picture(video_info(video_caps("GRAY16_LE", 40, 1)), 1);
        std::fill_n(picture[0].values.begin(), 5, 30000);
        std::fill_n(picture[0].values.rbegin(), 5, 30000);
        EXPECT_WITHIN(harness.measure(picture, line), 0.25 * 256, method);
    }
}
GST_END_TEST

Suite *reference_suite()
{
    const auto [suite, tests] = new_suite("reference");
    tcase_add_test(tests, every_format_survives_a_padded_frame);
    tcase_add_test(tests, a_wrong_sample_and_spoiled_padding_are_found);
    tcase_add_test(tests, orientations_are_those_of_videoflip);
    tcase_add_test(tests, matrices_are_those_of_videoconvert);
    tcase_add_test(tests, cubic_filters_are_those_of_videoscale);
    return suite;
}

} // namespace

GST_CHECK_MAIN(reference)
