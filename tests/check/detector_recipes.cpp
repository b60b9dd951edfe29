// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs the recipes of docs/detections.md as they are written there, but at a sixth of their size, and checks what
// comes out. A stand-in takes the model's place.
#include "check/detections.hpp"
#include "support/stand_in_model.hpp"

#include <gst/app/app.h>
#include <unistd.h>

using namespace support;

namespace {

const std::string camera = video_caps("YUY2", 320, 180, square_pixels);
constexpr int frame_count = 3;

Rectangle face_in(int frame)
{
    return {40 + 70 * frame, 30 + 20 * frame, 60, 60};
}

// Gray noise, in which the face is red noise.
Picture scene(int frame)
{
    Picture picture = noise_picture(video_info(camera), frame + 1);
    const Rectangle face = face_in(frame);
    for (int y = 0; y < 180; y++) {
        for (int x = 0; x < 320; x++) {
            const bool inside = x >= face.x && y >= face.y && x < face.x + face.width && y < face.y + face.height;
            picture[0].at(x, y) = 60 + static_cast<int>(picture[0].at(x, y) / 3);
            picture[1].at(x / 2, y) = 128;
            picture[2].at(x / 2, y) = inside ? 200 : 128;
        }
    }
    return picture;
}

std::string replaced(const std::string &text, const char *pattern, const std::string &with)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL, GRegexMatchFlags{}, nullptr);
    return Owned<gchar>(g_regex_replace(regex, text.c_str(), -1, 0, with.c_str(), GRegexMatchFlags{}, nullptr)).get();
}

// It draws analytics metas only. conda-forge's GStreamer lacks it.
bool has_overlay()
{
    return stand_in::makes_tensors && Owned<GstElementFactory>(gst_element_factory_find("objectdetectionoverlay"));
}

std::string recipe(const std::string &heading, const std::string &labels)
{
    g_autofree gchar *page = nullptr;
    fail_unless(g_file_get_contents(g_getenv("TEST_DETECTOR_RECIPES"), &page, nullptr, nullptr));
    std::string line = page;
    line = line.substr(line.find("gst-launch-1.0", line.find("### " + heading)));
    const std::pair<const char *, std::string> changes[] = {
        {R"(^gst-launch-1.0( -e)?|\\\n|\n```.*)", " "},
        {"v4l2src", "appsrc name=camera format=time caps=\"" + camera + "\""},
        {"width=1920,height=1080", "width=320,height=180"},
        {"width=640,height=640", "width=106,height=106"},
        {R"(onnxinference \S+)", "standinmodel"},
        {R"(yolov8tensordec \S+)", stand_in::makes_tensors ? "yolov8tensordec label-file=" + labels : "identity"},
        {"objectdetectionoverlay", has_overlay() ? "objectdetectionoverlay" : "identity"},
        {"(v4l2h264enc|waylandsink|tensor_filter).*", "appsink name=sink sync=false async=false"}};
    for (const auto &[pattern, with] : changes)
        line = replaced(line, pattern, with);
    return line;
}

class Recipe {
public:
    explicit Recipe(const std::string &heading)
    {
        stand_in::register_model();
        g_autofree gchar *labels = nullptr;
        close(g_file_open_tmp(nullptr, &labels, nullptr));
        g_file_set_contents(labels, "face\r\n", -1, nullptr);
        g_autoptr(GError) error = nullptr;
        pipeline_.reset(gst_parse_launch(recipe(heading, labels).c_str(), &error));
        unlink(labels);
        fail_if(error != nullptr, "%s", error ? error->message : "");
        gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
    }
    Recipe(const Recipe &) = delete;
    Recipe &operator=(const Recipe &) = delete;
    ~Recipe() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

    Owned<GstSample> run(const Picture &picture)
    {
        Buffer frame = make_frame(picture);
        GST_BUFFER_PTS(frame.get()) = frames_++ * GST_MSECOND * 2;
        gst_app_src_push_buffer(GST_APP_SRC(child_named(pipeline_.get(), "camera")), frame.release());
        for (;;) {
            Owned<GstSample> sample(
                gst_app_sink_try_pull_sample(GST_APP_SINK(child_named(pipeline_.get(), "sink")), GST_SECOND / 10));
            if (const Owned<GstMessage> error{
                    gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), GST_MESSAGE_ERROR)})
                ck_abort_msg("%s", gst_structure_to_string(gst_message_get_structure(error.get())));
            if (sample)
                return sample;
        }
    }
    GstElement *mux() const { return child_named(pipeline_.get(), "m"); }

private:
    Owned<GstElement> pipeline_;
    int frames_ = 0;
};

Picture picture_in(const Owned<GstSample> &sample)
{
    return read_picture(gst_sample_get_buffer(sample.get()), video_info(gst_sample_get_caps(sample.get())));
}

GST_START_TEST(a_recording_has_blurred_faces_and_is_otherwise_untouched)
{
    Recipe recording("Blurred faces in a recording");
    for (int frame = 0; frame < frame_count; frame++) {
        const Picture input = scene(frame), output = picture_in(recording.run(input));
        const Rectangle face = face_in(frame);
        for (int y = 0; y < 180; y++) {
            for (int x = 1; x < 320; x++) {
                const int outside =
                    std::max({face.x - x, face.y - y, x - face.x - face.width, y - face.y - face.height});
                if (outside <= 0 && std::abs(output[0].at(x, y) - output[0].at(x - 1, y)) > 1)
                    ck_abort_msg("the face shows at %d,%d of frame %d", x, y, frame);
                if (outside > 14 && output[0].at(x, y) != input[0].at(x, y))
                    ck_abort_msg("the picture has changed at %d,%d of frame %d", x, y, frame);
            }
        }
    }
}
GST_END_TEST

GST_START_TEST(a_preview_gets_the_boxes_and_their_labels)
{
    Recipe preview("Labelled boxes on a preview");
    // So that the test need not guess when the first results have come.
    set_properties(preview.mux(), "mode=wait");
    for (int frame = 0; frame < frame_count; frame++) {
        const Owned<GstSample> sample = preview.run(scene(frame));
        const std::vector<Found> faces = found_on(gst_sample_get_buffer(sample.get()), stand_in::makes_tensors);
        fail_unless_equals_int(faces.size(), 1);
        EXPECT_MENTION({faces[0].label}, "face");
        EXPECT_WITHIN(compare(faces[0].edges(), Found{"", face_in(frame)}.edges()), 4, "the box");
        if (!has_overlay())
            continue;
        const Picture shown = picture_in(sample);
        const Rectangle &box = faces[0].box;
        for (int c = 0; c < 3; c++)
            fail_unless(shown[c].at(box.x + box.width / 2, box.y + box.height) > 240, "the box is not drawn in white");
    }
}
GST_END_TEST

GST_START_TEST(the_second_model_gets_each_face_from_the_full_frame)
{
    Recipe stages("Two-stage detection");
    for (int frame = 0; frame < frame_count; frame++) {
        const Picture input = scene(frame);
        const Owned<GstSample> sample = stages.run(input);
        GstBuffer *batch = gst_sample_get_buffer(sample.get());
        const std::vector<Found> faces = found_on(batch, 0);
        fail_unless_equals_int(faces.size(), 1);
        EXPECT_WITHIN(compare(faces[0].edges(), Found{"", face_in(frame)}.edges()), 4, "the box");
        Settings crop("fit=stretch");
        crop.crop_meta = faces[0].box;
        std::vector<double> expected = reference_tensor(input, 112, 112, crop);
        expected.resize(8 * expected.size());
        EXPECT_WITHIN(compare(tensor_values(batch, "float32"), expected), 1e-3, "the batch");
    }
}
GST_END_TEST

Suite *detector_recipes_suite()
{
    const auto [suite, tests] = new_suite("detector_recipes");
    tcase_add_test(tests, a_recording_has_blurred_faces_and_is_otherwise_untouched);
    tcase_add_test(tests, a_preview_gets_the_boxes_and_their_labels);
    tcase_add_test(tests, the_second_model_gets_each_face_from_the_full_frame);
    return suite;
}

} // namespace

GST_CHECK_MAIN(detector_recipes)
