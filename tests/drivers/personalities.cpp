// SPDX-License-Identifier: LGPL-2.1-or-later
// The same streams through every emulated driver.
#include "rig.hpp"

#include <algorithm>
#include <atomic>

using namespace drivers;
using namespace support;

namespace {

struct Driver {
    const char *name;
    const char *path;
};

constexpr Driver importers[] = {
    {"cpu", "host"},     {"khr", "khr"},       {"arm", "arm"},   {"imx8mp", "khr"}, {"imx8mp-closing", "khr"},
    {"mali-g52", "arm"}, {"mali-g610", "arm"}, {"intel", "khr"}, {"strict", "khr"}, {"long-extensions", "khr"},
};

struct Copier {
    const char *name;
    const char *reason;
};

constexpr Copier copiers[] = {{"unshared", "share"}, {"discrete", "CL_INVALID_PROPERTY"}};

constexpr int warm_frames = 12;

GST_START_TEST(dma_bufs_are_not_copied_and_warm_frames_cost_nothing)
{
    const Driver &driver = importers[__i__];
    use_driver(driver.name);
    const Converter converter("require-zero-copy=true");
    Camera camera;
    check_frames(converter, camera, Camera::buffer_count);
    const Counters cold = counters();
    const guint64 imports = converter.count("imports");
    check_frames(converter, camera, warm_frames);

    check_paths(converter, driver.path, driver.path);
    check_quiet(converter);
    fail_unless_equals_int(converter.count("frames"), Camera::buffer_count + warm_frames);
    fail_unless_equals_int(converter.count("copied-frames"), 0);
    fail_unless_equals_int(counters()["copies"], 0);
    // The sink's pool needs only one buffer.
    fail_unless_equals_int(imports, Camera::buffer_count + 1);
    fail_unless_equals_int(converter.count("imports"), imports);

    const Counters warm = counters() - cold;
    fail_unless_equals_int(warm["launches"], warm_frames);
    for (const char *counter : {"imports", "maps", "allocations", "host-pointers", "calls.clCreateKernel",
                                "calls.clEnqueueWriteBuffer", "calls.clEnqueueReadBuffer"})
        fail_unless(warm[counter] == 0, "%s: %ld %s in warm frames", driver.name, warm[counter], counter);
}
GST_END_TEST

GST_START_TEST(each_plane_has_its_own_fd_and_offset)
{
    const Driver &driver = importers[__i__];
    use_driver(driver.name);
    Layout layout = dma_buf_layout();
    layout.memory_per_plane = true;
    const Converter converter("require-zero-copy=true", {.pool = layout});
    layout.allocate = [](size_t size) {
        GstMemory *memory = memfd_memory(size + 100);
        gst_memory_resize(memory, 100, size);
        return memory;
    };
    converter.set_input_caps(output_caps(camera_size));
    Camera camera(layout, output_caps(camera_size));
    check_frames(converter, camera, 2 * Camera::buffer_count);
    check_paths(converter, driver.path, driver.path);
    fail_unless_equals_int(converter.count("imports"), 2 * (Camera::buffer_count + 1));
}
GST_END_TEST

// A camera that starts with black frames must not talk the element into an import that shares nothing.
GST_START_TEST(fallback_is_right_and_warns_once)
{
    const Copier &driver = copiers[__i__];
    use_driver(driver.name);
    const Converter converter;
    const Picture zeros = flat_picture(video_info(input_caps()), {0, 0, 0});
    const Buffer first = converter.process(make_frame(zeros, {.poison = 0, .allocate = memfd_memory}));
    check_output(converter, first.get(), zeros);
    Camera camera;
    check_frames(converter, camera, 6);

    fail_unless(converter.stat("input-path") == "copy");
    fail_unless_equals_int(converter.count("copied-frames"), 7);
    fail_unless(converter.errors().empty() && converter.warnings().size() == 1 &&
                    converter.warnings()[0].find(driver.reason) != std::string::npos,
                "%s", converter.messages().c_str());
}
GST_END_TEST

GST_START_TEST(fallback_is_an_error_under_require_zero_copy)
{
    const Copier &driver = copiers[__i__];
    use_driver(driver.name);
    Camera camera;
    check_refused(Converter("require-zero-copy=true"), camera, driver.reason);
}
GST_END_TEST

GST_START_TEST(ordinary_memory_needs_no_warning)
{
    constexpr int importer_count = std::size(importers);
    use_driver(__i__ < importer_count ? importers[__i__].name : copiers[__i__ - importer_count].name);
    const Converter converter("", {});
    Camera camera(Layout{.extra_stride = 4});
    check_frames(converter, camera, 4);
    check_quiet(converter);
}
GST_END_TEST

GST_START_TEST(arm_imports_ask_for_consistency_and_only_read_the_input)
{
    use_driver("mali-g610");
    const Converter converter("", {});
    Camera camera;
    check_frames(converter, camera, Camera::buffer_count);
    fail_unless(counters()["arm-imports"] >= Camera::buffer_count);
    fail_unless_equals_int(counters()["consistent-imports"], counters()["arm-imports"]);
    fail_unless(counters()["imports"] - counters()["writable-imports"] >= Camera::buffer_count);
}
GST_END_TEST

GstMemory *page_aligned_memory(size_t size)
{
    const size_t pages = GST_ROUND_UP_N(size, 4096);
    void *data = std::aligned_alloc(4096, pages);
    return gst_memory_new_wrapped(GstMemoryFlags{}, data, pages, 0, size, data, std::free);
}

// The other branch of a tee. It keeps the frame mapped, and reads it for as long as the slow kernel takes.
struct CpuReader {
    static void read(GstElement *, GstBuffer *buffer, GstPad *, CpuReader *self)
    {
        GstMapInfo map;
        fail_unless(gst_buffer_map(buffer, &map, GST_MAP_READ));
        const std::vector<guint8> first(map.data, map.data + map.size);
        for (int i = 0; i < 10; i++) {
            g_usleep(3000);
            fail_unless(std::equal(first.begin(), first.end(), map.data));
        }
        self->seen = read_picture(buffer, self->seen.info);
        gst_buffer_unmap(buffer, &map);
        self->frames++;
        self->frames.notify_one();
    }

    Picture seen{video_info(input_caps())};
    std::atomic<int> frames = 0;
};

GST_START_TEST(g610_shares_a_frame_with_a_cpu_branch)
{
    use_driver("mali-g610");
    g_setenv("TEST_DRIVER_SLOW_MS", "20", TRUE);
    CpuReader reader;
    const Harness tee("tee name=t ! queue ! fakesink name=cpu signal-handoffs=true async=false sync=false "
                      "enable-last-sample=false t. ! clconvertscale require-zero-copy=true",
                      dma_buf_sink());
    g_signal_connect(tee.element("cpu"), "handoff", G_CALLBACK(CpuReader::read), &reader);
    tee.set_caps(input_caps(), output_caps());

    const bool host_memory = __i__ == 1;
    Camera camera(Layout{.allocate = host_memory ? page_aligned_memory : memfd_memory});
    for (int frame = 0; frame < 2 * Camera::buffer_count; frame++) {
        check_frames(tee, camera, 1);
        reader.frames.wait(frame);
        fail_unless(compare(reader.seen, camera.picture()).within(0));
    }
    check_quiet(tee);
    fail_unless(counters()[host_memory ? "arm-host-imports" : "arm-imports"] >= Camera::buffer_count);
    fail_unless_equals_int(counters()["copies"], 0);
}
GST_END_TEST

GST_START_TEST(g610_copies_host_memory_that_is_not_aligned)
{
    use_driver("mali-g610");
    const Converter converter;
    Camera camera(Layout{.allocate = [](size_t size) {
        auto *data = static_cast<guint8 *>(g_malloc(size + 1));
        return gst_memory_new_wrapped(GstMemoryFlags{}, data + 1, size, 0, size, data, g_free);
    }});
    check_frames(converter, camera, 4);
    check_paths(converter, "copy", "arm");
    check_quiet(converter);
}
GST_END_TEST

Suite *personalities_suite()
{
    TCase *tests = nullptr;
    Suite *suite = clean_suite("personalities", tests);
    tcase_add_loop_test(tests, dma_bufs_are_not_copied_and_warm_frames_cost_nothing, 0, std::size(importers));
    tcase_add_loop_test(tests, each_plane_has_its_own_fd_and_offset, 0, std::size(importers));
    tcase_add_loop_test(tests, fallback_is_right_and_warns_once, 0, std::size(copiers));
    tcase_add_loop_test(tests, fallback_is_an_error_under_require_zero_copy, 0, std::size(copiers));
    tcase_add_loop_test(tests, ordinary_memory_needs_no_warning, 0, std::size(importers) + std::size(copiers));
    tcase_add_test(tests, arm_imports_ask_for_consistency_and_only_read_the_input);
    tcase_add_loop_test(tests, g610_shares_a_frame_with_a_cpu_branch, 0, 2);
    tcase_add_test(tests, g610_copies_host_memory_that_is_not_aligned);
    return suite;
}

} // namespace

GST_CHECK_MAIN(personalities)
