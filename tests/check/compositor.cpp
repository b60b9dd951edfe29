// SPDX-License-Identifier: LGPL-2.1-or-later
// clcompositor's pixels, against the reference.
#include "check/expect.hpp"
#include "support/overlays.hpp"
#include "support/reference_layers.hpp"
#include "support/wall.hpp"

#include <algorithm>
#include <cmath>

using namespace support;

namespace {

const std::string tile = video_caps("NV12", 32, 24);
const std::string frame_caps = video_caps("NV12", 63, 47);
const std::string logo = video_caps("BGRA", 21, 11);

Picture noise(const std::string &caps, unsigned seed)
{
    return noise_picture(video_info(caps), seed);
}

std::string placed(const Rectangle &place)
{
    return "xpos=" + std::to_string(place.x) + " ypos=" + std::to_string(place.y) +
           " width=" + std::to_string(place.width) + " height=" + std::to_string(place.height) + " ";
}

Picture composed(Wall &wall, const std::vector<Picture> &inputs)
{
    for (size_t i = 0; i < inputs.size(); i++)
        wall.push(i, make_frame(inputs[i], {.extra_stride = 8}));
    return wall.pull_picture();
}

// The upper layer is checked against the frame that the element made without it, so that one blend's error shows.
void expect_random_layers(const std::string &lower, const std::string &upper, const std::string &output, int rounds)
{
    Wall wall("clcompositor", output, padded_downstream().pool);
    wall.add(lower);
    wall.add(upper);
    Random random(g_str_hash(output.c_str()));
    for (int round = 0; round < rounds; round++) {
        const bool premultiplied = upper == logo && random.one_in(2);
        const std::vector<Picture> inputs = {noise(lower, round), upper == logo
                                                                      ? overlay_noise(21, 11, round, premultiplied)
                                                                      : noise(upper, 99 + round)};
        const auto random_place = [&](const GstVideoInfo &info) {
            const bool scaled = random.one_in(2);
            return Rectangle{random.between(-14, 50), random.between(-8, 38),
                             scaled ? random.between(15, 70) : info.width,
                             scaled ? random.between(9, 50) : info.height};
        };
        const std::string background = random.pick({"checker", "black", "white", "transparent"});
        const Rectangle below = random_place(inputs[0].info), above = random_place(inputs[1].info);
        const std::string lower_settings =
            "method=bilinear video-direction=" + random.pick({"identity", "horiz", "180"}) +
            " crop-rect=" + random.pick({"<>", "<3,1,20,21>", "<2.5,1.25,20,20>"});
        const std::string upper_settings = "method=bilinear alpha=" + random.pick({"1", "0.3", "0.75"}) +
                                           " operator=" + random.pick({"over", "over", "source", "add"}) +
                                           " premultiplied=" + (premultiplied ? "true" : "false");
        const std::string what = output + ": " + placed(below) + lower_settings + ", " + placed(above) + upper_settings;
        set_properties(wall.element(), "background=" + background);
        wall.set(0, placed(below) + lower_settings);
        wall.set(1, "alpha=0");
        const Picture without_upper = composed(wall, inputs);
        Picture expected = reference_background(without_upper.info, background);
        reference_blend(expected, inputs[0], below, lower_settings);
        EXPECT_WITHIN(compare(without_upper, expected), 0.55, what);

        wall.set(1, placed(above) + upper_settings);
        expected = without_upper;
        reference_blend(expected, inputs[1], above, upper_settings);
        Picture actual = composed(wall, inputs);
        // Where all is as good as transparent, the colour is a quotient of rounding errors.
        for (size_t i = 0; actual.components.size() == 4 && i < actual[3].values.size(); i++)
            for (size_t c = 0; c < 3 && expected[3].values[i] < 2; c++)
                actual[c].values[i] = expected[c].values[i];
        EXPECT_WITHIN(compare(actual, expected), 1, what);
    }
    fail_unless(std::ranges::all_of(wall.warnings(), warns_of_copied_output), "%s", joined(wall.warnings()).c_str());
}

GST_START_TEST(layers_at_any_place_size_and_alpha_in_420)
{
    expect_random_layers(tile, tile, frame_caps, 40);
    expect_random_layers(tile, logo, frame_caps, 40);
}
GST_END_TEST

GST_START_TEST(layers_in_other_kinds_of_format)
{
    const std::string output = video_caps(std::array{"RGBA", "YUY2", "GRAY8"}[__i__], 63, 47);
    expect_random_layers(tile, tile, output, 20);
    expect_random_layers(tile, logo, output, 30);
}
GST_END_TEST

GST_START_TEST(bayer_input_turned_by_its_tag)
{
    Wall wall("clcompositor", video_caps("NV12", 24, 32));
    wall.add(bayer_caps("rggb", 32, 24), "video-direction=auto");
    wall.send(0, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", nullptr)));
    const Plane raw = bayer_noise("rggb", 32, 24, 1);
    wall.push(0, make_bayer_frame(raw, "rggb"));
    const Picture actual = wall.pull_picture();
    EXPECT_WITHIN(
        compare(actual, reference_convert(reference_demosaic(raw, "rggb"), actual.info, "video-direction=90r")), 1,
        "Bayer");
}
GST_END_TEST

GST_START_TEST(fields_stay_apart_at_an_odd_row)
{
    const std::string interleaved = ",interlace-mode=interleaved";
    Wall wall("clcompositor background=black", video_caps("NV12", 64, 48, interleaved));
    wall.add(tile + interleaved, placed({4, 5, 40, 36}));
    const Picture input = noise(tile + interleaved, 1);
    const Picture actual = composed(wall, {input});
    Picture expected = reference_background(actual.info, "black");
    reference_blend(expected, input, {4, 5, 40, 36});
    EXPECT_WITHIN(compare(actual, expected), 1, "interlaced");
    fail_unless(wall.warnings().empty());

    Wall progressive("clcompositor background=black", video_caps("NV12", 64, 48));
    progressive.add(tile + interleaved, placed({4, 5, 40, 36}));
    composed(progressive, {input});
    EXPECT_MENTION(progressive.warnings(), "cldeinterlace");
}
GST_END_TEST

Owned<GstStructure> stats_of(GstPad *pad)
{
    GstStructure *stats = nullptr;
    g_object_get(pad, "stats", &stats, nullptr);
    return Owned<GstStructure>(stats);
}

guint64 pad_count(GstPad *pad, const char *field)
{
    guint64 count = 0;
    fail_unless(gst_structure_get_uint64(stats_of(pad).get(), field, &count));
    return count;
}

GST_START_TEST(each_pad_tells_its_path_its_frames_and_their_age)
{
    Wall wall("clcompositor import-mode=copy", video_caps("NV12", 64, 24));
    const int moving = wall.add(tile), frozen = wall.add(tile, "xpos=32 repeat-after-eos=true"),
              hidden = wall.add(tile, "alpha=0");
    ck_assert_uint_eq(pad_count(wall.pad(frozen), "last-frame-age"), GST_CLOCK_TIME_NONE);
    wall.push(frozen, make_frame(noise(tile, 1)));
    wall.send(frozen, gst_event_new_eos());
    GstClockTime before_last_frame = 0;
    for (int i = 0; i < 3; i++) {
        before_last_frame = gst_util_get_timestamp();
        wall.push(moving, i == 1 ? Buffer(gst_buffer_new_allocate(nullptr, 5, nullptr)) : make_frame(noise(tile, i)));
        wall.push(hidden, make_frame(noise(tile, i)));
        wall.pull_picture();
    }

    for (const auto &[input, path, frames, bad] :
         {std::tuple(moving, "copy", 3, 1), {frozen, "copy", 1, 0}, {hidden, "none", 3, 0}}) {
        EXPECT_TEXT(std::string(gst_structure_get_string(stats_of(wall.pad(input)).get(), "input-path")), path);
        ck_assert_uint_eq(pad_count(wall.pad(input), "frames"), frames);
        ck_assert_uint_eq(pad_count(wall.pad(input), "dropped-frames"), bad);
    }
    const guint64 moving_age = pad_count(wall.pad(moving), "last-frame-age");
    const GstClockTime since_last_frame = gst_util_get_timestamp() - before_last_frame;
    ck_assert_uint_le(moving_age, since_last_frame);
    ck_assert_uint_gt(pad_count(wall.pad(frozen), "last-frame-age"), since_last_frame);
    wall.restart();
    ck_assert_uint_eq(pad_count(wall.pad(moving), "frames"), 0);
}
GST_END_TEST

GST_START_TEST(a_hidden_layer_is_not_even_imported)
{
    Wall wall("clcompositor", video_caps("NV12", 64, 24), Layout{.allocate = memfd_memory}, 1);
    // The first is hidden only by the last two together, and the next two by themselves.
    for (const char *settings : {"xpos=15", "alpha=0", "xpos=64", "xpos=0", "xpos=32"})
        wall.add(tile, settings);
    for (int i = 0; i < 5; i++)
        wall.push(i, make_frame(noise(tile, i), {.allocate = memfd_memory}));
    const Picture actual = wall.pull_picture();
    Picture expected(actual.info);
    reference_blend(expected, noise(tile, 3), {0, 0, 32, 24});
    reference_blend(expected, noise(tile, 4), {32, 0, 32, 24});
    EXPECT_WITHIN(compare(actual, expected), 1e-6, "two tiles");
    fail_unless_equals_int(wall.count("imports"), 3);
    fail_unless_equals_int(wall.count("copied-frames"), 0);
}
GST_END_TEST

GST_START_TEST(pads_come_and_go_while_playing)
{
    Wall wall("clcompositor", frame_caps);
    struct Shown {
        int input;
        std::string caps;
        Rectangle place;
    };
    unsigned seed = 0;
    const auto expect_frame = [&](const std::vector<Shown> &layers, const char *what) {
        Picture expected = reference_background(video_info(frame_caps), "checker");
        for (const auto &[input, caps, place] : layers) {
            const Picture picture = noise(caps, seed++);
            wall.push(input, make_frame(picture));
            reference_blend(expected, picture, place);
        }
        EXPECT_WITHIN(compare(wall.pull_picture(), expected), 1, what);
    };
    const Shown first = {wall.add(tile), tile, {0, 0, 32, 24}};
    expect_frame({first}, "one pad");
    const Shown second = {wall.add(tile, "xpos=11 ypos=9"), tile, {11, 9, 32, 24}};
    expect_frame({first, second}, "another pad");
    wall.set(first.input, "zorder=9");
    expect_frame({second, first}, "another order");
    wall.flush();
    expect_frame({second, first}, "a seek");
    wall.remove(first.input);
    expect_frame({second}, "one pad fewer");
    fail_unless(std::ranges::all_of(wall.warnings(), warns_of_copied_output), "%s", joined(wall.warnings()).c_str());

    wall.set(second.input, "crop-rect=<1,2,3>");
    expect_frame({second}, "a bad value");
    EXPECT_MENTION(wall.warnings(), "sink_1: Keeping the last good value of crop-rect");
    expect_frame({second, {wall.add(tile, "width=99999 zorder=20"), tile, {0, 0, 32, 24}}}, "a new pad's bad value");
    EXPECT_MENTION(wall.warnings(), "sink_2: Keeping the last good value of width");
}
GST_END_TEST

// The slow input's first frame is still being repeated when its next caps arrive.
GST_START_TEST(new_caps_hold_from_the_first_frame_that_has_them)
{
    const std::string wider = video_caps("NV12", 48, 20);
    Wall wall("clcompositor", frame_caps);
    wall.add(tile);
    const auto push = [&](const std::string &caps, GstClockTime start) {
        Buffer frame = make_frame(noise(caps, 1));
        GST_BUFFER_PTS(frame.get()) = start;
        GST_BUFFER_DURATION(frame.get()) = GST_SECOND / 10;
        wall.push(0, std::move(frame));
    };
    push(tile, 0);
    wall.set_caps(0, wider);
    push(wider, GST_SECOND / 10);
    wall.send(0, gst_event_new_eos());
    for (int i = 0; i < 6; i++) {
        const Picture input = noise(i < 3 ? tile : wider, 1);
        Picture expected = reference_background(video_info(frame_caps), "checker");
        reference_blend(expected, input, {0, 0, input.info.width, input.info.height});
        EXPECT_WITHIN(compare(wall.pull_picture(), expected), 1e-6, "frame " + std::to_string(i));
    }
}
GST_END_TEST

// The base class sees no difference between these two caps.
GST_START_TEST(a_new_bayer_order_holds_from_the_first_frame_that_has_it)
{
    Wall wall("clcompositor", tile);
    wall.add(bayer_caps("rggb", 32, 24));
    const Plane raw = bayer_noise("rggb", 32, 24, 1);
    const auto push = [&](const std::string &order, GstClockTime start) {
        Buffer frame = make_bayer_frame(raw, order);
        GST_BUFFER_PTS(frame.get()) = start;
        GST_BUFFER_DURATION(frame.get()) = GST_SECOND / 10;
        wall.push(0, std::move(frame));
    };
    push("rggb", 0);
    wall.set_caps(0, bayer_caps("bggr", 32, 24));
    push("bggr", GST_SECOND / 10);
    wall.send(0, gst_event_new_eos());
    for (int i = 0; i < 6; i++) {
        const Picture actual = wall.pull_picture();
        const Picture developed = reference_demosaic(raw, i < 3 ? "rggb" : "bggr");
        EXPECT_WITHIN(compare(actual, reference_convert(developed, actual.info)), 1, "frame " + std::to_string(i));
    }
}
GST_END_TEST

// As random_changes.cpp does for the other elements. A property that is missing here fails the test.
GST_START_TEST(every_frame_is_that_of_a_fresh_compositor)
{
    const std::map<std::string, std::vector<std::string>> choices = {
        {"alpha", {"1", "0.5", "0"}},
        {"converter-config", {"c", "c,GstVideoConverter.src-x=6"}},
        {"crop-rect", {"<>", "<2.5,1,20,20>"}},
        {"height", {"-1", "0", "31"}},
        {"mask-color", {"0", "0xff4080c0"}},
        {"mask-margin", {"0", "0.5"}},
        {"mask-regions", {"", "*"}},
        {"mask-style", {"fill", "pixelate", "blur"}},
        {"masks", {"<>", "<<2,3,9,6>>", "<<1,1,18,4,6,10>>"}},
        {"method", {"bilinear", "nearest-neighbour"}},
        {"reference-size", {"<>", "<40,30>"}},
        {"operator", {"over", "source", "add"}},
        {"premultiplied", {"false", "true"}},
        {"sizing-policy", {"none", "keep-aspect-ratio"}},
        {"video-direction", {"identity", "vert"}},
        {"width", {"-1", "17", "80"}},
        {"xpos", {"0", "-7", "20"}},
        {"ypos", {"0", "5", "40"}}};
    Wall live("clcompositor", frame_caps);
    const std::vector<Picture> inputs = {noise(tile, 1), overlay_noise(21, 11, 2, true)};
    live.add(tile);
    live.add(logo);
    guint count = 0;
    g_autofree GParamSpec **specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(live.pad(0)), &count);
    std::vector<std::string> names;
    for (guint i = 0; i < count; i++)
        if (specs[i]->owner_type == G_OBJECT_TYPE(live.pad(0)) && (specs[i]->flags & G_PARAM_WRITABLE) != 0)
            names.emplace_back(specs[i]->name);
    std::ranges::sort(names);

    Random random(1);
    std::array<std::string, 2> history;
    for (int round = 0; round < 4; round++) {
        for (const std::string &name : names) {
            fail_unless(choices.contains(name), "give this test values of %s", name.c_str());
            const int input = random.between(0, 1);
            const std::string change = " " + name + "=" + random.pick(choices.at(name));
            live.set(input, change);
            history[input] += change;
            if (random.one_in(4))
                live.flush();
            Wall fresh("clcompositor", frame_caps);
            fresh.add(tile, history[0]);
            fresh.add(logo, history[1]);
            EXPECT_WITHIN(compare(composed(live, inputs), composed(fresh, inputs)), 0, history[input]);
        }
    }
}
GST_END_TEST

GST_START_TEST(boxes_and_overlays_follow_their_picture_and_pointers_lead_back)
{
    Wall wall("clcompositor", frame_caps);
    wall.add(tile);
    wall.add(tile, placed({40, 10, 16, 48}) + "video-direction=horiz");
    const Picture stamp = overlay_noise(12, 4, 1, false);
    Buffer frame = make_frame(noise(tile, 2));
    add_region(frame.get(), {4, 2, 8, 6});
    add_overlay(frame.get(), new_overlay(stamp, {8, 4, 12, 4}));
    wall.push(0, make_frame(noise(tile, 1)));
    wall.push(1, std::move(frame));
    const Buffer output = wall.pull();

    const auto *box = reinterpret_cast<GstVideoRegionOfInterestMeta *>(
        gst_buffer_get_meta(output.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));
    fail_unless(box && box->x == 50 && box->y == 14 && box->w == 4 && box->h == 12);
    Picture expected = reference_background(wall.output_info(), "checker");
    reference_blend(expected, noise(tile, 1), {0, 0, 32, 24});
    reference_blend(expected, noise(tile, 2), {40, 10, 16, 48}, "video-direction=horiz");
    reference_blend(expected, stamp, {46, 18, 6, 8}, "video-direction=horiz method=bilinear2");
    EXPECT_WITHIN(compare(read_picture(output.get(), expected.info), expected), 1, "with the overlay");

    wall.send_upstream(gst_event_new_navigation(gst_structure_new_from_string(
        "application/x-gst-navigation,event=mouse-move,pointer_x=(double)54,pointer_y=(double)14")));
    fail_unless(wall.navigation(0).empty() && wall.navigation(1).size() == 1);
    double x = 0, y = 0;
    fail_unless(gst_navigation_event_parse_mouse_move_event(wall.navigation(1)[0].get(), &x, &y));
    EXPECT_WITHIN(compare({x, y}, {4, 2}), 1e-9, "the pointer");
}
GST_END_TEST

GST_START_TEST(thin_lines_survive_in_a_small_tile)
{
    const std::string input = video_caps("NV12", 128, 96);
    Wall wall("clcompositor", video_caps("NV12", 32, 24));
    wall.add(input, placed({0, 0, 32, 24}));
    for (int column = 64; column < 68; column++) {
        Picture line = flat_picture(video_info(input), {16, 128, 128});
        for (int y = 0; y < 96; y++)
            line[0].at(column, y) = 216;
        const Picture small = composed(wall, {line});
        EXPECT_WITHIN(compare({small[0].at(15, 9) + small[0].at(16, 9) + small[0].at(17, 9)}, {3 * 16 + 50.0}), 1.5,
                      "a quarter of the line's light");
    }
}
GST_END_TEST

GST_START_TEST(a_position_that_no_frame_can_hold_is_refused_by_name)
{
    Wall wall("clcompositor", "video/x-raw,format=NV12");
    wall.push(wall.add(tile, "xpos=2000000000 ypos=2000000000"), make_frame(noise(tile, 1)));
    fail_if(wall.pull() != nullptr);
    EXPECT_MENTION(wall.errors(), "xpos=2000000000");

    Wall running("clcompositor", "video/x-raw,format=NV12");
    running.add(tile);
    composed(running, {noise(tile, 1)});
    running.add(tile, "ypos=2000000000");
    fail_unless_equals_int(composed(running, {noise(tile, 1), noise(tile, 2)}).info.height, 24);
    EXPECT_MENTION(running.warnings(), "ypos=2000000000");
}
GST_END_TEST

GST_START_TEST(hdr_inputs_make_an_sdr_wall_in_8_bits)
{
    for (const auto &[output, tag] : {std::pair("format=NV12", "bt601"),
                                      {"format=P010_10LE", "bt2100-pq"},
                                      {"format=NV12,colorimetry=bt2100-pq", "bt2100-pq"}}) {
        const std::string input = video_caps("P010_10LE", 32, 24, ",colorimetry=bt2100-pq");
        Wall wall("clcompositor", std::string("video/x-raw,") + output);
        wall.push(wall.add(input, "alpha=0"), make_frame(noise(input, 1)));
        const GstVideoInfo info = wall.await_caps();
        fail_unless(gst_video_colorimetry_matches(&info.colorimetry, tag), "%s", output);
    }
}
GST_END_TEST

Suite *compositor_suite()
{
    const auto [suite, tests] = new_suite("compositor");
    tcase_add_test(tests, layers_at_any_place_size_and_alpha_in_420);
    tcase_add_test(tests, fields_stay_apart_at_an_odd_row);
    tcase_add_test(tests, a_hidden_layer_is_not_even_imported);
    tcase_add_test(tests, each_pad_tells_its_path_its_frames_and_their_age);
    tcase_add_test(tests, pads_come_and_go_while_playing);
    tcase_add_test(tests, new_caps_hold_from_the_first_frame_that_has_them);
    tcase_add_test(tests, every_frame_is_that_of_a_fresh_compositor);
    tcase_add_test(tests, boxes_and_overlays_follow_their_picture_and_pointers_lead_back);
    tcase_add_test(tests, thin_lines_survive_in_a_small_tile);
    tcase_add_test(tests, a_position_that_no_frame_can_hold_is_refused_by_name);
    TCase *sweeps = tcase_create("sweeps");
    tcase_set_timeout(sweeps, 0);
    suite_add_tcase(suite, sweeps);
    tcase_add_loop_test(sweeps, layers_in_other_kinds_of_format, 0, 3);
    tcase_add_test(sweeps, hdr_inputs_make_an_sdr_wall_in_8_bits);
    tcase_add_test(sweeps, bayer_input_turned_by_its_tag);
    tcase_add_test(sweeps, a_new_bayer_order_holds_from_the_first_frame_that_has_it);
    return suite;
}

} // namespace

GST_CHECK_MAIN(compositor)
