// SPDX-License-Identifier: LGPL-2.1-or-later
// What is left when an element stops or goes.
#include "check/faults/suites.hpp"

#include <sys/resource.h>

#include <filesystem>
#include <fstream>

using namespace support;

namespace faults {
namespace {

// A memfd stands in for a dma-buf here, and lives for as long as an fd or a mapping of it does.
int mapped_frames()
{
    std::ifstream maps("/proc/self/maps");
    int count = 0;
    for (std::string line; std::getline(maps, line);)
        count += line.find("/memfd:") != std::string::npos;
    return count;
}

GST_START_TEST(a_thousand_restarts_leak_nothing)
{
    // This driver leaves every imported fd to the element.
    drivers::use_driver("imx8mp");
    const Owned<gchar> cache(g_dir_make_tmp("gst-opencl-XXXXXX", nullptr));
    g_setenv("GST_OPENCL_CACHE_DIR", cache.get(), TRUE);
    const rlimit few_fds{256, 256};
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &few_fds), 0);

    const Harness harness("clconvertscale require-zero-copy=true", {.pool = Layout{.allocate = memfd_memory}});
    harness.set_caps(small_nv12, small_bgrx);
    int first_fds = 0, first_mappings = 0;
    const char *fewer = g_getenv("TEST_RESTARTS");
    for (unsigned cycle = 0; cycle < (fewer ? std::stoul(fewer) : 1000); cycle++) {
        const Picture picture = small_picture(cycle);
        expect_converted(harness.process(make_frame(picture, {.allocate = memfd_memory})).get(), picture);
        ck_assert_int_eq(gst_element_set_state(harness.element(), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
        expect_clean_driver();
        if (cycle == 0)
            first_fds = open_fds(), first_mappings = mapped_frames();
        ck_assert_int_eq(open_fds(), first_fds);

        ck_assert_int_eq(gst_element_set_state(harness.element(), GST_STATE_PLAYING), GST_STATE_CHANGE_SUCCESS);
        // The source pad sends its events again when it is linked anew.
        GstPad *source = harness.get()->srcpad;
        const Owned<GstPad> peer(gst_pad_get_peer(source));
        gst_pad_unlink(source, peer.get());
        gst_pad_link(source, peer.get());
    }
    ck_assert_int_eq(mapped_frames(), first_mappings);
    std::filesystem::remove_all(cache.get());
}
GST_END_TEST

void expect_usable(GstBuffer *buffer, const GstVideoInfo &info)
{
    const Picture picture = noise_picture(info, 99);
    write_picture(buffer, picture);
    expect_pixels(read_picture(buffer, info), picture, 0);
}

GST_START_TEST(outputs_outlive_the_element)
{
    drivers::use_driver(one_driver_a_path[__i__]);
    for (const Downstream &downstream : {Downstream{}, Downstream{.pool = Layout{.allocate = memfd_memory}}}) {
        std::vector<Buffer> outputs;
        {
            const Harness harness("clconvertscale", downstream);
            harness.set_caps(small_nv12, small_bgrx);
            for (unsigned seed = 0; seed < 3; seed++)
                outputs.push_back(harness.process(make_frame(small_picture(seed))));
        }
        // None has been mapped yet, so a discrete GPU still has to hand its results over.
        for (unsigned seed = 0; seed < 3; seed++) {
            expect_converted(Buffer(gst_buffer_copy_deep(outputs[seed].get())).get(), small_picture(seed));
            expect_converted(outputs[seed].get(), small_picture(seed));
            expect_usable(outputs[seed].get(), video_info(small_bgrx));
        }
        outputs.clear();
        expect_clean_driver();
    }
}
GST_END_TEST

GST_START_TEST(imported_inputs_outlive_the_element)
{
    drivers::use_driver(one_driver_a_path[__i__]);
    Buffer input = blank_frame(video_info(small_nv12), {.allocate = memfd_memory});
    for (unsigned seed = 0; seed < 3; seed++) {
        const Harness harness("clconvertscale");
        harness.set_caps(small_nv12, small_bgrx);
        write_picture(input.get(), small_picture(seed));
        expect_converted(harness.process(Buffer(gst_buffer_ref(input.get()))).get(), small_picture(seed));
    }
    expect_usable(input.get(), video_info(small_nv12));
    input.reset();
    expect_clean_driver();
}
GST_END_TEST

// The source's last frame comes from the pool that the element offered.
GST_START_TEST(buffers_of_both_pools_outlive_the_pipeline)
{
    drivers::use_driver(one_driver_a_path[__i__]);
    const std::string line = "videotestsrc pattern=smpte num-buffers=3 ! " + small_nv12 +
                             " ! identity name=tap ! clconvertscale ! " + small_bgrx + " ! fakesink name=sink";
    Owned<GstElement> pipeline(gst_parse_launch(line.c_str(), nullptr));
    Buffer input, output;
    for (const auto &[name, last] : {std::pair("tap", &input), std::pair("sink", &output)}) {
        const Owned<GstElement> element(gst_bin_get_by_name(GST_BIN(pipeline.get()), name));
        const auto keep = [](GstPad *, GstPadProbeInfo *info, gpointer buffer) {
            static_cast<Buffer *>(buffer)->reset(gst_buffer_ref(GST_PAD_PROBE_INFO_BUFFER(info)));
            return GST_PAD_PROBE_OK;
        };
        gst_pad_add_probe(GST_PAD(element->sinkpads->data), GST_PAD_PROBE_TYPE_BUFFER, keep, last, nullptr);
    }
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    const auto ends = static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    Owned<GstMessage> end(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.get()), GST_CLOCK_TIME_NONE, ends));
    ck_assert_int_eq(end->type, GST_MESSAGE_EOS);
    end.reset();
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    pipeline.reset();

    ck_assert(!gst_memory_is_type(gst_buffer_peek_memory(input.get(), 0), GST_ALLOCATOR_SYSMEM));
    Picture picture = read_picture(input.get(), video_info(small_nv12));
    expect_converted(output.get(), picture);
    expect_usable(input.get(), picture.info);

    // Another element finds memory whose maker is gone.
    {
        const Harness harness("clconvertscale");
        harness.set_caps(small_nv12, small_bgrx);
        write_picture(input.get(), small_picture(1));
        expect_converted(harness.process(std::move(input)).get(), small_picture(1));
    }
    output.reset();
    expect_clean_driver();
}
GST_END_TEST

const char *const lines_with_fixed_groups[] = {
    "clconvertscale add-borders=false crop-left=7",
    "clkernel source=\"kernel __attribute__((reqd_work_group_size(8, 2, 1))) void process(global const uchar *in0, int "
    "in0_stride, global uchar *out0, int out0_stride) {"
    " int x = get_global_id(0), y = get_global_id(1); out0[y * out0_stride + x] = ~in0[y * in0_stride + x]; }\""};

// PoCL 3 loses count of a kernel's runs, and aborts, if the binary of one with a reqd_work_group_size is fetched
// meanwhile.
GST_START_TEST(a_kernel_is_cached_while_it_runs)
{
    const Owned<gchar> folder(g_dir_make_tmp("gst-opencl-XXXXXX", nullptr));
    const std::filesystem::path ours = std::filesystem::path(folder.get()) / "ours";
    g_setenv("GST_OPENCL_CACHE_DIR", ours.c_str(), TRUE);
    g_setenv("POCL_CACHE_DIR", folder.get(), TRUE);
    {
        const Harness harness(lines_with_fixed_groups[__i__]);
        const std::string caps = video_caps("GRAY8", 1920, 1080);
        harness.set_caps(caps, caps);
        const Buffer frame = make_frame(noise_picture(video_info(caps), 1));
        const auto stored = [&] {
            return std::filesystem::exists(ours) ? std::distance(std::filesystem::directory_iterator(ours), {}) : 0;
        };
        do
            harness.process(Buffer(gst_buffer_ref(frame.get())));
        while (stored() < static_cast<ptrdiff_t>(harness.count("programs-built")) + 1);
        fail_unless(harness.errors().empty(), "%s", harness.messages().c_str());
    }
    std::filesystem::remove_all(folder.get());
}
GST_END_TEST

} // namespace

void add_lifetime_tests(TCase *tests)
{
    tcase_add_test(tests, a_thousand_restarts_leak_nothing);
    tcase_add_loop_test(tests, a_kernel_is_cached_while_it_runs, 0, std::size(lines_with_fixed_groups));
    tcase_add_loop_test(tests, outputs_outlive_the_element, 0, path_count);
    tcase_add_loop_test(tests, imported_inputs_outlive_the_element, 0, path_count);
    tcase_add_loop_test(tests, buffers_of_both_pools_outlive_the_pipeline, 0, path_count);
}

} // namespace faults
