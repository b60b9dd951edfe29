// SPDX-License-Identifier: LGPL-2.1-or-later
// Real decoders and other producers, and the pool that they are offered.
#include "vm/camera.hpp"
#include "vm/suites.hpp"

#include <linux/dma-buf.h>

#include <algorithm>

using namespace faults;
using namespace support;

namespace guest {
namespace {

constexpr int produced_frames = 12;
constexpr size_t frame_bytes = camera_width * camera_height * 3 / 2;
const Driver &khr = all_drivers[0], &arm = all_drivers[1];

// These are not among the tests' usual plugins: they are slow to load, or look for their devices when they are loaded.
void load_plugins(std::initializer_list<const char *> names)
{
    for (const char *name : names) {
        g_autoptr(GError) error = nullptr;
        const std::string path = std::string(STOCK_PLUGIN_FOLDER "/libgst") + name + ".so";
        ck_assert_msg(Owned<GstPlugin>(gst_plugin_load_file(path.c_str(), &error)) != nullptr, "%s", error->message);
    }
}

// A stream whose decoder has to keep many reference frames.
std::string h264_stream()
{
    load_plugins({"x264", "videoparsersbad"});
    return "videotestsrc horizontal-speed=5 num-buffers=" + std::to_string(produced_frames) + " ! " +
           input_caps(i420_for_screen) + " ! x264enc speed-preset=ultrafast option-string=ref=8 ! h264parse";
}

void keep_a_camera_and_a_small_heap(size_t bytes)
{
    keep_devices(
        {{"dma_heap/reserved", "dma_heap/system"}, {"dma_heap/system", "dma_heap/system"}, {"video0", "video0"}});
    limit_heap("reserved", bytes);
}

// Returns the exporters of the input frames.
std::set<std::string> expect_all_converted(Camera &camera)
{
    std::set<std::string> exporters;
    for (int i = 0; i < produced_frames; i++) {
        const Frame frame = camera.next_frame();
        if (i % 4 == 3)
            expect_converted(frame);
        exporters.insert(frame.input.exporter);
    }
    camera.wait_for_end();
    return exporters;
}

void expect_no_copy(const Camera &camera, const Driver &driver)
{
    ck_assert(camera.stat("input-path") == driver.path);
    ck_assert_uint_eq(camera.count("copied-frames"), 0);
    ck_assert_msg(camera.warnings().empty(), "%s", camera.warnings()[0].c_str());
}

GST_START_TEST(a_stateless_decoders_frames_are_imported)
{
    use_driver(khr);
    load_plugins({"v4l2codecs"});
    Camera camera({.job = nv12_for_screen, .source = h264_stream() + " ! v4l2slh264dec"}, produced_frames);
    ck_assert(expect_all_converted(camera) == std::set<std::string>{"videobuf2_vmalloc"});
    expect_no_copy(camera, khr);
}
GST_END_TEST

GST_START_TEST(libav_flows_although_the_contiguous_heap_is_small)
{
    use_driver(arm);
    load_plugins({"libav"});
    const Route route{.job = i420_for_screen, .sink = "fakesink", .source = h264_stream() + " ! avdec_h264"};
    keep_a_camera_and_a_small_heap(4 * frame_bytes);
    {
        Camera camera(route, produced_frames);
        // GStreamer copies the frames that libav keeps for reference, so only some arrive in the pool's own memory.
        ck_assert(expect_all_converted(camera).contains("system"));
        ck_assert_msg(camera.warnings().empty(), "%s", camera.warnings()[0].c_str());
    }
    // If the user insists on that heap, the frames that do not fit go elsewhere.
    Route insisting = route;
    insisting.properties = "heap=reserved output-memory=opencl";
    Camera camera(insisting, produced_frames);
    expect_all_converted(camera);
    expect_message(camera.warnings(), "Falling back.*reserved");
}
GST_END_TEST

// GstVideoDecoder activates the pool even for a decoder that pushes buffers of its own.
GST_START_TEST(an_offered_pool_takes_no_memory_until_it_is_used)
{
    use_driver(khr);
    for (const char *line : {"clconvertscale", "identity ! clcompositor"}) {
        const Harness harness(line);
        harness.set_caps(input_caps(yuy2_for_screen), for_screen);
        const Caps caps(gst_caps_from_string(input_caps(yuy2_for_screen).c_str()));
        const Owned<GstQuery> query(gst_query_new_allocation(caps.get(), TRUE));
        // A compositor answers only once it has negotiated, for which it needs a frame.
        Buffer frame = make_frame(noise_picture(video_info(caps.get()), 1));
        frame->pts = 0;
        frame->duration = GST_SECOND / 60;
        harness.push(std::move(frame));
        ck_assert(Buffer(gst_harness_pull(harness.get())) != nullptr);
        ck_assert(gst_pad_peer_query(harness.get()->srcpad, query.get()));
        GstBufferPool *offered = nullptr;
        gst_query_parse_nth_allocation_pool(query.get(), 0, &offered, nullptr, nullptr, nullptr);
        const Owned<GstBufferPool> pool(offered);
        GstStructure *config = gst_buffer_pool_get_config(offered);
        // A size that no other dma-buf has.
        constexpr guint size = 123 * 4096 - 64;
        gst_buffer_pool_config_set_params(config, caps.get(), size, 4, 0);
        ck_assert(gst_buffer_pool_set_config(offered, config) && gst_buffer_pool_set_active(offered, TRUE));
        const auto made = [] {
            return std::ranges::count_if(live_dma_bufs(), [](const auto &live) { return live.second == size + 64; });
        };
        ck_assert_int_eq(made(), 0);
        GstBuffer *acquired = nullptr;
        ck_assert_int_eq(gst_buffer_pool_acquire_buffer(offered, &acquired, nullptr), GST_FLOW_OK);
        ck_assert_int_eq(made(), 1);
        gst_buffer_unref(acquired);
        gst_buffer_pool_set_active(offered, FALSE);
    }
}
GST_END_TEST

// It writes through a map for reading.
GST_START_TEST(rgb2bayer_fills_the_offered_dma_bufs)
{
    use_driver(khr);
    Camera camera({.job = bayer_for_screen, .source = "videotestsrc num-buffers=1 ! rgb2bayer"}, 1);
    const Frame frame = camera.next_frame();
    ck_assert(frame.input.exporter == "system");
    const Plane raw =
        read_picture(frame.input.copy.get(), video_info(video_caps("GRAY8", camera_width, camera_height)))[0];
    ck_assert(std::ranges::max(raw.values) > 100);
    const Picture output = frame.output.picture();
    expect_pixels(output, reference_convert(reference_demosaic(raw, "grbg", bayer_for_screen.element), output.info));
}
GST_END_TEST

// vivid, like a USB camera's driver, fills them with the CPU. Any other camera may lack an IOMMU.
GST_START_TEST(a_camera_that_imports_gets_contiguous_memory_whose_caches_are_cleaned)
{
    use_driver(khr);
    keep_a_camera_and_a_small_heap(32 << 20);
    const Route route{.job = yuy2_for_screen,
                      .sink = "fakesink",
                      .source = std::string("v4l2src io-mode=dmabuf-import num-buffers=12 ") + moving_picture};
    watch_syncs();
    Camera camera(route, produced_frames);
    std::map<ino_t, long> uses;
    for (int i = 0; i < produced_frames; i++) {
        const Frame frame = camera.next_frame();
        if (i == 0)
            expect_converted(frame);
        uses[*frame.input.dma_bufs.begin()]++;
    }
    camera.wait_for_end();
    expect_no_copy(camera, khr);
    for (const auto &[inode, count] : uses) {
        ck_assert(is_from_limited_heap(inode));
        ck_assert_int_ge(std::ranges::count(syncs_of(inode), DMA_BUF_SYNC_END | DMA_BUF_SYNC_WRITE), count);
    }
}
GST_END_TEST

} // namespace

void add_producer_tests(TCase *tests)
{
    // conda-forge's GStreamers have neither decoder.
    if (g_str_has_prefix(STOCK_PLUGIN_FOLDER, "/usr/")) {
        tcase_add_test(tests, a_stateless_decoders_frames_are_imported);
        tcase_add_test(tests, libav_flows_although_the_contiguous_heap_is_small);
    }
    tcase_add_test(tests, an_offered_pool_takes_no_memory_until_it_is_used);
    tcase_add_test(tests, rgb2bayer_fills_the_offered_dma_bufs);
    tcase_add_test(tests, a_camera_that_imports_gets_contiguous_memory_whose_caches_are_cleaned);
}

} // namespace guest
