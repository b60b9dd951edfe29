// SPDX-License-Identifier: LGPL-2.1-or-later
// A gst-check test to copy: put in your own caps and pixels, and run it on your board.
//   c++ check_conversion.cpp $(pkg-config --cflags --libs gstreamer-check-1.0) && ./a.out
#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

namespace {

constexpr gsize in_pixels = gsize{64} * 48;
constexpr gsize out_pixels = gsize{32} * 24;

GST_START_TEST(red_stays_red)
{
    GstHarness *harness = gst_harness_new("clconvertscale");
    gst_harness_set_caps_str(harness, "video/x-raw,format=YUY2,width=64,height=48,framerate=30/1,colorimetry=bt601",
                             "video/x-raw,format=NV12,width=32,height=24,framerate=30/1,colorimetry=bt709");

    const guint8 two_red_pixels[] = {81, 90, 81, 240};
    GstBuffer *input = gst_harness_create_buffer(harness, in_pixels * 2);
    for (gsize offset = 0; offset < in_pixels * 2; offset += sizeof two_red_pixels)
        gst_buffer_fill(input, offset, two_red_pixels, sizeof two_red_pixels);
    fail_unless_equals_int(gst_harness_push(harness, input), GST_FLOW_OK);

    GstBuffer *output = gst_harness_pull(harness);
    GstMapInfo map;
    fail_unless(gst_buffer_map(output, &map, GST_MAP_READ));
    fail_unless_equals_uint64(map.size, out_pixels * 3 / 2);
    for (gsize i = 0; i < map.size; i++) {
        const int red_in_bt709 = i < out_pixels ? 63 : i % 2 == 0 ? 102 : 240;
        fail_unless(ABS(map.data[i] - red_in_bt709) <= 1, "byte %zu is %d, not %d", i, map.data[i], red_in_bt709);
    }
    gst_buffer_unmap(output, &map);
    gst_buffer_unref(output);
    gst_harness_teardown(harness);
}
GST_END_TEST

Suite *conversion_suite()
{
    Suite *suite = suite_create("conversion");
    TCase *tests = tcase_create("pixels");
    tcase_set_timeout(tests, 120); // the first run compiles the kernel
    tcase_add_test(tests, red_stays_red);
    suite_add_tcase(suite, tests);
    return suite;
}

} // namespace

GST_CHECK_MAIN(conversion)
