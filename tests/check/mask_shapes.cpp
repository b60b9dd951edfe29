// SPDX-License-Identifier: LGPL-2.1-or-later
// Masks of any shape and style, from properties and from detections, in the converters and on the compositor's pads.
#include "check/detections.hpp"
#include "support/fields.hpp"
#include "support/reference_layers.hpp"

#include <algorithm>
#include <set>

using namespace support;

namespace {

using Corners = std::vector<std::array<double, 2>>;

const std::string camera = video_caps("NV12", 64, 48, square_pixels);
// Concave, with a spike that is thinner than a pixel, and partly outside.
const Corners star = {{30.5, -3},  {35, 17.25}, {58, 19.9}, {58, 20.1}, {38, 26},
                      {44.75, 43}, {29, 30},    {9, 39},    {21, 20}};
constexpr guint32 orange = 0xffe08020;

std::string entry_of(const Corners &corners)
{
    std::string text;
    for (const auto &[x, y] : corners)
        text += (text.empty() ? "<" : ",") + std::to_string(x) + "," + std::to_string(y);
    return text + ">";
}

// Whether the polygon has a share in the pixel: Sutherland and Hodgman's clipping, and then the area that is left.
bool touches(Corners corners, int x, int y)
{
    for (const auto &[axis, bound, sign] : {std::array{0, x, 1}, {0, x + 1, -1}, {1, y, 1}, {1, y + 1, -1}}) {
        Corners kept;
        for (size_t i = 0; i < corners.size(); i++) {
            const auto &from = corners[i], &to = corners[(i + 1) % corners.size()];
            const double here = sign * (from[axis] - bound), there = sign * (to[axis] - bound);
            if (here >= 0)
                kept.push_back(from);
            if (const double t = here / (here - there); (here < 0) != (there < 0))
                kept.push_back({from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1])});
        }
        corners = kept;
    }
    double area = 0;
    for (size_t i = 0; i < corners.size(); i++)
        area +=
            corners[i][0] * corners[(i + 1) % corners.size()][1] - corners[i][1] * corners[(i + 1) % corners.size()][0];
    return std::abs(area) > 1e-9;
}

std::vector<Rectangle> pixels_of(const Corners &corners)
{
    std::vector<Rectangle> pixels;
    for (int y = 0; y < 48; y++)
        for (int x = 0; x < 64; x++)
            if (touches(corners, x, y))
                pixels.push_back({x, y, 1, 1});
    return pixels;
}

// Noise that is the same for every seed, except in the samples that the secret's pixels have a share in.
Picture with_secret(const std::vector<Rectangle> &secret, unsigned seed, const std::string &caps = camera)
{
    const GstVideoInfo info = video_info(caps);
    Picture picture = noise_picture(info, 100);
    const Picture other = noise_picture(info, seed);
    for (size_t c = 0; c < picture.components.size(); c++) {
        const int step = picture.components[c].x_step;
        for (const Rectangle &part : secret) {
            for (int i = 0; i < part.width * part.height; i++) {
                const int x = (part.x + i % part.width) / step, y = part.y + i / part.width;
                const int row = step == 2 && GST_VIDEO_INFO_IS_INTERLACED(&info) ? y / 4 * 2 + y % 2 : y / step;
                picture[c].at(x, row) = other[c].at(x, row);
            }
        }
    }
    return picture;
}

void fill_cells(Picture &picture, const Rectangle &part, guint32 colour)
{
    const int left = part.x / 2 * 2, top = part.y / 2 * 2;
    reference_fill(picture,
                   {left, top, GST_ROUND_UP_2(part.x + part.width) - left, GST_ROUND_UP_2(part.y + part.height) - top},
                   colour);
}

size_t changed_pixels(const Picture &a, const Picture &b)
{
    size_t changed = 0;
    for (size_t i = 0; i < a[0].values.size(); i++)
        changed += a[0].values[i] != b[0].values[i];
    return changed;
}

GST_START_TEST(a_polygon_hides_the_cells_that_it_touches_and_no_other)
{
    const Harness harness("clconvert mask-color=" + std::to_string(orange), padded_downstream());
    harness.set_caps(camera, camera);
    Random random(1);
    std::vector<Corners> polygons = {star, {{8, 6}, {30, 6}, {30, 20}, {8, 20}}};
    while (polygons.size() < 20) {
        // The corners go around a centre, in either direction, so the outline does not cross itself.
        const int count = random.between(4, 12), direction = random.one_in(2) ? 1 : -1;
        Corners &corners = polygons.emplace_back();
        for (int i = 0; i < count; i++) {
            const double angle = direction * 2 * G_PI * i / count + polygons.size(), radius = random.between(2, 45);
            corners.push_back({std::round(4 * (32 + radius * std::cos(angle))) / 4,
                               std::round(4 * (24 + radius * std::sin(angle))) / 4});
        }
    }
    for (const Corners &corners : polygons) {
        harness.set("masks=<" + entry_of(corners) + ">");
        Picture expected = noise_picture(video_info(camera), 1);
        const Buffer output = harness.process(make_frame(expected));
        for (const Rectangle &pixel : pixels_of(corners))
            fill_cells(expected, pixel, orange);
        EXPECT_WITHIN(compare(read_picture(output.get(), expected.info), expected), 0.51, entry_of(corners));
        fail_unless(spoiled_padding(output.get(), expected.info) == 0);
    }
}
GST_END_TEST

GST_START_TEST(a_polygon_that_crosses_itself_hides_all_that_it_goes_around)
{
    const Harness harness("clconvert masks=<<32,2,46,44,10,18,54,18,18,44>>");
    harness.set_caps(camera, camera);
    const std::vector<Rectangle> middle = {{29, 20, 6, 8}};
    EXPECT_WITHIN(compare(harness.convert(with_secret(middle, 1)), harness.convert(with_secret(middle, 2))), 0,
                  "a star");
}
GST_END_TEST

void expect_star_kept(const Harness &harness, const std::string &input, const std::string &what)
{
    static const std::vector<Rectangle> secret = pixels_of(star);
    const auto output = [&](unsigned seed) {
        const bool is_raw = input.starts_with("video/x-bayer");
        const Picture picture = with_secret(secret, seed, is_raw ? video_caps("GRAY8", 64, 48) : input);
        const Buffer frame = harness.process(is_raw ? make_bayer_frame(picture[0], "rggb") : make_frame(picture));
        return read_picture(frame.get(), harness.output_info());
    };
    harness.set("masks=<" + entry_of(star) + ">");
    const Picture masked = output(1);
    EXPECT_WITHIN(compare(masked, output(2)), 0, what);
    harness.set("masks=<<9,0,49,43>>");
    const Picture boxed = output(1);
    fail_unless(changed_pixels(masked, boxed) > masked[0].values.size() / 40, "%s hides its whole box", what.c_str());
}

GST_START_TEST(no_filter_carries_anything_out_of_a_polygon)
{
    Random random(2);
    for (const std::string &input : {camera, camera + ",interlace-mode=interleaved"}) {
        const Harness harness("clconvertscale");
        for (int i = 0; i < 16; i++) {
            const std::string settings = "method=" + random.pick({"bilinear", "nearest-neighbour", "catrom"}) +
                                         " video-direction=" + random.pick(directions) +
                                         " fit=" + random.pick({"stretch", "letterbox"}) +
                                         " crop-rect=" + random.pick({"<>", "<2.5,1.25,58,44.5>"});
            harness.set(settings);
            harness.set_caps(input, video_caps("NV12", random.between(50, 90), random.between(50, 90), square_pixels));
            expect_star_kept(harness, input, settings);
        }
    }
}
GST_END_TEST

GST_START_TEST(nor_does_a_warp_or_a_raw_frames_developing)
{
    const std::string line = std::array{"clconvertscale rotation=33",
                                        "clconvertscale camera-matrix=<47,45,31.2,24.1> distortion=<-0.21,0.06,0,0>",
                                        "clconvertscale demosaic=directional white-balance-mode=gray-world"}[__i__];
    const std::string input = __i__ == 2 ? bayer_caps("rggb", 64, 48) : camera;
    const Harness harness(line);
    harness.set_caps(input, camera);
    expect_star_kept(harness, input, line);
}
GST_END_TEST

GST_START_TEST(the_gray_world_does_not_measure_a_hidden_detection)
{
    const Harness harness("clconvertscale demosaic=directional white-balance-mode=gray-world mask-regions=*");
    harness.set_caps(bayer_caps("rggb", 64, 48), camera);
    const auto output = [&](unsigned seed) {
        harness.flush();
        Buffer frame = make_bayer_frame(with_secret({{9, 7, 31, 22}}, seed, video_caps("GRAY8", 64, 48))[0], "rggb");
        add_detection(frame.get(), 0, "face", {9, 7, 31, 22});
        return read_picture(harness.process(std::move(frame)).get(), harness.output_info());
    };
    EXPECT_WITHIN(compare(output(1), output(2)), 0, "the gains");
}
GST_END_TEST

GST_START_TEST(a_blur_is_a_spline_through_the_pixelated_blocks)
{
    const Harness harness("clconvert mask-style=pixelate masks=<<8,8,48,32>>");
    harness.set_caps(camera, camera);
    Picture input = noise_picture(video_info(camera), 1);
    for (Component &component : input.components)
        for (int y = 0; y < component.plane.height; y++)
            for (int x = 0; x < component.plane.width; x++)
                component.plane.at(x, y) = std::floor(component.plane.at(x, y) * (1 + (x / 9 + 2 * (y / 11)) % 3) / 3);
    const Picture blocks = harness.convert(input);
    Picture expected = input;
    for (size_t c = 0; c < expected.components.size(); c++) {
        const int start = 8 / expected.components[c].x_step, side = 2 * start;
        const auto weight = [&](int sample, int block) {
            const double distance = std::abs((sample + 0.5) / side - (block + 0.5));
            return distance < 0.5 ? 0.75 - distance * distance : std::pow(std::max(0.0, 1.5 - distance), 2) / 2;
        };
        for (int y = 0; y < 2 * side; y++) {
            for (int x = 0; x < 3 * side; x++) {
                double &value = expected[c].at(start + x, start + y) = 0;
                for (int row = -1; row <= 2; row++)
                    for (int column = -1; column <= 3; column++)
                        value +=
                            weight(x, column) * weight(y, row) *
                            blocks[c].at(start + side * std::clamp(column, 0, 2), start + side * std::clamp(row, 0, 1));
            }
        }
    }
    harness.set("mask-style=blur");
    const Picture blurred = harness.convert(input);
    EXPECT_WITHIN(compare(blurred, expected), 0.51, "the blur");
    EXPECT_WITHIN(compare(harness.convert(blocks), blurred), 0, "the blur of the blocks alone");
}
GST_END_TEST

GST_START_TEST(a_shape_shows_at_most_64_means_whatever_lies_inside_it)
{
    const std::string caps = video_caps("NV12", 200, 200);
    const std::string hexagon = "<50,2,150,2,198,100,150,198,50,198,2,100>";
    const Harness harness("clconvert mask-regions=* masks=<" + hexagon + ">");
    harness.set_caps(caps, caps);
    // No two blocks have the same mean.
    Picture input = noise_picture(video_info(caps), 1);
    for (int y = 0; y < 200; y++)
        for (int x = 0; x < 200; x++)
            input[0].at(x, y) = 17 + (x >> 3) + y + static_cast<int>(input[0].at(x, y) / 32);
    const Picture filled = harness.convert(input);
    harness.set("mask-style=pixelate");
    const Picture pixelated = harness.convert(input);
    std::set<std::array<double, 3>> means;
    for (int y = 0; y < 200; y++)
        for (int x = 0; x < 200; x++)
            if (filled[0].at(x, y) == 16)
                means.insert({pixelated[0].at(x, y), pixelated[1].at(x / 2, y / 2), pixelated[2].at(x / 2, y / 2)});
    fail_unless(means.size() > 40 && means.size() <= 64, "%zu means", means.size());

    Buffer frame = make_frame(input);
    add_detection(frame.get(), 0, "face", {70, 70, 64, 64});
    EXPECT_WITHIN(compare(read_picture(harness.process(std::move(frame)).get(), input.info), pixelated), 0,
                  "a detection inside the polygon");
}
GST_END_TEST

GST_START_TEST(detections_are_hidden_by_their_labels_with_a_margin)
{
    // These two choose what is outlined, and uncover nothing.
    const Harness harness(
        "clconvert mask-regions=\"plate, face\" mask-margin=0.25 region-labels=cat min-confidence=0.9");
    harness.set_caps(camera, camera);
    for (const int x : {10, 30}) {
        Picture expected = noise_picture(video_info(camera), x);
        Buffer frame = make_frame(expected);
        add_detection(frame.get(), __i__, "cat", {2, 30, 8, 8});
        add_detection(frame.get(), __i__, "Face\r", {x, 12, 16, 8}, 0.1F);
        add_detection(frame.get(), __i__, "plate", {-4, -4, 8, 8});
        fill_cells(expected, {x - 4, 10, 24, 12}, 0xff000000);
        fill_cells(expected, {0, 0, 6, 6}, 0xff000000);
        EXPECT_WITHIN(compare(read_picture(harness.process(std::move(frame)).get(), expected.info), expected), 0,
                      "two");
    }
    const Picture empty = noise_picture(video_info(camera), 3);
    EXPECT_WITHIN(compare(harness.convert(empty), empty), 0, "a frame without detections");
}
GST_END_TEST

GST_START_TEST(no_number_of_masks_or_detections_lets_one_through)
{
    std::string masks;
    Buffer frame = make_frame(noise_picture(video_info(camera), 1));
    for (int i = 0; i < 32 * 24; i++) {
        const int x = i % 32 * 2, y = i / 32 * 2;
        if (i % 2 == 0)
            add_detection(frame.get(), __i__, "face", {x, y, 1, 1});
        else
            masks += (masks.empty() ? "<" : ",<") + std::to_string(x) + "," + std::to_string(y) + ",1,1>";
    }
    const Harness harness("clconvert mask-regions=* mask-margin=0 masks=<" + masks + ">");
    harness.set_caps(camera, camera);
    EXPECT_WITHIN(compare(read_picture(harness.process(std::move(frame)).get(), video_info(camera)),
                          flat_picture(video_info(camera), {16, 128, 128})),
                  0, "768 masks");
}
GST_END_TEST

// A deinterlaced frame takes rows from the frames before and after it, in which the face is elsewhere.
GST_START_TEST(a_moving_detection_is_hidden_in_every_field_that_is_read)
{
    const std::string interlaced = camera + ",interlace-mode=interleaved";
    const auto outputs = [&](unsigned seed) {
        const Harness harness("cldeinterlace mask-regions=face mask-margin=0");
        harness.set_caps(interlaced, caps_at_any_rate("NV12", 64, 48));
        for (int i = 0; i < 3; i++) {
            const Rectangle face = {2 + 22 * i, 4 + 14 * i, 12, 10};
            Buffer frame = make_frame(with_secret({face}, seed + i, interlaced));
            add_detection(frame.get(), 0, "face", face);
            harness.push(std::move(frame));
        }
        // The frames that are still held keep their masks.
        harness.set("mask-regions=");
        harness.push(make_frame(with_secret({}, seed, interlaced)));
        send_drain_query(harness);
        return pull_all(harness);
    };
    const std::vector<Buffer> frames = outputs(1), others = outputs(5);
    fail_unless_equals_int(frames.size(), 8);
    for (size_t i = 0; i < frames.size(); i++)
        EXPECT_WITHIN(compare(read_picture(frames[i].get(), video_info(camera)),
                              read_picture(others.at(i).get(), video_info(camera))),
                      0, "frame " + std::to_string(i));
}
GST_END_TEST

GST_START_TEST(a_bad_polygon_is_refused_by_name_and_the_other_masks_hold)
{
    Corners many;
    for (int i = 0; i < 1025; i++)
        many.push_back({32 + 9 * std::cos(i), 24 + 9 * std::sin(i)});
    const std::pair<std::string, const char *> faults[] = {{"<1,1,9,1,9,9,1>", "neither a rectangle nor a polygon"},
                                                           {"<1,1,5,5,9,9>", "lie on one line"},
                                                           {"<1,1,9,1,9,40000>", "too large"},
                                                           {"<1,1,9,1,9,x>", "no number"},
                                                           {entry_of(many), "1025 corners"}};
    for (const auto &[entry, cause] : faults) {
        const Harness harness("clconvert masks=<" + entry_of(star) + ">");
        harness.set_caps(camera, camera);
        Picture expected = harness.convert(with_secret({}, 1));
        // Detections are hidden from the moment that they are asked for, even beside a bad value.
        harness.set("mask-regions=face mask-margin=0 masks=<<0,0,4,4>," + entry + ">");
        Buffer frame = make_frame(with_secret({}, 1));
        add_detection(frame.get(), 0, "face", {50, 30, 10, 10});
        fill_cells(expected, {50, 30, 10, 10}, 0xff000000);
        EXPECT_WITHIN(compare(read_picture(harness.process(std::move(frame)).get(), expected.info), expected), 0,
                      cause);
        EXPECT_MENTION(harness.warnings(), "Entry 2 of masks");
        EXPECT_MENTION(harness.warnings(), cause);
    }
}
GST_END_TEST

GST_START_TEST(a_polygon_scales_with_the_input)
{
    Corners doubled = star;
    for (auto &[x, y] : doubled)
        x *= 2, y *= 2;
    const Harness scaled("clconvert reference-size=<128,96> masks=<" + entry_of(doubled) + ">");
    const Harness plain("clconvert masks=<" + entry_of(star) + ">");
    for (const Harness *harness : {&scaled, &plain})
        harness->set_caps(camera, camera);
    EXPECT_WITHIN(compare(scaled.convert(with_secret({}, 1)), plain.convert(with_secret({}, 1))), 0, "the star");
}
GST_END_TEST

// The picture is drawn straight into the frame, through a patch, and blended.
GST_START_TEST(a_walls_pad_hides_its_polygons_and_detections)
{
    const std::string place = std::array{"xpos=8 ypos=4", "xpos=-3 ypos=5 width=71 height=55", "alpha=0.5"}[__i__];
    std::vector<Rectangle> secret = pixels_of(star);
    secret.push_back({50, 30, 10, 10});
    const auto output = [&](unsigned seed, const std::string &masks) {
        const Owned<GstElement> wall(
            GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make("clcompositor", nullptr))));
        const std::unique_ptr<GstHarness, void (*)(GstHarness *)> harness(
            gst_harness_new_with_element(wall.get(), "sink_0", "src"), gst_harness_teardown);
        gst_harness_set_live(harness.get(), FALSE);
        set_properties(GST_PAD_PEER(harness->srcpad), place + " " + masks);
        const std::string caps = video_caps("NV12", 80, 64, square_pixels);
        gst_harness_set_caps_str(harness.get(), camera.c_str(), caps.c_str());
        Buffer frame = make_frame(with_secret(secret, seed));
        GST_BUFFER_PTS(frame.get()) = 0;
        GST_BUFFER_DURATION(frame.get()) = GST_SECOND / 30;
        add_detection(frame.get(), 0, "face", secret.back());
        gst_harness_push(harness.get(), frame.release());
        gst_harness_push_event(harness.get(), gst_event_new_eos());
        Buffer drawn;
        while (!drawn)
            drawn.reset(gst_harness_pull(harness.get()));
        return read_picture(drawn.get(), video_info(caps));
    };
    const std::string masks = "mask-regions=face masks=<" + entry_of(star) + ">";
    const Picture masked = output(1, masks), open = output(1, "");
    EXPECT_WITHIN(compare(masked, output(2, masks)), 0, place);
    fail_if(compare(open, output(2, "")).within(0));
    fail_unless(changed_pixels(masked, open) < 80 * 64 / 2, "%s hides far too much", place.c_str());
    fail_if(compare(masked, output(1, masks + " mask-color=0xffffffff")).within(50));
    fail_if(compare(masked, output(1, masks + " mask-style=blur")).within(20));
}
GST_END_TEST

Suite *mask_shapes_suite()
{
    const auto [suite, tests] = new_suite("mask_shapes");
    tcase_add_test(tests, a_polygon_hides_the_cells_that_it_touches_and_no_other);
    tcase_add_test(tests, a_polygon_that_crosses_itself_hides_all_that_it_goes_around);
    tcase_add_test(tests, a_blur_is_a_spline_through_the_pixelated_blocks);
    tcase_add_test(tests, a_shape_shows_at_most_64_means_whatever_lies_inside_it);
    tcase_add_loop_test(tests, detections_are_hidden_by_their_labels_with_a_margin, 0, detection_kinds);
    tcase_add_loop_test(tests, no_number_of_masks_or_detections_lets_one_through, 0, detection_kinds);
    tcase_add_test(tests, a_bad_polygon_is_refused_by_name_and_the_other_masks_hold);
    tcase_add_test(tests, a_polygon_scales_with_the_input);
    TCase *sweeps = tcase_create("sweeps");
    tcase_set_timeout(sweeps, 0);
    suite_add_tcase(suite, sweeps);
    tcase_add_test(sweeps, no_filter_carries_anything_out_of_a_polygon);
    tcase_add_loop_test(sweeps, nor_does_a_warp_or_a_raw_frames_developing, 0, 3);
    tcase_add_test(sweeps, the_gray_world_does_not_measure_a_hidden_detection);
    tcase_add_test(sweeps, a_moving_detection_is_hidden_in_every_field_that_is_read);
    tcase_add_loop_test(sweeps, a_walls_pad_hides_its_polygons_and_detections, 0, 3);
    return suite;
}

} // namespace

GST_CHECK_MAIN(mask_shapes)
