// SPDX-License-Identifier: LGPL-2.1-or-later
// Which device an element takes, and what it says when there is none.
#include "rig.hpp"

using namespace drivers;

namespace {

struct Choice {
    const char *driver;
    const char *variable;
    const char *property;
    const char *device;
};

constexpr Choice choices[] = {
    {"imx8mp", "", "", "GC7000UL"},
    {"imx8mp", "", "cl-device=gpu", "GC7000UL"},
    {"imx8mp", "", "cl-device=vivante", "GC7000UL"},
    {"imx8mp", "", "cl-device=vip8000", "VIP8000"},
    {"imx8mp", "", "cl-device=0", "VIP8000"},
    {"discrete", "", "", "Discrete GPU"},
    {"discrete", "", "cl-device=cpu", "Emulated CPU"},
    {"discrete", "", "cl-device=1", "Discrete GPU"},
    {"discrete", "cpu", "", "Emulated CPU"},
    {"discrete", "cpu", "cl-device=DISCRETE", "Discrete GPU"},
    {"mali-g52", "aRm PLATFORM", "", "Mali-G52"},
    {"cpu", "", "", "Emulated CPU"},
};

GST_START_TEST(device_is_chosen)
{
    const Choice &choice = choices[__i__];
    use_driver(choice.driver);
    g_setenv("GST_OPENCL_DEVICE", choice.variable, TRUE);
    const Converter converter(choice.property, {});
    Camera camera(Layout{});
    check_frames(converter, camera, 1);
    const std::string device = converter.stat("device");
    fail_unless(device.find(choice.device) != std::string::npos, "%s is chosen", device.c_str());
}
GST_END_TEST

constexpr const char *absent_devices[] = {"gpu", "1", "99999999999999999999", "GeForce"};

GST_START_TEST(absent_device_is_an_error_that_lists_the_others)
{
    use_driver("cpu");
    const Converter converter(std::string("cl-device=") + absent_devices[__i__]);
    fail_if(converter.started());
    Camera camera;
    check_refused(converter, camera, absent_devices[__i__]);
    check_refused(converter, camera, "Emulated CPU");
}
GST_END_TEST

GST_START_TEST(no_driver_is_an_error_with_a_remedy)
{
    g_setenv("OCL_ICD_VENDORS", "/nonexistent/libvendor.so", TRUE);
    const Converter converter;
    fail_if(converter.started());
    Camera camera;
    check_refused(converter, camera, "OpenCL");
    check_refused(converter, camera, "gst-opencl-doctor");
}
GST_END_TEST

GST_START_TEST(loader_is_pointed_at_a_library_without_an_icd_file)
{
    use_driver("mali-g52");
    g_setenv("OPENCL_VENDOR_PATH", "/nonexistent", TRUE);
    g_setenv("OCL_ICD_VENDORS", "libpocl.so.2", TRUE);
    const Converter converter;
    Camera camera;
    check_frames(converter, camera, 2);
    check_paths(converter, "arm", "arm");
}
GST_END_TEST

GST_START_TEST(opencl_is_not_called_before_ready)
{
    use_driver("khr");
    for (const char *name : {"clconvertscale", "clconvert", "clscale", "cltensor", "clkernel"}) {
        const support::Owned<GstElement> element(
            GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(name, name))));
        const support::Owned<GstPad> pad(gst_element_get_static_pad(element.get(), "sink"));
        fail_if(gst_caps_is_empty(support::Caps(gst_pad_query_caps(pad.get(), nullptr)).get()));
    }
    fail_unless(counters().values.empty());
}
GST_END_TEST

Suite *devices_suite()
{
    TCase *tests = nullptr;
    Suite *suite = clean_suite("devices", tests);
    tcase_add_loop_test(tests, device_is_chosen, 0, std::size(choices));
    tcase_add_loop_test(tests, absent_device_is_an_error_that_lists_the_others, 0, std::size(absent_devices));
    tcase_add_test(tests, no_driver_is_an_error_with_a_remedy);
    tcase_add_test(tests, loader_is_pointed_at_a_library_without_an_icd_file);
    tcase_add_test(tests, opencl_is_not_called_before_ready);
    return suite;
}

} // namespace

GST_CHECK_MAIN(devices)
