// SPDX-License-Identifier: LGPL-2.1-or-later
// The five ways to the device and back, chosen and forced.
#include "rig.hpp"

#include <gst/allocators/gstdmabuf.h>

#include <fcntl.h>

using namespace drivers;
using namespace support;

namespace {

enum class Memory { dma_buf, ordinary, offered };

struct Route {
    const char *driver;
    const char *properties;
    Memory input;
    bool dma_buf_output;
    const char *input_path;
    const char *output_path;
};

constexpr Route routes[] = {
    {"khr", "", Memory::dma_buf, false, "khr", "opencl"},
    {"khr", "", Memory::ordinary, true, "copy", "khr"},
    {"khr", "require-zero-copy=true", Memory::offered, true, "opencl", "khr"},
    {"khr", "output-memory=opencl", Memory::dma_buf, true, "khr", "opencl"},
    {"mali-g52", "", Memory::dma_buf, false, "arm", "opencl"},
    {"mali-g52", "", Memory::offered, true, "opencl", "arm"},
    {"cpu", "require-zero-copy=true", Memory::ordinary, true, "host", "host"},
    {"discrete", "", Memory::ordinary, false, "copy", "opencl"},
    {"discrete", "", Memory::offered, false, "opencl", "opencl"},
    {"khr", "import-mode=khr", Memory::dma_buf, true, "khr", "khr"},
    {"arm", "import-mode=arm", Memory::dma_buf, true, "arm", "arm"},
    {"cpu", "import-mode=host", Memory::dma_buf, true, "host", "host"},
    {"khr", "import-mode=copy", Memory::dma_buf, true, "copy", "copy"},
    {"cpu", "import-mode=copy", Memory::dma_buf, true, "copy", "copy"},
};

Camera make_camera(Memory memory, const Harness &harness)
{
    if (memory == Memory::offered)
        return Camera(harness);
    return Camera(memory == Memory::dma_buf ? dma_buf_layout() : Layout{});
}

GST_START_TEST(memory_takes_its_path)
{
    const Route &route = routes[__i__];
    use_driver(route.driver);
    const Converter converter(route.properties, route.dma_buf_output ? dma_buf_sink() : Downstream{});
    check_paths(converter, "none", "none");
    Camera camera = make_camera(route.input, converter);
    check_frames(converter, camera, 5);

    check_paths(converter, route.input_path, route.output_path);
    fail_unless_equals_int(converter.count("copied-frames"), g_str_equal(route.input_path, "copy") ? 5 : 0);
    if (g_str_equal(route.output_path, "copy"))
        fail_unless(counters()["imports"] == 0);
    else
        check_quiet(converter);
}
GST_END_TEST

struct Refusal {
    const char *driver;
    const char *properties;
    Memory input;
    const char *named;
};

constexpr Refusal refusals[] = {
    {"arm", "import-mode=khr", Memory::dma_buf, "khr"},
    {"mali-g52", "import-mode=khr", Memory::dma_buf, "khr"},
    {"cpu", "import-mode=khr", Memory::dma_buf, "khr"},
    {"unshared", "import-mode=khr", Memory::dma_buf, "khr"},
    {"khr", "import-mode=khr", Memory::ordinary, "khr"},
    {"khr", "import-mode=arm", Memory::dma_buf, "arm"},
    {"unshared", "import-mode=arm", Memory::dma_buf, "arm"},
    {"discrete", "import-mode=host", Memory::dma_buf, "host"},
    {"khr", "require-zero-copy=true", Memory::ordinary, "require-zero-copy"},
    {"khr", "require-zero-copy=true import-mode=copy", Memory::dma_buf, "require-zero-copy"},
};

GST_START_TEST(what_cannot_work_is_an_error)
{
    const Refusal &refusal = refusals[__i__];
    use_driver(refusal.driver);
    const Converter converter(refusal.properties);
    Camera camera = make_camera(refusal.input, converter);
    check_refused(converter, camera, refusal.named);
}
GST_END_TEST

// v4l2src hands out copies in ordinary memory while it is short of buffers.
GST_START_TEST(memory_changes_type_in_mid_stream)
{
    use_driver("strict");
    const Converter converter;
    Camera dma_bufs, copies(Layout{});
    for (int round = 0; round < 3; round++) {
        check_frames(converter, dma_bufs, 2);
        check_paths(converter, "khr", "khr");
        check_frames(converter, copies, 1);
        check_paths(converter, "copy", "khr");
    }
    fail_unless_equals_int(converter.count("copied-frames"), 3);
}
GST_END_TEST

GST_START_TEST(one_refused_buffer_falls_back_alone)
{
    use_driver("khr");
    const Converter converter;
    Camera camera;
    check_frames(converter, camera, 1);
    inject_fault("clCreateBufferWithProperties");
    check_frames(converter, camera, 1);
    check_paths(converter, "copy", "khr");
    check_frames(converter, camera, 1);
    check_paths(converter, "khr", "khr");

    fail_unless_equals_int(converter.count("copied-frames"), 1);
    fail_unless(converter.warnings().size() == 1 &&
                    converter.warnings()[0].find("clCreateBufferWithProperties") != std::string::npos,
                "%s", converter.messages().c_str());
}
GST_END_TEST

GstMemory *reopen_read_only(GstMemory *memory)
{
    const std::string path = "/proc/self/fd/" + std::to_string(gst_dmabuf_memory_get_fd(memory));
    return gst_dmabuf_allocator_alloc(memory->allocator, open(path.c_str(), O_RDONLY | O_CLOEXEC), memory->size);
}

constexpr const char *each_import[] = {"khr", "arm", "cpu"};

GST_START_TEST(read_only_input_is_imported)
{
    use_driver(each_import[__i__]);
    const Converter converter("require-zero-copy=true");
    Camera camera;
    for (int i = 0; i < 4; i++) {
        Buffer frame(gst_buffer_make_writable(camera.capture().release()));
        gst_buffer_replace_all_memory(frame.get(), reopen_read_only(gst_buffer_peek_memory(frame.get(), 0)));
        check_output(converter, converter.process(std::move(frame)).get(), camera.picture());
    }
}
GST_END_TEST

GST_START_TEST(chained_elements_cross_the_bus_once_each_way)
{
    use_driver("discrete");
    const Harness chain("clconvert ! video/x-raw,format=NV12 ! clscale");
    chain.set_caps(input_caps(), output_caps());
    Camera camera = make_camera(__i__ == 0 ? Memory::ordinary : Memory::offered, chain);
    const GstVideoInfo between = video_info(output_caps(camera_size));

    constexpr int frames = 6;
    Counters before;
    for (int i = -1; i < frames; i++) {
        if (i == 0)
            before = counters();
        const Buffer output = chain.process(camera.capture());
        // The picture between the two is rounded, which the reference's is not.
        const Picture expected = reference_convert(reference_convert(camera.picture(), between), chain.output_info());
        fail_unless(compare(read_picture(output.get(), chain.output_info()), expected).within(1.5));
    }
    const Counters moved = counters() - before;
    fail_unless_equals_int(moved["launches"], 2 * frames);
    fail_unless_equals_int(moved["copies"], 2 * frames);
    // A pool's buffers have a few bytes to spare for alignment.
    fail_unless(moved["bytes-to-device"] / frames - camera.picture().info.size < 256);
    fail_unless(moved["bytes-from-device"] / frames - chain.output_info().size < 256);
}
GST_END_TEST

Suite *paths_suite()
{
    TCase *tests = nullptr;
    Suite *suite = clean_suite("paths", tests);
    tcase_add_loop_test(tests, memory_takes_its_path, 0, std::size(routes));
    tcase_add_loop_test(tests, what_cannot_work_is_an_error, 0, std::size(refusals));
    tcase_add_test(tests, memory_changes_type_in_mid_stream);
    tcase_add_test(tests, one_refused_buffer_falls_back_alone);
    tcase_add_loop_test(tests, read_only_input_is_imported, 0, std::size(each_import));
    tcase_add_loop_test(tests, chained_elements_cross_the_bus_once_each_way, 0, 2);
    return suite;
}

} // namespace

GST_CHECK_MAIN(paths)
