// SPDX-License-Identifier: LGPL-2.1-or-later
// Heaps that are missing, closed, named otherwise or small.
#include "check/faults/waiting.hpp"
#include "vm/camera.hpp"
#include "vm/suites.hpp"

#include <gst/allocators/gstfdmemory.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace faults;
using namespace support;

namespace guest {
namespace {

constexpr size_t mebibyte = 1 << 20;

Picture picture(unsigned seed)
{
    return noise_picture(video_info(input_caps(yuy2_for_screen)), seed);
}

// Downstream reads GstVideoMeta and has no pool, so the element wants dma-bufs of its own.
struct Converter : Harness {
    explicit Converter(const std::string &properties) : Harness("clconvertscale " + properties)
    {
        if (started())
            set_caps(input_caps(yuy2_for_screen), for_screen);
    }

    void expect_output_from(const char *exporter) const
    {
        const Buffer output = process(make_frame(picture(1)));
        const std::string actual = exporter_of(gst_buffer_peek_memory(output.get(), 0));
        ck_assert_str_eq(actual.c_str(), exporter);
        expect_pixels(read_picture(output.get(), output_info()), reference_convert(picture(1), output_info()));
    }

    void expect_error(const std::string &pattern) const
    {
        if (started())
            ck_assert_int_lt(push(make_frame(picture(1))), GST_FLOW_FLUSHING);
        ck_assert_msg(!errors().empty(), "no error; %s", messages().c_str());
        expect_message({errors().front()}, pattern);
    }
};

void use_an_importing_driver()
{
    use_driver(all_drivers[0]);
}

GST_START_TEST(without_heaps_udmabuf_serves)
{
    use_an_importing_driver();
    keep_devices({{"udmabuf", "udmabuf"}});
    Converter("").expect_output_from("udmabuf");
    Converter("output-memory=dma-heap").expect_error("/dev/dma_heap.*No such file.*CONFIG_DMABUF_HEAPS");
}
GST_END_TEST

GST_START_TEST(without_any_allocator_opencl_memory_serves)
{
    use_an_importing_driver();
    keep_devices({});
    Converter("").expect_output_from("");
    Converter("output-memory=udmabuf").expect_error("/dev/udmabuf.*No such file");
    Converter("output-memory=drm-dumb").expect_error("/dev/dri");
}
GST_END_TEST

GST_START_TEST(a_heap_for_root_only_is_passed_over_or_explained)
{
    use_an_importing_driver();
    become_ordinary_user();
    Converter("").expect_output_from("");
    Converter("output-memory=dma-heap").expect_error("/dev/dma_heap/system.*Permission denied.*(udev|group)");
}
GST_END_TEST

GST_START_TEST(a_heap_of_another_name_is_found)
{
    use_an_importing_driver();
    keep_devices({{"dma_heap/reserved", "dma_heap/system"}});
    Converter("").expect_output_from("system");
    Converter("output-memory=dma-heap heap=system").expect_error("/dev/dma_heap/system.*No such file");
}
GST_END_TEST

// Padding gives a small frame the 3686400 bytes of BGRx 1280x720, whose pixels would take the guest seconds.
const std::string as_large_as_720p = "stride-align=1024 height-align=3600";

void make_small_contiguous_heap(size_t bytes)
{
    use_an_importing_driver();
    keep_devices({{"dma_heap/reserved", "dma_heap/system"}, {"dma_heap/system", "dma_heap/system"}});
    limit_heap("reserved", bytes);
}

GST_START_TEST(a_slow_consumer_is_held_back_before_a_small_heap_runs_out)
{
    make_small_contiguous_heap(32 * mebibyte);
    const Converter converter(as_large_as_720p);
    std::vector<Buffer> held(8);
    for (Buffer &output : held)
        output = converter.process(make_frame(picture(1)));

    PendingPush push(converter, make_frame(picture(1)));
    ck_assert(!push.returns_within(3));
    size_t bytes = 0;
    for (const auto &[inode, size] : live_dma_bufs())
        bytes += size;
    ck_assert_uint_le(bytes, 32 * mebibyte);
    held.pop_back();
    ck_assert_int_eq(push.finish(), GST_FLOW_OK);
    ck_assert_msg(converter.messages().empty(), "%s", converter.messages().c_str());
}
GST_END_TEST

// An encoder such as x265enc gives nothing back until it has many frames, and does not say so.
GST_START_TEST(a_consumer_that_holds_many_frames_gets_them)
{
    if (__i__ == 0)
        use_an_importing_driver();
    else
        make_small_contiguous_heap(32 * mebibyte);
    const Converter converter("");
    std::vector<Buffer> held(26);
    for (Buffer &output : held) {
        output = converter.process(make_frame(picture(1)));
        ck_assert(exporter_of(gst_buffer_peek_memory(output.get(), 0)) == "system");
    }
}
GST_END_TEST

// A consumer without an IOMMU may take any dma-buf for contiguous, so the system heap is no stand-in.
GST_START_TEST(a_heap_that_runs_out_is_named_with_the_size)
{
    make_small_contiguous_heap(4 * mebibyte);
    constexpr const char *heap_and_size = "(?=.*reserved)(?=.*3686400)";
    {
        const Converter converter(as_large_as_720p);
        std::vector<Buffer> held(3);
        for (Buffer &output : held) {
            output = converter.process(make_frame(picture(1)));
            ck_assert(exporter_of(gst_buffer_peek_memory(output.get(), 0)).empty());
        }
        expect_message(converter.warnings(), heap_and_size);
    }
    limit_heap("reserved", mebibyte);
    Converter(as_large_as_720p + " output-memory=dma-heap heap=reserved").expect_error(heap_and_size);
    Converter(as_large_as_720p + " output-memory=dma-heap").expect_error(heap_and_size);
}
GST_END_TEST

GST_START_TEST(a_heap_that_runs_out_in_mid_stream_is_not_swapped_for_another)
{
    make_small_contiguous_heap(8 * mebibyte);
    const Converter converter(as_large_as_720p);
    std::vector<Buffer> held(2);
    for (Buffer &output : held)
        output = converter.process(make_frame(picture(1)));
    const GstMemory *returned = gst_buffer_peek_memory(held.back().get(), 0);

    PendingPush push(converter, make_frame(picture(1)));
    while (converter.warnings().empty())
        ck_assert(!push.returns_within(0.1));
    expect_message({converter.warnings().front()}, "only 2 buffers.*reserved");
    held.pop_back();
    ck_assert_int_eq(push.finish(), GST_FLOW_OK);
    ck_assert(gst_buffer_peek_memory(converter.pull().get(), 0) == returned);
}
GST_END_TEST

GST_START_TEST(amlogics_contiguous_heap_is_preferred_to_system)
{
    use_an_importing_driver();
    keep_devices({{"dma_heap/heap-codecmm", "dma_heap/system"}, {"dma_heap/system", "dma_heap/system"}});
    limit_heap("heap-codecmm", 0);
    Converter("output-memory=dma-heap").expect_error("heap-codecmm");
}
GST_END_TEST

GST_START_TEST(dma_bufs_of_the_plugins_pools_outlive_the_element)
{
    use_an_importing_driver();
    const auto earlier = live_dma_bufs();
    for (const char *memory : {"dma-heap", "udmabuf", "drm-dumb"}) {
        const Buffer output = Converter(std::string("output-memory=") + memory).process(make_frame(picture(1)));
        const GstVideoInfo info = video_info(for_screen);
        expect_pixels(read_picture(output.get(), info), reference_convert(picture(1), info));
    }
    ck_assert_uint_eq(wait_until_only(earlier).size(), 0);
    expect_clean_driver();
}
GST_END_TEST

// A GPU that shows the frames refuses other strides.
GST_START_TEST(rows_of_the_plugins_dma_bufs_are_aligned_for_gpus)
{
    use_an_importing_driver();
    const auto stride_with = [](const std::string &properties, const Downstream &downstream) {
        const Harness harness("clconvertscale " + properties, downstream);
        harness.set_caps(input_caps(yuy2_for_window), yuy2_for_window.output);
        const Buffer output = harness.process(make_frame(picture(1)));
        const GstVideoInfo info = harness.output_info();
        expect_pixels(read_picture(output.get(), info), reference_convert(picture(1), info));
        ck_assert(exporter_of(gst_buffer_peek_memory(output.get(), 0)) == "system");
        return gst_buffer_get_video_meta(output.get())->stride[0];
    };
    ck_assert_int_eq(stride_with("", {}), 768);
    ck_assert_int_eq(stride_with("stride-align=128", {}), 640);
    ck_assert_int_eq(stride_with("output-memory=dma-heap", {.video_meta = false}), 576);
}
GST_END_TEST

// As waylandsink does, with a pool of shared memory.
GST_START_TEST(a_sink_that_copies_for_want_of_a_heap_is_warned_of)
{
    use_an_importing_driver();
    const auto shared_memory = [](size_t size) {
        const int fd = memfd_create("shared", MFD_CLOEXEC);
        ck_assert_int_eq(ftruncate(fd, size), 0);
        return gst_fd_allocator_alloc(Owned<GstAllocator>(gst_fd_allocator_new()).get(), fd, size,
                                      GST_FD_MEMORY_FLAG_NONE);
    };
    keep_devices({});
    Harness harness("clconvertscale", {.pool = Layout{.allocate = shared_memory}});
    harness.set_caps(input_caps(yuy2_for_screen), for_screen);
    for (int i = 0; i < 2; i++) {
        harness.process(make_frame(picture(1)));
        harness.relink({.pool = Layout{.allocate = shared_memory}});
    }
    expect_message(harness.warnings(), "Downstream copies.*/dev/dma_heap");
}
GST_END_TEST

} // namespace

void add_heap_tests(TCase *tests)
{
    tcase_add_test(tests, without_heaps_udmabuf_serves);
    tcase_add_test(tests, without_any_allocator_opencl_memory_serves);
    tcase_add_test(tests, a_heap_for_root_only_is_passed_over_or_explained);
    tcase_add_test(tests, a_heap_of_another_name_is_found);
    tcase_add_test(tests, a_slow_consumer_is_held_back_before_a_small_heap_runs_out);
    tcase_add_loop_test(tests, a_consumer_that_holds_many_frames_gets_them, 0, 2);
    tcase_add_test(tests, a_heap_that_runs_out_is_named_with_the_size);
    tcase_add_test(tests, a_heap_that_runs_out_in_mid_stream_is_not_swapped_for_another);
    tcase_add_test(tests, rows_of_the_plugins_dma_bufs_are_aligned_for_gpus);
    tcase_add_test(tests, a_sink_that_copies_for_want_of_a_heap_is_warned_of);
    tcase_add_test(tests, amlogics_contiguous_heap_is_preferred_to_system);
    tcase_add_test(tests, dma_bufs_of_the_plugins_pools_outlive_the_element);
}

} // namespace guest
