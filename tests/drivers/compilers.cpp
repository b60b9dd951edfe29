// SPDX-License-Identifier: LGPL-2.1-or-later
// Compilers that reject the fast kernels, get them wrong, or take long.
#include "rig.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <thread>

using namespace drivers;

namespace {

void check_fallback(const Converter &converter, const char *cause)
{
    Camera camera;
    check_frames(converter, camera, 3);
    fail_unless(converter.stat("kernels") == "portable" && converter.errors().empty() &&
                    converter.warnings().size() == 1 && converter.warnings()[0].find(cause) != std::string::npos,
                "the kernels are %s:\n%s", converter.stat("kernels").c_str(), converter.messages().c_str());
    check_paths(converter, "khr", "khr");
}

GST_START_TEST(sound_compiler_keeps_the_fast_kernels)
{
    use_driver(__i__ == 0 ? "imx8mp" : "discrete");
    const Converter converter;
    Camera camera;
    check_frames(converter, camera, 1);
    fail_unless(converter.stat("kernels") == (__i__ == 0 ? "mobile" : "desktop"));
    fail_if(converter.messages().find("portable") != std::string::npos);
}
GST_END_TEST

GST_START_TEST(rejected_kernels_give_way_to_the_portable_one)
{
    use_driver("brittle");
    check_fallback(Converter(), "do not compile");
}
GST_END_TEST

GST_START_TEST(miscompiled_kernels_give_way_to_the_portable_one)
{
    use_driver("miscompiling");
    check_fallback(Converter(), "fail their self-test");
}
GST_END_TEST

GST_START_TEST(kernels_that_cannot_be_created_give_way_to_the_portable_one)
{
    use_driver("failing-late");
    check_fallback(Converter(), "clCreateKernel");
}
GST_END_TEST

GST_START_TEST(failure_is_remembered_on_disk)
{
    const auto [driver, cause] =
        __i__ == 0 ? std::pair("miscompiling", "fail their self-test") : std::pair("brittle", "do not compile");
    const support::Owned<gchar> folder(g_dir_make_tmp("gst-opencl-XXXXXX", nullptr));
    g_setenv("GST_OPENCL_CACHE_DIR", folder.get(), TRUE);
    use_driver(driver);
    const pid_t first_run = fork();
    if (first_run == 0) {
        check_fallback(Converter(), cause);
        _exit(0);
    }
    int status = 0;
    fail_unless(waitpid(first_run, &status, 0) == first_run && status == 0);

    check_fallback(Converter(), cause);
    fail_unless_equals_int(counters()["source-builds"], 0);
    std::filesystem::remove_all(folder.get());
}
GST_END_TEST

GST_START_TEST(second_element_does_not_repeat_a_failed_build)
{
    use_driver("brittle");
    const Converter first;
    check_fallback(first, "do not compile");
    const Counters before = counters();
    check_fallback(Converter(), "do not compile");
    fail_unless_equals_int((counters() - before)["source-builds"], 0);
}
GST_END_TEST

// These kernels have no fallback, and a wrong mask would show what it is to hide.
GST_START_TEST(miscompiled_plain_kernels_let_no_frame_out)
{
    use_driver("khr");
    g_setenv("TEST_DRIVER_DEAD_KERNEL", __i__ == 0 ? "_portable_" : "_masks_", TRUE);
    if (__i__ == 0)
        g_setenv("GST_OPENCL_KERNELS", "portable", TRUE);
    const Converter converter(__i__ == 0 ? "" : "masks=<<8,8,64,64>>");
    Camera camera;
    check_refused(converter, camera, "fails its self-test");
}
GST_END_TEST

GST_START_TEST(arguments_that_do_not_fit_are_named)
{
    use_driver("khr");
    g_setenv("TEST_DRIVER_PARAMETER_BYTES", "128", TRUE);
    Camera camera;
    check_refused(Converter(), camera, "bytes of arguments, and the device takes 128");
}
GST_END_TEST

GST_START_TEST(slow_compiler_is_warned_of_and_does_not_hold_up_a_shutdown)
{
    use_driver("khr");
    g_setenv("TEST_DRIVER_BUILD_MS", "200000", TRUE);
    const Converter converter("import-mode=copy");
    Camera camera;
    GstFlowReturn flow = GST_FLOW_OK;
    std::thread streaming([&] { flow = converter.push(camera.capture()); });
    while (converter.opencl_waits().empty())
        g_usleep(10000);
    fail_unless(converter.opencl_waits().front().starts_with("Still waiting for the OpenCL compiler"));
    fail_unless_equals_int(gst_element_set_state(converter.element(), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
    streaming.join();
    fail_unless_equals_int(flow, GST_FLOW_FLUSHING);
    fail_unless_equals_int(counters()["finished-builds"], 0);
    fail_unless(converter.errors().empty(), "%s", converter.messages().c_str());
    // A process that exits in order waits for the compiler, which would otherwise crash.
    _exit(0);
}
GST_END_TEST

Suite *compilers_suite()
{
    TCase *tests = nullptr;
    Suite *suite = clean_suite("compilers", tests);
    tcase_add_loop_test(tests, sound_compiler_keeps_the_fast_kernels, 0, 2);
    tcase_add_test(tests, rejected_kernels_give_way_to_the_portable_one);
    tcase_add_test(tests, miscompiled_kernels_give_way_to_the_portable_one);
    tcase_add_test(tests, kernels_that_cannot_be_created_give_way_to_the_portable_one);
    tcase_add_loop_test(tests, failure_is_remembered_on_disk, 0, 2);
    tcase_add_test(tests, second_element_does_not_repeat_a_failed_build);
    tcase_add_loop_test(tests, miscompiled_plain_kernels_let_no_frame_out, 0, 2);
    tcase_add_test(tests, arguments_that_do_not_fit_are_named);
    tcase_add_test(tests, slow_compiler_is_warned_of_and_does_not_hold_up_a_shutdown);
    return suite;
}

} // namespace

GST_CHECK_MAIN(compilers)
