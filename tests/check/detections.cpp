// SPDX-License-Identifier: LGPL-2.1-or-later
// Regions of interest and analytics metas fill batches and are outlined alike, and analytics follow any geometry.
#include "check/detections.hpp"

using namespace support;

namespace {

const std::string camera = video_caps("NV12", 64, 48);

Buffer noise_frame()
{
    return make_frame(noise_picture(video_info(camera), 1));
}

Buffer frame_with_animals(int kind)
{
    Buffer frame = noise_frame();
    add_detection(frame.get(), kind, "cat", {2, 2, 16, 12}, 0.5F);
    add_detection(frame.get(), kind, "dog", {20, 4, 32, 24}, 0.9F);
    // As a decoder reads it from a file of labels that was saved on Windows.
    add_detection(frame.get(), kind,
                  "\xef\xbb\xbf"
                  "Cat\r",
                  {40, 30, 8, 6}, 0.7F);
    return frame;
}

// The slots are those that plain regions with these boxes give, and the tensor's regions say which is which.
void expect_slots(const std::string &properties, int kind, const std::vector<Rectangle> &boxes)
{
    const std::string line = "cltensor width=16 height=12 ";
    const Harness harness(line + properties);
    harness.set_caps(camera, "other/tensors");
    const Buffer tensor = harness.process(frame_with_animals(kind));
    harness.set("region-labels= min-confidence=0");
    Buffer plain = noise_frame();
    for (const Rectangle &box : boxes)
        add_region(plain.get(), box);
    EXPECT_WITHIN(compare(tensor_values(tensor.get(), "float32"),
                          tensor_values(harness.process(std::move(plain)).get(), "float32")),
                  0, properties);
    const std::vector<Found> regions = found_on(tensor.get(), 0);
    fail_unless_equals_int(regions.size(), kind == 0 ? 3 : boxes.size());
    for (size_t slot = 0; slot < boxes.size(); slot++)
        EXPECT_WITHIN(compare(regions[slot].edges(), Found{"", boxes[slot]}.edges()), 0, properties);
}

GST_START_TEST(a_batch_takes_the_chosen_detections)
{
    constexpr Rectangle cat = {2, 2, 16, 12}, dog = {20, 4, 32, 24}, small_cat = {40, 30, 8, 6};
    expect_slots("max-regions=3", __i__, {cat, dog, small_cat});
    expect_slots("max-regions=2", __i__, {dog, small_cat});
    expect_slots("max-regions=2 region-labels=bird,cat", __i__, {cat, small_cat});
    expect_slots("max-regions=3 min-confidence=0.7", __i__, {dog, small_cat});
}
GST_END_TEST

GST_START_TEST(only_the_chosen_detections_are_outlined)
{
    const Harness harness("clconvert draw-regions=true");
    harness.set_caps(camera, camera);
    Buffer only = noise_frame();
    add_region(only.get(), {40, 30, 8, 6});
    const Picture expected = read_picture(harness.process(std::move(only)).get(), video_info(camera));
    harness.set("region-labels=cat min-confidence=0.6");
    const Buffer output = harness.process(frame_with_animals(__i__));
    EXPECT_WITHIN(compare(read_picture(output.get(), expected.info), expected), 0, "outlines");
    fail_unless_equals_int(found_on(output.get(), __i__).size(), 3);
}
GST_END_TEST

GST_START_TEST(a_reduction_loses_no_detection)
{
    const Harness harness("clconvertscale");
    harness.set_caps(camera, video_caps("NV12", 16, 12));
    Buffer frame = noise_frame();
    add_detection(frame.get(), __i__, "speck", {8, 8, 1, 1});
    add_detection(frame.get(), __i__, "edge", {-8, -4, 16, 12});
    EXPECT_TEXT(list_detections(harness.process(std::move(frame)).get(), __i__), "speck@2,2,1x1 edge@0,0,2x2");
}
GST_END_TEST

#ifdef HAVE_GST_ANALYTICS
GST_START_TEST(tracks_classes_and_relations_survive_a_warp)
{
    const Harness harness("clconvert rotation=2 crop-left=16");
    harness.set_caps(camera, video_caps("NV12", 48, 48));
    Buffer frame = noise_frame();
    GstAnalyticsRelationMeta *meta = analytics_of(frame.get());
    for (const guint64 track : {7, 8}) {
        const guint object = add_detection(frame.get(), 1, "cat", {track == 7 ? 0 : 30, 20, 8, 8}, 0.5F);
        GstAnalyticsMtd entry;
        gst_analytics_relation_meta_add_tracking_mtd(meta, track, GST_SECOND, &entry);
        gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, object, entry.id);
        gst_analytics_relation_meta_add_one_cls_mtd(meta, 0.25F, g_quark_from_string("tabby"), &entry);
        gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_CONTAIN, object, entry.id);
    }
    const Buffer output = harness.process(std::move(frame));

    // The first cat is outside the crop, and takes its track and its class with it.
    meta = analytics_of(output.get());
    fail_unless_equals_int(gst_analytics_relation_get_length(meta), 3);
    EXPECT_TEXT(list_detections(output.get(), 1), "cat@14,20,8x8");
    GstAnalyticsMtd entry;
    fail_unless(gst_analytics_relation_meta_get_direct_related(
        meta, 0, GST_ANALYTICS_REL_TYPE_RELATE_TO, gst_analytics_tracking_mtd_get_mtd_type(), nullptr, &entry));
    guint64 track = 0;
    GstClockTime first_seen = 0;
    gst_analytics_tracking_mtd_get_info(&entry, &track, &first_seen, nullptr, nullptr);
    fail_unless(track == 8 && first_seen == GST_SECOND);
    fail_unless(gst_analytics_relation_meta_get_direct_related(meta, 0, GST_ANALYTICS_REL_TYPE_CONTAIN,
                                                               gst_analytics_cls_mtd_get_mtd_type(), nullptr, &entry));
    EXPECT_TEXT(g_quark_to_string(gst_analytics_cls_mtd_get_quark(&entry, 0)), "tabby");
    fail_unless(gst_analytics_cls_mtd_get_level(&entry, 0) == 0.25F);
}
GST_END_TEST

#if GST_CHECK_VERSION(1, 26, 0)
GST_START_TEST(a_turned_object_turns_with_the_picture_and_is_upright_in_a_batch)
{
    const auto with_turned_object = [] {
        Buffer frame = noise_frame();
        GstAnalyticsODMtd object;
        gst_analytics_relation_meta_add_oriented_od_mtd(analytics_of(frame.get()), g_quark_from_string("plate"), 10, 20,
                                                        16, 12, G_PI / 6, 1, &object);
        return frame;
    };
    const Harness mirror("clconvert video-direction=horiz");
    mirror.set_caps(camera, camera);
    const Buffer mirrored = mirror.process(with_turned_object());
    GstAnalyticsODMtd object;
    fail_unless(gst_analytics_relation_meta_get_od_mtd(analytics_of(mirrored.get()), 0, &object));
    Rectangle box = {};
    gfloat radians = 0;
    gst_analytics_od_mtd_get_oriented_location(&object, &box.x, &box.y, &box.width, &box.height, &radians, nullptr);
    EXPECT_WITHIN(compare(Found{"", box}.edges(), {38, 20, 54, 32}), 0, "the mirrored box");
    EXPECT_WITHIN(compare({radians}, {-G_PI / 6}), 1e-6, "its angle");

    const Harness batch("cltensor width=16 height=12 max-regions=1");
    batch.set_caps(camera, "other/tensors");
    const std::vector<double> map = to_source(batch.process(with_turned_object()).get());
    EXPECT_WITHIN(
        compare({map.at(0), map.at(3), 8 * map.at(0) + 6 * map.at(1) + map.at(2)}, {std::sqrt(0.75), 0.5, 18}), 1e-5,
        "the slot");
}
GST_END_TEST
#endif
#endif

Suite *detections_suite()
{
    const auto [suite, tests] = new_suite("detections");
    tcase_add_loop_test(tests, a_batch_takes_the_chosen_detections, 0, detection_kinds);
    tcase_add_loop_test(tests, only_the_chosen_detections_are_outlined, 0, detection_kinds);
    tcase_add_loop_test(tests, a_reduction_loses_no_detection, 0, detection_kinds);
#ifdef HAVE_GST_ANALYTICS
    tcase_add_test(tests, tracks_classes_and_relations_survive_a_warp);
#if GST_CHECK_VERSION(1, 26, 0)
    tcase_add_test(tests, a_turned_object_turns_with_the_picture_and_is_upright_in_a_batch);
#endif
#endif
    return suite;
}

} // namespace

GST_CHECK_MAIN(detections)
