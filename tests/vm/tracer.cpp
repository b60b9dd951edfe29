// SPDX-License-Identifier: LGPL-2.1-or-later
// The tracer, on a camera's dma-bufs.
#include "vm/camera.hpp"
#include "vm/suites.hpp"

using namespace support;

namespace guest {
namespace {

constexpr int traced_frames = 4;

// Makes the tracer as GST_TRACERS would have. That variable is read only once, before this test's process was forked.
void start_tracer()
{
    const Owned<GstPlugin> plugin(gst_plugin_load_by_name("opencl"));
    GstPluginFeature *factory = gst_registry_lookup_feature(gst_registry_get(), "opencl");
    const GType type = gst_tracer_factory_get_tracer_type(GST_TRACER_FACTORY(factory));
    gst_object_unref(factory);
    gst_object_unref(gst_object_ref_sink(g_object_new(type, nullptr)));
    // Null stands for the function that prints the log.
    (gst_debug_remove_log_function)(nullptr);
    gst_debug_set_threshold_for_name("GST_TRACER", GST_LEVEL_TRACE);
}

std::vector<Owned<GstStructure>> traced_links(const Route &route)
{
    std::vector<Owned<GstStructure>> links;
    const auto keep = [](GstDebugCategory *, GstDebugLevel, const gchar *, const gchar *, gint, GObject *,
                         GstDebugMessage *message, gpointer kept) {
        if (const char *text = gst_debug_message_get(message); g_str_has_prefix(text, "opencl-link,")) {
            g_print("    %s\n", text);
            static_cast<decltype(links) *>(kept)->emplace_back(gst_structure_new_from_string(text));
        }
    };
    // The parentheses keep out a macro of the same name, which is no valid C++.
    (gst_debug_add_log_function)(keep, &links, nullptr);
    Camera(route, traced_frames).wait_for_end();
    gst_debug_remove_log_function_by_data(&links);
    return links;
}

// Each as "from to copied-by how". Fails the test unless all frames on all links were dma-bufs.
std::string copies_among_dma_bufs(const std::vector<Owned<GstStructure>> &links)
{
    std::string copies;
    for (const Owned<GstStructure> &link : links) {
        guint64 dma_bufs = 0;
        gst_structure_get_uint64(link.get(), "dmabuf-frames", &dma_bufs);
        ck_assert_uint_eq(dma_bufs, traced_frames);
        if (gst_structure_has_field(link.get(), "copied-by"))
            for (const char *field : {"from", "to", "copied-by", "how"})
                copies.append(copies.empty() ? "" : " ").append(gst_structure_get_string(link.get(), field));
    }
    return copies;
}

GST_START_TEST(the_tracer_points_at_the_one_link_that_copies)
{
    use_driver(all_drivers[0]);
    start_tracer();
    const auto clean = traced_links({.job = yuy2_for_screen});
    ck_assert_uint_eq(clean.size(), 4);
    const std::string none = copies_among_dma_bufs(clean);
    ck_assert_str_eq(none.c_str(), "");

    // videoflip writes into the dma-bufs that our element offers, so neither the stats nor the memory give it away.
    const std::string one = copies_among_dma_bufs(
        traced_links({.job = yuy2_for_screen, .before_element = "videoflip name=flip video-direction=vert !"}));
    ck_assert_str_eq(one.c_str(), "flip.src element.sink flip new-frame");

    const std::string read = copies_among_dma_bufs(
        traced_links({.job = yuy2_for_screen,
                      .source = "v4l2src name=camera io-mode=rw num-buffers=" + std::to_string(traced_frames)}));
    ck_assert_str_eq(read.c_str(), "camera.src size.sink camera v4l2");
}
GST_END_TEST

} // namespace

void add_tracer_tests(TCase *tests)
{
    tcase_add_test(tests, the_tracer_points_at_the_one_link_that_copies);
}

} // namespace guest
