// SPDX-License-Identifier: LGPL-2.1-or-later
// A live camera takes changes whose kernels the plugin's cache does not have, while the compiler is held.
#include "drivers/driver.hpp"
#include "vm/camera.hpp"
#include "vm/suites.hpp"

using namespace faults;
using namespace support;

namespace guest {
namespace {

bool shows(const Frame &frame, const std::string &settings)
{
    const Picture output = frame.output.picture();
    return compare(output, reference_convert(frame.input.picture(), output.info, settings)).within(1);
}

// Frames must keep coming as they were for as long as the compiler does not return.
void change_behind_the_stream(Camera &camera, const char *part, const std::string &properties)
{
    drivers::hold_builds(true);
    set_properties(camera.part(part), properties);
    for (int frame = 0; frame < 3; frame++)
        ck_assert_msg(shows(camera.next_frame(), ""), "the picture is not the old one after %s", properties.c_str());
    drivers::hold_builds(false);
}

// Until the change shows, each frame must be whole and as it was.
void wait_for_settings(Camera &camera, const std::string &settings, const std::string &before)
{
    for (Frame frame = camera.next_frame(); !shows(frame, settings); frame = camera.next_frame())
        ck_assert_msg(shows(frame, before), "a frame shows neither '%s' nor '%s'", before.c_str(), settings.c_str());
}

GST_START_TEST(text_rotation_and_zoom_leave_no_gap)
{
    g_setenv("GST_OPENCL_CACHE_DIR", "/run/cache-empty", TRUE);
    // The emulated CPU is so slow a compiler that PoCL may use what it has compiled on the host.
    g_setenv("POCL_CACHE_DIR", g_getenv("HOST_POCL_CACHE_DIR"), TRUE);
    use_driver(all_drivers[0]);
    {
        Camera camera({.job = yuy2_for_screen,
                       .properties = "require-zero-copy=true",
                       .sink = kmssink,
                       .before_element = "textoverlay name=text silent=true text=Gate font-desc=40 !"},
                      0);
        ck_assert(shows(camera.next_frame(), ""));

        change_behind_the_stream(camera, "text", "silent=false");
        while (shows(camera.next_frame(), "")) {
        }
        set_properties(camera.part("text"), "silent=true");
        while (!shows(camera.next_frame(), "")) {
        }

        change_behind_the_stream(camera, "element", yuy2_turned.element);
        wait_for_settings(camera, yuy2_turned.element, "");

        const std::string zoom = "crop-rect=<32,18,256,144>";
        set_properties(camera.part("element"), "rotation=0");
        wait_for_settings(camera, "", yuy2_turned.element);
        set_properties(camera.part("element"), zoom);
        wait_for_settings(camera, zoom, "");

        ck_assert_uint_eq(camera.count("programs-loaded"), 0);
        ck_assert_uint_eq(camera.count("dropped-frames") + camera.count("copied-frames"), 0);
        ck_assert_int_eq(drivers::counters()["copies"], 0);
    }
    expect_clean_driver();
}
GST_END_TEST

} // namespace

void add_live_change_tests(TCase *tests)
{
    if (Owned<GstElementFactory>(gst_element_factory_find("textoverlay")))
        tcase_add_test(tests, text_rotation_and_zoom_leave_no_gap);
}

} // namespace guest
