// SPDX-License-Identifier: LGPL-2.1-or-later
// The deinterlacer, which has several input buffers in use at once and keeps them from frame to frame.
#include "check/faults/suites.hpp"
#include "support/fields.hpp"

#include <gst/allocators/gstfdmemory.h>

#include <unistd.h>

using namespace support;

namespace faults {
namespace {

std::vector<Picture> small_fields(int frames)
{
    return changing_noise(video_info(small_nv12), frames);
}

void start_fields(const Harness &harness)
{
    harness.set_caps(small_nv12 + top_field_first, caps_at_any_rate("BGRx", 40, 30));
}

void expect_stream(const std::vector<Picture> &outputs, const std::vector<Picture> &progressive)
{
    const Difference difference = compare_stream(outputs, progressive);
    ck_assert_msg(difference.within(1), "%s", difference.where.c_str());
}

GST_START_TEST(each_buffer_reaches_the_device_once)
{
    g_setenv("TEST_DRIVER_FRAME_BYTES", "3072", TRUE);
    drivers::use_driver(one_driver_a_path[__i__]);
    {
        const Harness harness("cldeinterlace", {.pool = Layout{.allocate = memfd_memory}});
        start_fields(harness);
        run_stream(harness, small_fields(1), {.allocate = memfd_memory});
        const drivers::Counters before = drivers::counters();
        constexpr int frames = 7;
        expect_stream(run_stream(harness, small_fields(frames), {.allocate = memfd_memory}),
                      reference_deinterlace(small_fields(frames), true));
        const bool copies = harness.stat("input-path") == "copy";
        ck_assert(copies == g_str_equal(one_driver_a_path[__i__], "discrete"));
        ck_assert_int_eq((drivers::counters() - before)["bytes-to-device"],
                         copies ? frames * video_info(small_nv12).size : 0);
        ck_assert_msg(copies || harness.messages().empty(), "%s", harness.messages().c_str());
    }
    expect_clean_driver();
}
GST_END_TEST

// The fault shows only when the buffer is bound, which is as the neighbour of an earlier one.
GST_START_TEST(a_bad_buffer_costs_only_its_own_frames)
{
    drivers::use_driver("khr");
    {
        const Harness harness("cldeinterlace");
        start_fields(harness);
        const std::vector<Picture> frames = small_fields(5);
        for (size_t n = 0; n < frames.size(); n++) {
            Buffer buffer = blank_frame(frames[n].info, {.allocate = memfd_memory});
            write_picture(buffer.get(), frames[n]);
            if (n == 2)
                ck_assert_int_eq(ftruncate(gst_fd_memory_get_fd(gst_buffer_peek_memory(buffer.get(), 0)), 100), 0);
            ck_assert_int_eq(harness.push(std::move(buffer)), GST_FLOW_OK);
        }
        std::vector<Picture> expected = reference_deinterlace({frames[0], frames[1]}, true);
        for (const Picture &picture : reference_deinterlace({frames[3], frames[4]}, true))
            expected.push_back(picture);
        expect_stream(run_stream(harness, {}), expected);
        expect_message(harness.warnings(), "Dropped a bad frame.*too small");
        ck_assert_uint_eq(harness.count("dropped-frames"), 1);
    }
    expect_clean_driver();
}
GST_END_TEST

GST_START_TEST(a_failed_kernel_is_an_error_even_in_the_last_frame)
{
    // Trials have launches too, and this import mode needs none.
    g_setenv("TEST_DRIVER_FAIL", "clEnqueueNDRangeKernel:1+", TRUE);
    drivers::use_driver("cpu");
    {
        const Harness harness("cldeinterlace import-mode=copy");
        start_fields(harness);
        harness.push(make_frame(small_picture(1)));
        gst_harness_push_event(harness.get(), gst_event_new_eos());
        ck_assert(harness.pull() == nullptr);
        expect_message(harness.errors(), "CL_OUT_OF_RESOURCES");
    }
    expect_clean_driver();
}
GST_END_TEST

GST_START_TEST(a_compiler_that_rejects_the_fast_kernel_leaves_the_portable_one)
{
    drivers::use_driver("brittle");
    Harness harness("cldeinterlace");
    harness.allow_fallback();
    harness.set_caps(small_nv12 + top_field_first, "video/x-raw");
    expect_stream(run_stream(harness, small_fields(2)), reference_deinterlace(small_fields(2), true));
    expect_message(harness.warnings(), "Using the portable kernel.*do not compile");
}
GST_END_TEST

GST_START_TEST(frames_that_nobody_takes_do_not_pile_up)
{
    const Harness harness("cldeinterlace");
    start_fields(harness);
    const Buffer first = make_frame(small_picture(0));
    harness.push(Buffer(gst_buffer_ref(first.get())));
    const auto refuse = [](GstPad *, GstPadProbeInfo *info, gpointer) {
        gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(info));
        GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GST_FLOW_NOT_LINKED;
        return GST_PAD_PROBE_HANDLED;
    };
    gst_pad_add_probe(harness.get()->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, refuse, nullptr, nullptr);
    for (unsigned n = 1; n < 3; n++)
        ck_assert_int_eq(harness.push(make_frame(small_picture(n))), GST_FLOW_NOT_LINKED);
    ck_assert(gst_buffer_is_writable(first.get()));
}
GST_END_TEST

GST_START_TEST(restarts_with_frames_held_leak_nothing)
{
    // This driver leaves every imported fd to the element.
    drivers::use_driver("imx8mp");
    const Harness harness("cldeinterlace require-zero-copy=true", {.pool = Layout{.allocate = memfd_memory}});
    start_fields(harness);
    int first_fds = 0;
    for (unsigned cycle = 0; cycle < 10; cycle++) {
        for (const Picture &picture : small_fields(3))
            ck_assert_int_eq(harness.push(make_frame(picture, {.allocate = memfd_memory})), GST_FLOW_OK);
        ck_assert_int_eq(pull_all(harness).size(), 4);
        ck_assert_int_eq(gst_element_set_state(harness.element(), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
        expect_clean_driver();
        first_fds = cycle == 0 ? open_fds() : first_fds;
        ck_assert_int_eq(open_fds(), first_fds);

        ck_assert_int_eq(gst_element_set_state(harness.element(), GST_STATE_PLAYING), GST_STATE_CHANGE_SUCCESS);
        // The source pad sends its events again when it is linked anew.
        const Owned<GstPad> peer(gst_pad_get_peer(harness.get()->srcpad));
        gst_pad_unlink(harness.get()->srcpad, peer.get());
        gst_pad_link(harness.get()->srcpad, peer.get());
    }
}
GST_END_TEST

} // namespace

void add_held_frame_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_buffer_reaches_the_device_once, 0, path_count);
    tcase_add_test(tests, a_bad_buffer_costs_only_its_own_frames);
    tcase_add_test(tests, a_failed_kernel_is_an_error_even_in_the_last_frame);
    tcase_add_test(tests, a_compiler_that_rejects_the_fast_kernel_leaves_the_portable_one);
    tcase_add_test(tests, frames_that_nobody_takes_do_not_pile_up);
    tcase_add_test(tests, restarts_with_frames_held_leak_nothing);
}

} // namespace faults
