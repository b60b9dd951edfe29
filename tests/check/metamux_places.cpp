// SPDX-License-Identifier: LGPL-2.1-or-later
// clmetamux puts a detection where its object is in the frame. The tests find the object by its pixels, as a model
// does.
#include "check/mux_rig.hpp"

#include <algorithm>

using namespace support;

namespace {

const std::string camera = video_caps("NV12", 64, 48, square_pixels);
const std::string lens = " camera-matrix=<47,45,31.2,24.1> new-camera-matrix=<42,41,30.7,23.3> distortion=<-0.2,0,0,0>";
constexpr Rectangle object = {26, 10, 22, 16};

// The object is bright, but for its top right quarter, so that a flip or a turn of it shows.
Buffer camera_frame()
{
    Picture picture = noise_picture(video_info(camera), 1);
    for (int y = 0; y < 48; y++) {
        for (int x = 0; x < 64; x++) {
            const int u = x - object.x, v = y - object.y;
            const bool inside = u >= 0 && v >= 0 && u < object.width && v < object.height;
            picture[0].at(x, y) = inside && !(u >= object.width / 2 && v < object.height / 2) ? 235 : 16;
        }
    }
    return make_frame(picture);
}

struct Branch {
    std::string caps;
    Buffer frame;

    bool is_bright(int x, int y) const { return luma.at(x, y) > 125; }
    Rectangle around_object() const
    {
        int left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;
        for (int y = 0; y < luma.height; y++) {
            for (int x = 0; x < luma.width; x++) {
                if (!is_bright(x, y))
                    continue;
                left = std::min(left, x);
                top = std::min(top, y);
                right = std::max(right, x + 1);
                bottom = std::max(bottom, y + 1);
            }
        }
        return {left, top, right - left, bottom - top};
    }

    Plane luma = read_picture(frame.get(), video_info(caps))[0];
};

Branch through(const std::string &line, int width, int height)
{
    const Harness harness(line);
    const std::string caps = video_caps("NV12", width, height, square_pixels);
    harness.set_caps(camera, caps);
    return {caps, Buffer(gst_buffer_make_writable(harness.process(camera_frame()).release()))};
}

struct Case {
    std::string video;
    std::string model;
};

const Case cases[] = {
    {"identity", "clconvertscale fit=letterbox"},
    {"identity", "clconvertscale fit=letterbox video-direction=90r crop-left=8"},
    {"identity", "clconvertscale fit=stretch video-direction=horiz" + lens},
    {"identity", "videoscale add-borders=false"},
    // The frames have been through a converter too, before the tee or after it.
    {"clconvert video-direction=180", "clconvert video-direction=180 ! " + camera + " ! clconvertscale fit=letterbox"},
    {"clconvert" + lens, "clconvert" + lens + " ! " + camera + " ! clconvertscale fit=letterbox"},
    {"clconvert" + lens, "clconvertscale fit=letterbox"},
};

GST_START_TEST(a_detection_lands_on_its_object)
{
    for (const auto &[video_line, model_line] : cases) {
        Branch video = through(video_line, 64, 48), model = through(model_line, 48, 48);
        MuxRig rig("", video.caps, model.caps);
        add_detection(model.frame.get(), __i__, "thing", model.around_object());
        const Buffer output = rig.mux(std::move(video.frame), std::move(model.frame));
        const std::vector<Found> objects = found_on(output.get(), __i__);
        fail_unless_equals_int(objects.size(), 1);
        EXPECT_WITHIN(compare(objects[0].edges(), Found{"", video.around_object()}.edges()), 2,
                      video_line + " and " + model_line);
    }
}
GST_END_TEST

GST_START_TEST(a_letterbox_is_undone_exactly)
{
    Branch model = through("clconvertscale fit=letterbox", 32, 32);
    // Neither the pixels nor the caps of the results matter.
    MuxRig rig("", camera, "application/x-results");
    add_detection(model.frame.get(), __i__, "inside", {3, 9, 10, 5});
    add_detection(model.frame.get(), __i__, "in-the-bar", {3, 0, 10, 4});
    add_detection(model.frame.get(), __i__, "over-the-edge", {-2, 2, 6, 6});
    gst_buffer_remove_all_memory(model.frame.get());
    EXPECT_TEXT(list_detections(rig.mux(camera_frame(), std::move(model.frame)).get(), __i__),
                "inside@6,10,20x10 over-the-edge@0,0,8x8");
}
GST_END_TEST

GST_START_TEST(what_the_frame_had_before_the_tee_is_not_added_again)
{
    Buffer frame = camera_frame();
    add_detection(frame.get(), __i__, "old", {5, 7, 21, 13}, 0.5F);
    const Harness harness("clconvertscale fit=letterbox");
    const std::string small = video_caps("NV12", 24, 24, square_pixels);
    harness.set_caps(camera, small);
    Buffer results = harness.process(Buffer(gst_buffer_ref(frame.get())));
    add_detection(results.get(), __i__, "new", {3, 6, 3, 3}, 0.5F);
    MuxRig rig("", camera, small);
    EXPECT_TEXT(list_detections(rig.mux(std::move(frame), std::move(results)).get(), __i__),
                "old@5,7,21x13 new@8,8,8x8");
}
GST_END_TEST

GST_START_TEST(a_batch_has_the_frames_own_coordinates)
{
    Buffer marked = camera_frame();
    add_detection(marked.get(), 0, "plate", {8, 6, 16, 12});
    const Harness harness("cltensor width=16 height=12 max-regions=1");
    harness.set_caps(camera, "other/tensors");
    MuxRig rig("", camera, "other/tensors");
    EXPECT_TEXT(list_detections(rig.mux(camera_frame(), harness.process(std::move(marked))).get()), "plate@8,6,16x12");
}
GST_END_TEST

GST_START_TEST(results_that_have_lost_their_way_back_let_no_frame_out)
{
    Branch model = through("clconvertscale fit=stretch" + lens, 48, 48);
    add_detection(model.frame.get(), 0, "thing", model.around_object());
    gst_structure_remove_field(
        gst_custom_meta_get_structure(gst_buffer_get_custom_meta(model.frame.get(), "GstOpenCLMappingMeta")), "warps");
    const MuxRig rig("", camera, model.caps);
    rig.push_results(0, std::move(model.frame));
    rig.push_frame(0);
    EXPECT_TEXT(rig.outcome(), "");
    EXPECT_MENTION(rig.warnings(), "does not lead back");
}
GST_END_TEST

#if defined(HAVE_GST_ANALYTICS) && GST_CHECK_VERSION(1, 26, 0)
void add_segmentation(const Branch &model, const Rectangle &place)
{
    const GstVideoInfo info = video_info(video_caps("GRAY8", place.width, place.height));
    Picture mask(info);
    for (int y = 0; y < place.height; y++)
        for (int x = 0; x < place.width; x++)
            mask[0].at(x, y) = model.is_bright(place.x + x, place.y + y) ? 9 : 0;
    guint ids[] = {0, 9};
    GstAnalyticsRelationMeta *meta = analytics_of(model.frame.get());
    const guint owner = add_detection(model.frame.get(), 1, "thing", model.around_object());
    GstAnalyticsSegmentationMtd entry;
    gst_analytics_relation_meta_add_segmentation_mtd(meta, make_frame(mask).release(), GST_SEGMENTATION_TYPE_INSTANCE,
                                                     2, ids, place.x, place.y, place.width, place.height, &entry);
    gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, owner, entry.id);
}

// The pixels of the frame for which the mask is wrong, although they are not at the object's edge.
int wrong_pixels(GstBuffer *output, const Branch &video)
{
    GstAnalyticsSegmentationMtd entry;
    fail_unless(
        gst_analytics_relation_meta_get_direct_related(analytics_of(output), 0, GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                                       gst_analytics_segmentation_mtd_get_mtd_type(), nullptr, &entry));
    fail_unless_equals_int(gst_analytics_segmentation_mtd_get_region_id(&entry, 1), 9);
    int left = 0, top = 0;
    guint width = 0, height = 0;
    const Buffer mask(gst_analytics_segmentation_mtd_get_mask(&entry, &left, &top, &width, &height));
    const GstVideoMeta *layout = gst_buffer_get_video_meta(mask.get());
    const Plane cells = read_picture(mask.get(), video_info(video_caps("GRAY8", layout->width, layout->height)))[0];
    int wrong = 0;
    for (int y = 2; y < 46; y++) {
        for (int x = 2; x < 62; x++) {
            const double u = (x + 0.5 - left) / width, v = (y + 0.5 - top) / height;
            const bool marked = u >= 0 && v >= 0 && u < 1 && v < 1 && cells.at(u * cells.width, v * cells.height) == 9;
            wrong += marked != video.is_bright(x - 2, y - 2) && marked != video.is_bright(x + 2, y - 2) &&
                     marked != video.is_bright(x - 2, y + 2) && marked != video.is_bright(x + 2, y + 2);
        }
    }
    return wrong;
}

GST_START_TEST(a_segmentation_lands_on_its_object)
{
    for (const auto &[video_line, model_line] : cases) {
        for (const bool whole_picture : {false, true}) {
            Branch video = through(video_line, 64, 48), model = through(model_line, 48, 48);
            MuxRig rig("", video.caps, model.caps);
            add_segmentation(model, whole_picture ? Rectangle{0, 0, 48, 48} : model.around_object());
            const Buffer output = rig.mux(std::move(video.frame), std::move(model.frame));
            fail_unless(wrong_pixels(output.get(), video) == 0, "%s and %s", video_line.c_str(), model_line.c_str());
        }
    }
}
GST_END_TEST
#endif

Suite *metamux_places_suite()
{
    const auto [suite, tests] = new_suite("metamux_places");
    tcase_add_loop_test(tests, a_detection_lands_on_its_object, 0, detection_kinds);
    tcase_add_loop_test(tests, a_letterbox_is_undone_exactly, 0, detection_kinds);
    tcase_add_loop_test(tests, what_the_frame_had_before_the_tee_is_not_added_again, 0, detection_kinds);
    tcase_add_test(tests, a_batch_has_the_frames_own_coordinates);
    tcase_add_test(tests, results_that_have_lost_their_way_back_let_no_frame_out);
#if defined(HAVE_GST_ANALYTICS) && GST_CHECK_VERSION(1, 26, 0)
    tcase_add_test(tests, a_segmentation_lands_on_its_object);
#endif
    return suite;
}

} // namespace

GST_CHECK_MAIN(metamux_places)
