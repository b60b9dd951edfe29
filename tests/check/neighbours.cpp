// SPDX-License-Identifier: LGPL-2.1-or-later
// What real decoders, cameras and vendors' elements do that GStreamer's own do not.
#include "check/expect.hpp"

#include <gst/allocators/gstdmabuf.h>

using namespace support;

namespace {

const std::string nv12 = video_caps("NV12", 64, 48), display = video_caps("NV12", 32, 24);

Picture noise(const std::string &caps = nv12)
{
    return noise_picture(video_info(caps), 1);
}

GST_START_TEST(compressed_frames_are_refused_with_the_decoders_setting)
{
    for (const std::string &output : {display, std::string("video/x-raw")})
        EXPECT_MENTION(errors_of({"clconvertscale", nv12 + ",arm-afbc=1", output}), "arm-afbc=false");
    EXPECT_RIGHT_PIXELS(Job({"clconvertscale", nv12 + ",arm-afbc=0", display}));
}
GST_END_TEST

bool offers_old_dmabuf_caps(const Harness &harness, const std::string &producer)
{
    const std::string old_style = "video/x-raw(memory:DMABuf),format=NV12";
    const Caps own(gst_caps_from_string((producer + old_style + ";video/x-raw,format=NV12").c_str()));
    const Caps allowed(gst_pad_peer_query_caps(harness.get()->srcpad, own.get()));
    fail_unless(gst_caps_can_intersect(allowed.get(), Caps(gst_caps_from_string(nv12.c_str())).get()));
    return gst_caps_can_intersect(allowed.get(), Caps(gst_caps_from_string(old_style.c_str())).get());
}

// Before GStreamer 1.24 a VA decoder sends tiled surfaces under those caps, and linear frames under plain ones.
GST_START_TEST(a_va_decoder_is_steered_to_plain_caps)
{
    const Harness harness("clconvertscale");
    harness.set_output_caps(display);
    fail_if(offers_old_dmabuf_caps(harness, "video/x-raw(memory:VAMemory),format=NV12;"));
    fail_unless(offers_old_dmabuf_caps(harness, ""));
}
GST_END_TEST

constexpr guint64 intel_y_tiles = 0x0100000000000002;

GST_START_TEST(a_tiled_va_surface_is_never_read_as_linear)
{
    const Harness harness("clconvertscale");
    harness.set_caps(nv12, display);
    for (guint64 modifier : {intel_y_tiles, guint64{0}}) {
        Buffer frame = make_frame(noise(), {.allocate = memfd_memory});
        gst_mini_object_set_qdata(GST_MINI_OBJECT(gst_buffer_peek_memory(frame.get(), 0)),
                                  g_quark_from_static_string("DRMModifier"), &modifier, nullptr);
        fail_unless_equals_int(harness.push(std::move(frame)), GST_FLOW_OK);
        fail_unless(!harness.pull() == (modifier != 0));
    }
    EXPECT_MENTION(harness.warnings(), "tiled");
}
GST_END_TEST

// As NXP's GStreamer has it: no tags, and it copies itself.
struct LayoutMeta {
    GstMeta meta;
    guint64 modifier;
};

const GstMetaInfo *layout_meta_info()
{
    static const gchar *no_tags[] = {nullptr};
    static const GstMetaInfo *const info = gst_meta_register(
        gst_meta_api_type_register("GstDmabufMetaAPI", no_tags), "GstDmabufMeta", sizeof(LayoutMeta),
        [](GstMeta *meta, gpointer, GstBuffer *) -> gboolean {
            reinterpret_cast<LayoutMeta *>(meta)->modifier = 0;
            return TRUE;
        },
        nullptr,
        [](GstBuffer *to, GstMeta *meta, GstBuffer *, GQuark, gpointer) -> gboolean {
            return gst_buffer_add_meta(to, meta->info, nullptr) != nullptr;
        });
    return info;
}

Owned<GstQuery> ask_for_allocation(const Harness &harness)
{
    Owned<GstQuery> query(gst_query_new_allocation(Caps(gst_caps_from_string(nv12.c_str())).get(), TRUE));
    fail_unless(gst_pad_peer_query(harness.get()->srcpad, query.get()));
    return query;
}

GST_START_TEST(a_vendors_layout_meta_is_neither_relayed_nor_copied)
{
    const GType api = layout_meta_info()->api;
    for (const std::string &output : {nv12, display}) {
        const Harness harness("clconvertscale", {.other_meta = api});
        harness.set_caps(nv12, output);
        fail_if(gst_query_find_allocation_meta(ask_for_allocation(harness).get(), api, nullptr));
    }
    const Harness harness("clconvertscale");
    harness.set_caps(nv12, display);
    for (const guint64 modifier : {guint64{0}, intel_y_tiles}) {
        Buffer frame = make_frame(noise());
        reinterpret_cast<LayoutMeta *>(gst_buffer_add_meta(frame.get(), layout_meta_info(), nullptr))->modifier =
            modifier;
        gst_buffer_add_parent_buffer_meta(frame.get(), Buffer(gst_buffer_new()).get());
        harness.push(std::move(frame));
        const Buffer output = harness.pull();
        fail_unless(!output == (modifier != 0));
        fail_if(output && (gst_buffer_get_meta(output.get(), api) || gst_buffer_get_parent_buffer_meta(output.get())));
    }
}
GST_END_TEST

GST_START_TEST(the_offered_pool_honours_an_allocator_or_refuses_it)
{
    const Harness harness("clconvertscale");
    harness.set_caps(nv12, display);
    const Owned<GstAllocator> ordinary(gst_allocator_find(GST_ALLOCATOR_SYSMEM)), wrapper(gst_dmabuf_allocator_new());
    for (GstAllocator *allocator : {ordinary.get(), wrapper.get()}) {
        GstBufferPool *offered = nullptr;
        gst_query_parse_nth_allocation_pool(ask_for_allocation(harness).get(), 0, &offered, nullptr, nullptr, nullptr);
        const Owned<GstBufferPool> pool(offered);
        GstStructure *config = gst_buffer_pool_get_config(offered);
        gst_buffer_pool_config_set_allocator(config, allocator, nullptr);
        // GstDmaBufAllocator only wraps fds, and cannot allocate.
        fail_unless(gst_buffer_pool_set_config(offered, config) == (allocator == ordinary.get()));
        if (allocator != ordinary.get())
            continue;
        GstBuffer *acquired = nullptr;
        fail_unless(gst_buffer_pool_set_active(offered, TRUE));
        fail_unless_equals_int(gst_buffer_pool_acquire_buffer(offered, &acquired, nullptr), GST_FLOW_OK);
        fail_unless(gst_buffer_peek_memory(Buffer(acquired).get(), 0)->allocator == allocator);
        gst_buffer_pool_set_active(offered, FALSE);
    }
}
GST_END_TEST

GST_START_TEST(a_bayer_frames_padding_is_found_from_the_size)
{
    const Layout padded{.extra_stride = 24, .video_meta = false};
    EXPECT_RIGHT_PIXELS(Job({"clconvert", bayer_caps("rggb", 328, 48), video_caps("RGBA", 328, 48), padded}));
}
GST_END_TEST

// Each of these sizes is also that of a frame with longer rows.
GST_START_TEST(spare_bytes_at_a_buffers_end_move_no_pixel)
{
    const std::string narrow = video_caps("NV12", 40, 22), raw = bayer_caps("rggb", 328, 48);
    const Buffer frames[] = {make_frame(noise(narrow), {.video_meta = false}),
                             make_bayer_frame(bayer_noise("rggb", 328, 48, 1), "rggb", {.video_meta = false})};
    for (const auto &[frame, input, output, bytes] :
         {std::tuple(frames[0].get(), narrow, display, 64 * 33),
          std::tuple(frames[1].get(), raw, video_caps("RGBA", 328, 48), 329 * 48)}) {
        const Harness harness("clconvertscale");
        harness.set_caps(input, output);
        const Picture expected =
            read_picture(harness.process(Buffer(gst_buffer_ref(frame))).get(), harness.output_info());
        Buffer larger(gst_buffer_new_allocate(nullptr, bytes, nullptr));
        fill_bytes(larger.get(), 0xa5);
        GstMapInfo map;
        fail_unless(gst_buffer_map(frame, &map, GST_MAP_READ));
        gst_buffer_fill(larger.get(), 0, map.data, map.size);
        gst_buffer_unmap(frame, &map);
        EXPECT_WITHIN(compare(read_picture(harness.process(std::move(larger)).get(), expected.info), expected), 0,
                      input);
        EXPECT_MENTION(harness.warnings(), "input-stride");
    }
}
GST_END_TEST

GST_START_TEST(rows_that_are_not_padded_at_all_are_found_too)
{
    const std::string odd = video_caps("GRAY8", 37, 11);
    const Picture picture = noise(odd);
    const std::vector<guint8> bytes(picture[0].values.begin(), picture[0].values.end());
    const Harness harness("clconvertscale");
    harness.set_caps(odd, odd);
    const Buffer output = harness.process(Buffer(gst_buffer_new_memdup(bytes.data(), bytes.size())));
    EXPECT_WITHIN(compare(read_picture(output.get(), picture.info), picture), 0, "tight rows");
}
GST_END_TEST

GST_START_TEST(padding_that_the_size_does_not_tell_needs_input_stride)
{
    const Layout padded{.extra_stride = 10, .video_meta = false};
    const Harness harness("clconvertscale");
    harness.set_caps(nv12, display);
    harness.convert(noise(), padded);
    harness.convert(noise(), padded);
    fail_unless_equals_int(harness.warnings().size(), 1);
    EXPECT_MENTION(harness.warnings(), "input-stride");
    for (const char *setting : {"input-stride=74", "input-stride=60", "input-stride=500"}) {
        harness.set(setting);
        EXPECT_WITHIN(harness.measure(noise(), {}, padded), 1, setting);
    }
    fail_unless_equals_int(harness.warnings().size(), 3);
    EXPECT_WITHIN(harness.measure(noise(), {}, {.extra_stride = 4}), 1, "a meta wins");
    for (const std::string setting : {"input-stride=60", "input-stride=500"})
        EXPECT_MENTION(errors_of({"clconvertscale " + setting, nv12, display, padded}), setting);
}
GST_END_TEST

// NNStreamer's elements read each structure of the answer to a caps query, and warn of a list in it.
GST_START_TEST(a_tensors_properties_narrow_its_caps)
{
    const Owned<GstElement> element(
        gst_parse_launch("cltensor data-type=uint8 layout=nhwc width=16 height=12", nullptr));
    const Owned<GstPad> source(gst_element_get_static_pad(element.get(), "src"));
    const Caps offered(gst_pad_query_caps(source.get(), nullptr));
    for (guint i = 0; i < gst_caps_get_size(offered.get()); i++) {
        const GstStructure *structure = gst_caps_get_structure(offered.get(), i);
        const char *field = gst_structure_has_name(structure, "other/tensor") ? "type" : "types";
        fail_unless_equals_string(gst_structure_get_string(structure, field), "uint8");
    }
    fail_unless_equals_string(gst_structure_get_string(gst_caps_get_structure(offered.get(), 0), "dimensions"),
                              "3:16:12:1");
}
GST_END_TEST

GST_START_TEST(each_of_nnstreamers_spellings_links)
{
    const std::string camera = video_caps("YUY2", 70, 46), settings = "data-type=uint8 layout=nhwc";
    const std::string plural = "other/tensors,format=static,num_tensors=1,types=uint8,dimensions=(string)";
    const std::string singular = "other/tensor,type=uint8,dimension=(string)";
    for (const std::string &caps : {plural + "3:16:12:1", plural + "3:16:12", plural + "3:16:12:1:1:1:1:1",
                                    singular + "3:16:12:1", singular + "3:16:12"}) {
        for (const std::string &line : {std::string("cltensor"), "cltensor width=16 height=12 " + settings}) {
            const Harness harness(line);
            harness.set_caps(camera, caps);
            EXPECT_WITHIN(compare(tensor_values(harness.process(make_frame(noise(camera))).get(), "uint8"),
                                  reference_tensor(noise(camera), 16, 12, settings)),
                          0.52, caps);
        }
    }
}
GST_END_TEST

// Gives the warnings and errors of a pipeline that is expected to fail.
std::vector<Owned<GstMessage>> complaints_of(const std::string &line)
{
    g_autoptr(GError) error = nullptr;
    const Owned<GstElement> pipeline(gst_parse_launch(line.c_str(), &error));
    fail_if(error, "%s", error ? error->message : "");
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    std::vector<Owned<GstMessage>> messages;
    const auto kinds = static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    while (messages.empty() || messages.back()->type != GST_MESSAGE_ERROR)
        messages.emplace_back(gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.get()), GST_CLOCK_TIME_NONE, kinds));
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    return messages;
}

GST_START_TEST(the_first_message_names_the_element_the_cause_and_the_kind_of_fault)
{
    struct Case {
        std::string element, output, word;
        GQuark domain;
        int code;
    };
    for (const Case &c :
         {Case{"clconvert", display, "clconvertscale", GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION},
          Case{"clconvert", "queue ! " + display, "clconvertscale", GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION},
          Case{"clscale", "video/x-raw,format=RGBA", "clconvertscale", GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION},
          Case{"clscale crop-top=99", display, "crop-top", GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS},
          Case{"clkernel location=absent.cl", display, "absent.cl", GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND},
          Case{"clscale heap=absent", display, "absent", GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND}}) {
        const auto messages =
            complaints_of("videotestsrc ! " + nv12 + " ! " + c.element + " name=mine ! " + c.output + " ! fakesink");
        g_autoptr(GError) error = nullptr;
        (messages[0]->type == GST_MESSAGE_ERROR ? gst_message_parse_error
                                                : gst_message_parse_warning)(messages[0].get(), &error, nullptr);
        EXPECT_MENTION({error->message}, c.word);
        EXPECT_TEXT(GST_MESSAGE_SRC_NAME(messages[0].get()), "mine");
        fail_unless(g_error_matches(error, c.domain, c.code), "%s", error->message);
    }
}
GST_END_TEST

GST_START_TEST(clconvert_names_clconvertscale_when_caps_arrive)
{
    const Harness harness("clconvert");
    harness.set_caps(nv12, display);
    fail_unless_equals_int(harness.push(make_frame(noise())), GST_FLOW_NOT_NEGOTIATED);
    EXPECT_MENTION(harness.warnings(), "clconvertscale");
}
GST_END_TEST

Suite *neighbours_suite()
{
    const auto [suite, tests] = new_suite("neighbours");
    tcase_add_test(tests, compressed_frames_are_refused_with_the_decoders_setting);
    tcase_add_test(tests, a_va_decoder_is_steered_to_plain_caps);
    tcase_add_test(tests, a_tiled_va_surface_is_never_read_as_linear);
    tcase_add_test(tests, a_vendors_layout_meta_is_neither_relayed_nor_copied);
    tcase_add_test(tests, the_offered_pool_honours_an_allocator_or_refuses_it);
    tcase_add_test(tests, a_bayer_frames_padding_is_found_from_the_size);
    tcase_add_test(tests, spare_bytes_at_a_buffers_end_move_no_pixel);
    tcase_add_test(tests, rows_that_are_not_padded_at_all_are_found_too);
    tcase_add_test(tests, padding_that_the_size_does_not_tell_needs_input_stride);
    tcase_add_test(tests, a_tensors_properties_narrow_its_caps);
    tcase_add_test(tests, each_of_nnstreamers_spellings_links);
    tcase_add_test(tests, the_first_message_names_the_element_the_cause_and_the_kind_of_fault);
    tcase_add_test(tests, clconvert_names_clconvertscale_when_caps_arrive);
    return suite;
}

} // namespace

GST_CHECK_MAIN(neighbours)
