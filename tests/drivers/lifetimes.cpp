// SPDX-License-Identifier: LGPL-2.1-or-later
// Imports, programs and the context are made once, kept for as long as they are needed, and no longer.
#include "rig.hpp"

#include <gst/allocators/gstdmabuf.h>

#include <unistd.h>

using namespace drivers;
using namespace support;

namespace {

// One for each way of owning the fd.
constexpr const char *importers[] = {"khr", "imx8mp", "imx8mp-closing", "intel", "mali-g52"};
constexpr const char *all_paths[] = {"strict", "mali-g610", "cpu", "discrete"};

// As libcamerasrc, unixfdsrc and appsrc do: the same dma-buf, in a new GstMemory with a new fd.
Buffer wrap_anew(Buffer frame)
{
    frame.reset(gst_buffer_make_writable(frame.release()));
    GstMemory *memory = gst_buffer_peek_memory(frame.get(), 0);
    gst_buffer_replace_all_memory(
        frame.get(),
        gst_dmabuf_allocator_alloc(memory->allocator, dup(gst_dmabuf_memory_get_fd(memory)), memory->size));
    return frame;
}

void check_wrapped_frames(const Harness &harness, Camera &camera, int frames)
{
    for (int i = 0; i < frames; i++)
        check_output(harness, harness.process(wrap_anew(camera.capture())).get(), camera.picture());
}

GST_START_TEST(dma_buf_wrapped_anew_is_imported_once)
{
    use_driver(importers[__i__]);
    const Converter converter("require-zero-copy=true", {});
    Camera camera;
    check_wrapped_frames(converter, camera, Camera::buffer_count);
    const Counters cold = counters();
    check_wrapped_frames(converter, camera, 4 * Camera::buffer_count);
    fail_unless_equals_int((counters() - cold)["imports"], 0);
    fail_unless_equals_int(converter.count("imports"), Camera::buffer_count);
}
GST_END_TEST

// Each frame is a new dma-buf, mostly under the fd number of the one before.
GST_START_TEST(endless_new_dma_bufs_are_not_hoarded)
{
    use_driver(importers[__i__]);
    const Converter converter("require-zero-copy=true", {});
    converter.set_caps(input_caps({48, 32}), output_caps({32, 24}));
    for (unsigned frame = 0; frame < 150; frame++) {
        const Picture picture = noise_picture(video_info(input_caps({48, 32})), frame);
        check_output(converter, converter.process(make_frame(picture, dma_buf_layout())).get(), picture);
    }
    fail_unless(counters()["live-imports"] <= 64, "%ld imports are kept", counters()["live-imports"]);
}
GST_END_TEST

void drain(const Harness &harness)
{
    gst_pad_peer_query(harness.get()->srcpad, Owned<GstQuery>(gst_query_new_drain()).get());
}

void query_allocation(const Harness &harness)
{
    const Caps caps(gst_caps_from_string(input_caps().c_str()));
    gst_pad_peer_query(harness.get()->srcpad, Owned<GstQuery>(gst_query_new_allocation(caps.get(), FALSE)).get());
}

void change_caps(const Harness &harness)
{
    harness.set_input_caps(input_caps({128, 96}));
}

void flush(const Harness &harness)
{
    gst_harness_push_event(harness.get(), gst_event_new_flush_start());
    gst_harness_push_event(harness.get(), gst_event_new_flush_stop(TRUE));
}

void stop(const Harness &harness)
{
    gst_element_set_state(harness.element(), GST_STATE_READY);
}

constexpr void (*reasons_to_let_go[])(const Harness &) = {drain, query_allocation, change_caps, flush, stop};

// An import pins its buffer, and a V4L2 device cannot reallocate while one is pinned.
GST_START_TEST(imports_are_let_go_when_the_producer_may_reallocate)
{
    use_driver("khr");
    const Converter converter("", {});
    Camera camera;
    check_wrapped_frames(converter, camera, Camera::buffer_count);
    fail_unless_equals_int(counters()["live-imports"], Camera::buffer_count);
    reasons_to_let_go[__i__](converter);
    fail_unless_equals_int(counters()["live-imports"], 0);
}
GST_END_TEST

// The producer gets each buffer back when the element drops it, and at once writes something else into it.
GST_START_TEST(slow_kernel_does_not_tear)
{
    use_driver(all_paths[__i__]);
    g_setenv("TEST_DRIVER_SLOW_MS", "10", TRUE);
    const Converter converter;
    const GstVideoInfo info = video_info(input_caps());
    const Buffer frames[] = {blank_frame(info, dma_buf_layout()), blank_frame(info, dma_buf_layout())};
    int overwritten = 0;
    struct Loan {
        GstBuffer *frame;
        int *overwritten;
    };

    for (int n = 0; n < 16; n++) {
        GstBuffer *frame = frames[n % 2].get();
        fill_bytes(frame, n);
        Buffer lent = wrap_anew(Buffer(gst_buffer_ref(frame)));
        const auto overwrite = [](gpointer data, GstMiniObject *) {
            const std::unique_ptr<Loan> loan(static_cast<Loan *>(data));
            fill_bytes(loan->frame, 0xff);
            ++*loan->overwritten;
        };
        gst_mini_object_weak_ref(GST_MINI_OBJECT(lent.get()), overwrite, new Loan{frame, &overwritten});

        const Picture output = read_picture(converter.process(std::move(lent)).get(), converter.output_info());
        const double level = n;
        fail_unless(compare(output, flat_picture(output.info, {level, level, level})).within(0), "frame %d is torn", n);
        fail_unless_equals_int(overwritten, n + 1);
    }
}
GST_END_TEST

constexpr int size_changes = 100;

// Odd and even, and both larger and smaller than the other pad's.
Size random_size(GRand *random)
{
    return {g_rand_int_range(random, 8, 160), g_rand_int_range(random, 8, 120)};
}

void check_nothing_was_rebuilt(const Harness &harness, const Counters &since)
{
    fail_unless(since["contexts"] == 0 && since["binary-builds"] == 0);
    // No size has a kernel of its own. There is one that repacks and one that scales, and a GPU has each for two
    // alignments.
    fail_unless(since["source-builds"] <= 3 && harness.count("programs-built") <= 4, "%ld more builds",
                since["source-builds"]);
    fail_unless(harness.errors().empty() && harness.warnings().size() <= 1, "%s", harness.messages().c_str());
    fail_unless(counters()["live-buffers"] < 32, "%ld buffers are kept", counters()["live-buffers"]);
}

GST_START_TEST(input_changes_size)
{
    use_driver(all_paths[__i__]);
    const Converter converter("add-borders=false");
    converter.set_output_caps(output_caps({80, 60}));
    Camera first;
    check_frames(converter, first, 1);

    const Counters before = counters();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < size_changes; i++) {
        const std::string caps = input_caps(random_size(random));
        converter.set_input_caps(caps);
        Camera camera(dma_buf_layout(), caps);
        check_frames(converter, camera, 1);
    }
    fail_unless_equals_int(converter.count("frames"), 1 + size_changes);
    check_nothing_was_rebuilt(converter, counters() - before);
}
GST_END_TEST

GST_START_TEST(window_is_resized)
{
    use_driver(all_paths[__i__]);
    const Converter converter;
    converter.set_input_caps(input_caps({80, 60}));
    Camera camera(dma_buf_layout(), input_caps({80, 60}));
    check_frames(converter, camera, Camera::buffer_count);

    const Counters before = counters();
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < size_changes; i++) {
        const Size size = random_size(random);
        converter.set_output_caps(output_caps(size));
        check_frames(converter, camera, 1);
        fail_unless(converter.output_info().width == size.width && converter.output_info().height == size.height);
    }
    const Counters since = counters() - before;
    fail_unless_equals_int(converter.count("frames"), Camera::buffer_count + size_changes);
    fail_unless(since["imports"] == since["writable-imports"], "the camera's buffers are imported again");
    check_nothing_was_rebuilt(converter, since);
}
GST_END_TEST

GST_START_TEST(elements_share_a_context_and_a_program)
{
    use_driver("khr");
    Camera camera;
    auto first = std::make_unique<Converter>();
    check_frames(*first, camera, 1);
    const Counters before = counters();
    const Converter second;
    check_frames(second, camera, 2);
    check_frames(*first, camera, 2);
    first.reset();
    check_frames(second, camera, Camera::buffer_count);
    fail_unless_equals_int(counters()["contexts"], 1);
    fail_unless_equals_int((counters() - before)["source-builds"], 0);
}
GST_END_TEST

// An edit costs two programs and a device keeps 64, so from the 33rd on each must replace an earlier one.
GST_START_TEST(edits_of_a_users_source_are_not_hoarded)
{
    use_driver("cpu");
    const std::string gray = video_caps("GRAY8", 16, 8);
    const auto edit = [](int number) {
        // Only a comment differs, so that PoCL's own cache spares the compiler.
        return "kernel void process(global uchar *out0) { out0[0] = 77; } // " + std::to_string(number);
    };
    const Harness harness("clkernel global-size=<1,1> source=\"" + edit(0) + "\"");
    harness.set_caps(gray, gray);
    constexpr int edits = 40;
    Counters when_full;
    for (int i = 0; i < edits; i++) {
        g_object_set(harness.element(), "source", edit(i).c_str(), nullptr);
        fail_unless_equals_int(harness.convert(noise_picture(video_info(gray), i))[0].at(0, 0), 77);
        if (i == 35)
            when_full = counters();
    }
    fail_unless_equals_uint64(harness.count("programs-built"), edits);
    // Hoarding would have added eight. A build's thread that has yet to end may keep its program a little longer.
    fail_unless((counters() - when_full)["live-objects"] <= 2);
}
GST_END_TEST

GST_START_TEST(null_state_releases_everything_while_the_camera_lives_on)
{
    use_driver(importers[__i__]);
    Camera camera;
    const Converter converter;
    check_frames(converter, camera, Camera::buffer_count);
    gst_element_set_state(converter.element(), GST_STATE_NULL);
    for (const char *counter : {"live-imports", "live-objects"})
        fail_unless(counters()[counter] == 0, "%s is %ld", counter, counters()[counter]);
}
GST_END_TEST

GST_START_TEST(last_output_keeps_the_context_until_it_goes)
{
    use_driver(all_paths[__i__]);
    Camera camera(Layout{});
    auto converter = std::make_unique<Converter>("output-memory=opencl", Downstream{});
    const Buffer output = converter->process(camera.capture());
    const GstVideoInfo info = converter->output_info();
    converter.reset();
    fail_unless_equals_int(counters()["live-contexts"], 1);
    const Picture actual = read_picture(output.get(), info);
    fail_unless(compare(actual, reference_convert(camera.picture(), info)).within(1));
}
GST_END_TEST

Suite *lifetimes_suite()
{
    TCase *tests = nullptr;
    Suite *suite = clean_suite("lifetimes", tests);
    tcase_add_loop_test(tests, dma_buf_wrapped_anew_is_imported_once, 0, std::size(importers));
    tcase_add_loop_test(tests, endless_new_dma_bufs_are_not_hoarded, 0, std::size(importers));
    tcase_add_loop_test(tests, imports_are_let_go_when_the_producer_may_reallocate, 0, std::size(reasons_to_let_go));
    tcase_add_loop_test(tests, slow_kernel_does_not_tear, 0, std::size(all_paths));
    tcase_add_loop_test(tests, input_changes_size, 0, std::size(all_paths));
    tcase_add_loop_test(tests, window_is_resized, 0, std::size(all_paths));
    tcase_add_test(tests, elements_share_a_context_and_a_program);
    tcase_add_test(tests, edits_of_a_users_source_are_not_hoarded);
    tcase_add_loop_test(tests, null_state_releases_everything_while_the_camera_lives_on, 0, std::size(importers));
    tcase_add_loop_test(tests, last_output_keeps_the_context_until_it_goes, 0, std::size(all_paths));
    return suite;
}

} // namespace

GST_CHECK_MAIN(lifetimes)
