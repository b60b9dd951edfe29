// SPDX-License-Identifier: LGPL-2.1-or-later
// Whose pool the frames are made in, and what producers and consumers may do with it.
#include "drivers/rig.hpp"

#include <gst/allocators/gstdmabuf.h>

#include <malloc.h>

using namespace drivers;
using namespace support;

namespace {

// One for each kind of the plugin's own memory.
const char *const personalities[] = {"cpu", "khr", "discrete"};

Owned<GstBufferPool> offered_pool(const Harness &harness)
{
    const Owned<GstQuery> query(gst_query_new_allocation(Caps(gst_caps_from_string(input_caps().c_str())).get(), TRUE));
    fail_unless(gst_pad_peer_query(harness.get()->srcpad, query.get()));
    GstBufferPool *pool = nullptr;
    gst_query_parse_nth_allocation_pool(query.get(), 0, &pool, nullptr, nullptr, nullptr);
    return Owned<GstBufferPool>(pool);
}

Buffer acquire_from(GstBufferPool *pool)
{
    GstBuffer *buffer = nullptr;
    fail_unless(gst_buffer_pool_set_active(pool, TRUE));
    fail_unless_equals_int(gst_buffer_pool_acquire_buffer(pool, &buffer, nullptr), GST_FLOW_OK);
    return Buffer(buffer);
}

// From now on malloc() returns memory that is not zero, as it does once a process has freed some pictures.
void dirty_new_memory()
{
    mallopt(M_PERTURB, 0x5a);
}

GST_START_TEST(padding_holds_nothing_from_elsewhere)
{
    use_driver(personalities[__i__]);
    dirty_new_memory();
    for (const std::string mode : {"auto", "copy"}) {
        const Converter converter("stride-align=256 height-align=48 import-mode=" + mode, {.video_meta = false});
        Camera camera(Layout{});
        const Buffer output = converter.process(camera.capture());
        check_output(converter, output.get(), camera.picture());
        fail_unless_equals_int(spoiled_padding(output.get(), converter.output_info(), 0), 0);
    }
}
GST_END_TEST

// Encoders offer such a pool. At this width its rows are padded.
GST_START_TEST(nor_does_that_of_gstreamers_generic_pool)
{
    use_driver("cpu");
    dirty_new_memory();
    const Converter converter;
    const auto offer_generic_pool = [](GstPad *, GstPadProbeInfo *info, gpointer) {
        if (GST_QUERY_TYPE(info->data) != GST_QUERY_ALLOCATION)
            return GST_PAD_PROBE_OK;
        gst_query_add_allocation_pool(GST_PAD_PROBE_INFO_QUERY(info),
                                      Owned<GstBufferPool>(gst_video_buffer_pool_new()).get(), 0, 0, 0);
        return GST_PAD_PROBE_HANDLED;
    };
    gst_pad_add_probe(Owned<GstPad>(gst_element_get_static_pad(converter.element(), "src")).get(),
                      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, offer_generic_pool, nullptr, nullptr);
    converter.set_output_caps(output_caps({190, 128}));
    Camera camera(Layout{});
    const Buffer output = converter.process(camera.capture());
    fail_unless(GST_IS_VIDEO_BUFFER_POOL(output->pool));
    check_output(converter, output.get(), camera.picture());
    fail_unless_equals_int(spoiled_padding(output.get(), converter.output_info(), 0), 0);
}
GST_END_TEST

GST_START_TEST(a_cpu_device_writes_into_any_pool_as_videoconvert_does)
{
    use_driver("cpu");
    const Converter converter("", {.pool = Layout{.extra_stride = 8}});
    Camera camera(Layout{});
    const Buffer output = converter.process(camera.capture());
    fail_unless_equals_string(G_OBJECT_TYPE_NAME(output->pool), "PoisonedPool");
    check_output(converter, output.get(), camera.picture());
    fail_unless_equals_int(spoiled_padding(output.get(), converter.output_info()), 0);
    check_paths(converter, "host", "host");
    check_quiet(converter);
}
GST_END_TEST

// As rgb2bayer does.
GST_START_TEST(a_producer_may_write_through_a_map_for_reading)
{
    use_driver(personalities[__i__]);
    const Converter converter;
    const Owned<GstBufferPool> pool = offered_pool(converter);
    for (unsigned seed = 1; seed <= 3; seed++) {
        const Picture picture = noise_picture(video_info(input_caps()), seed);
        Buffer frame = acquire_from(pool.get());
        GstMapInfo map;
        fail_unless(gst_buffer_map(frame.get(), &map, GST_MAP_READ));
        gst_buffer_extract(make_frame(picture).get(), 0, map.data, map.size);
        gst_buffer_unmap(frame.get(), &map);
        check_output(converter, converter.process(std::move(frame)).get(), picture);
    }
    gst_buffer_pool_set_active(pool.get(), FALSE);
}
GST_END_TEST

// NXP's decoders go on to use the pool.
GST_START_TEST(a_refused_configuration_changes_nothing)
{
    use_driver("cpu");
    const Converter converter;
    const Owned<GstBufferPool> pool = offered_pool(converter);
    GstStructure *config = gst_buffer_pool_get_config(pool.get());
    const GstVideoAlignment alignment = {.padding_bottom = 16, .padding_right = 32};
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
    gst_buffer_pool_config_set_video_alignment(config, &alignment);
    gst_buffer_pool_config_set_allocator(config, Owned<GstAllocator>(gst_dmabuf_allocator_new()).get(), nullptr);
    fail_if(gst_buffer_pool_set_config(pool.get(), config));

    const GstVideoInfo info = video_info(input_caps());
    for (unsigned seed = 1; seed <= 3; seed++) {
        Buffer frame = acquire_from(pool.get());
        fail_unless_equals_uint64(gst_buffer_get_size(frame.get()), info.size);
        fail_unless_equals_int(gst_buffer_get_video_meta(frame.get())->stride[0], info.stride[0]);
        write_picture(frame.get(), noise_picture(info, seed));
        check_output(converter, converter.process(std::move(frame)).get(), noise_picture(info, seed));
    }
    gst_buffer_pool_set_active(pool.get(), FALSE);
}
GST_END_TEST

// The frame's true rows are in another buffer, with another stride, where only the meta's function finds them.
GST_START_TEST(a_video_meta_may_have_its_own_map_function)
{
    use_driver(personalities[__i__]);
    const Converter converter;
    const Picture picture = noise_picture(video_info(input_caps()), 1);
    const Buffer rows = make_frame(picture, {.extra_stride = 12, .plane_gap = 5});
    static GstVideoMeta *true_meta;
    static int maps;
    true_meta = gst_buffer_get_video_meta(rows.get());
    Buffer frame = blank_frame(picture.info);
    GstVideoMeta *meta = gst_buffer_get_video_meta(frame.get());
    meta->map = [](GstVideoMeta *, guint plane, GstMapInfo *info, gpointer *data, gint *stride, GstMapFlags flags) {
        maps++;
        return gst_video_meta_map(true_meta, plane, info, data, stride, flags);
    };
    meta->unmap = [](GstVideoMeta *, guint plane, GstMapInfo *info) {
        maps--;
        return gst_video_meta_unmap(true_meta, plane, info);
    };
    check_output(converter, converter.process(std::move(frame)).get(), picture);
    fail_unless_equals_int(maps, 0);
}
GST_END_TEST

Suite *pools_suite()
{
    TCase *tests = nullptr;
    Suite *suite = clean_suite("pools", tests);
    tcase_add_loop_test(tests, padding_holds_nothing_from_elsewhere, 0, std::size(personalities));
    tcase_add_test(tests, nor_does_that_of_gstreamers_generic_pool);
    tcase_add_test(tests, a_cpu_device_writes_into_any_pool_as_videoconvert_does);
    tcase_add_loop_test(tests, a_producer_may_write_through_a_map_for_reading, 0, std::size(personalities));
    tcase_add_test(tests, a_refused_configuration_changes_nothing);
    tcase_add_loop_test(tests, a_video_meta_may_have_its_own_map_function, 0, std::size(personalities));
    return suite;
}

} // namespace

GST_CHECK_MAIN(pools)
