// SPDX-License-Identifier: LGPL-2.1-or-later
// Turned and aligned regions, and all that follows a warp: masks, boxes, overlays, navigation and the way back.
#include "check/warps.hpp"
#include "support/overlays.hpp"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define CL_TARGET_OPENCL_VERSION 120
#include <gst/opencl/gstopencl.h>

#include <algorithm>
#include <cmath>

using namespace support;

namespace warps {
namespace {

const std::string batch = "cltensor width=20 height=12 max-regions=5";
constexpr Rectangle object = {22, 14, 16, 10};

Picture noise()
{
    return noise_picture(video_info(camera), 1);
}

std::vector<double> listed(const Position &position)
{
    return {position[0], position[1]};
}

// Empty if the library knows no way.
std::vector<double> way_back(const Buffer &buffer, unsigned slot, double x, double y)
{
    Position source = {};
    return gst_opencl_point_to_source(buffer.get(), slot, x, y, source.data(), &source[1]) ? listed(source)
                                                                                           : std::vector<double>();
}

// Left, top, width and height. Empty if the library finds none.
std::vector<double> box_back(const Buffer &buffer, unsigned slot, const std::array<double, 4> &box)
{
    std::vector<double> found(4);
    const auto [x, y, width, height] = box;
    if (!gst_opencl_box_to_source(buffer.get(), slot, x, y, width, height, found.data(), &found[1], &found[2],
                                  &found[3]))
        found.clear();
    return found;
}

// The rectangle around the sources of all the pixels' corners in a box.
std::vector<double> around_sources(const ReferenceWarp &warp, const Rectangle &box)
{
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (int y = box.y; y <= box.y + box.height; y++) {
        for (int x = box.x; x <= box.x + box.width; x++) {
            const auto [u, v] = warp.source({1.0 * x, 1.0 * y});
            left = std::fmin(left, u);
            top = std::fmin(top, v);
            right = std::fmax(right, u);
            bottom = std::fmax(bottom, v);
        }
    }
    return {left, top, std::min(right, 64.0) - left, bottom - top};
}

void add_aligned(GstBuffer *frame, const Rectangle &box, const std::string &parameters)
{
    gst_video_region_of_interest_meta_add_param(
        gst_buffer_add_video_region_of_interest_meta(frame, "face", box.x, box.y, box.width, box.height),
        gst_structure_from_string(("opencl," + parameters).c_str(), nullptr));
}

std::vector<double> slot_of(const Buffer &tensor, int slot)
{
    constexpr ptrdiff_t size = ptrdiff_t{20} * 12 * 3;
    const std::vector<double> values = tensor_values(tensor.get(), "float32");
    return {values.begin() + slot * size, values.begin() + (slot + 1) * size};
}

// The slot whose way back is this affine map, through the reference's perspective.
std::vector<double> slot_for(const std::vector<double> &m)
{
    const double x = m[2] + (m[0] + m[1] - 1) / 2, y = m[5] + (m[3] + m[4] - 1) / 2;
    std::string line = "perspective=";
    for (const double number :
         {m[4], -m[1], m[1] * y - m[4] * x, -m[3], m[0], m[3] * x - m[0] * y, 0.0, 0.0, m[0] * m[4] - m[1] * m[3]})
        line.append(line.ends_with('=') ? "<" : ",").append(Owned<gchar>(g_strdup_printf("%.17g", number)).get());
    return reference_tensor(noise(), 20, 12, line + ">");
}

GST_START_TEST(a_batch_has_turned_aligned_plain_and_faulty_regions)
{
    const Harness harness(batch);
    harness.set_caps(camera, "other/tensors");
    Buffer frame = make_frame(noise());
    // It reaches beyond the frame, and keeps its centre at (55, 20).
    add_aligned(frame.get(), {40, 14, 30, 12}, "angle=30");
    add_aligned(frame.get(), {0, 0, 0, 0}, "to-source=<1.3,-0.4,10.2,0.5,1.1,7.7>");
    add_region(frame.get(), object);
    add_aligned(frame.get(), object, "to-source=<1,2,3,2,4,6>");
    const Buffer tensor = harness.process(std::move(frame));

    const double c = std::sqrt(3) / 2, s = 0.5;
    const std::vector<double> turned = {1.5 * c, -s, 55 - 15 * c + 6 * s, 1.5 * s, c, 20 - 15 * s - 6 * c};
    const std::vector<double> aligned = {1.3, -0.4, 10.2, 0.5, 1.1, 7.7};
    EXPECT_WITHIN(compare(to_source(tensor.get(), 0), turned), 1e-9, "the turned slot's meta");
    EXPECT_WITHIN(compare(to_source(tensor.get(), 1), aligned), 1e-9, "the aligned slot's meta");
    EXPECT_WITHIN(compare(slot_of(tensor, 0), slot_for(turned)), 1e-3, "turned");
    EXPECT_WITHIN(compare(slot_of(tensor, 1), slot_for(aligned)), 1e-3, "aligned");
    Settings plain;
    plain.crop_meta = object;
    EXPECT_WITHIN(compare(slot_of(tensor, 2), reference_tensor(noise(), 20, 12, plain)), 1e-3, "plain");
    for (const int slot : {3, 4}) {
        EXPECT_WITHIN(compare(slot_of(tensor, slot), std::vector<double>(720)), 0, "spare");
        fail_unless(way_back(tensor, slot, 1, 1).empty());
        fail_unless(box_back(tensor, slot, {1, 1, 2, 2}).empty());
    }
    EXPECT_WITHIN(compare(box_back(tensor, 2, {-99, -99, 999, 999}), {0, 0, 64, 48}), 0, "a box is cut to the frame");
    fail_unless(box_back(tensor, 2, {200, 0, 5, 5}).empty());
    EXPECT_MENTION(harness.warnings(), "to-source is singular");

    const guint64 programs = harness.count("programs-built");
    for (const auto &[parameters, words] :
         {std::pair("to-source=<1,2,3>", "six numbers"), {"angle=up", "angle is no number"}}) {
        frame = make_frame(noise());
        add_aligned(frame.get(), object, parameters);
        EXPECT_WITHIN(compare(slot_of(harness.process(std::move(frame)), 0), std::vector<double>(720)), 0, parameters);
        EXPECT_MENTION(harness.warnings(), words);
    }
    frame = make_frame(noise());
    add_region(frame.get(), object);
    harness.process(std::move(frame));
    // Regions without an angle share the one plain kernel.
    ck_assert_uint_le(harness.count("programs-built"), programs + 1);
}
GST_END_TEST

GST_START_TEST(a_turned_region_shows_the_same_after_another_element)
{
    const auto centre_and_corner = [](const std::string &before, const char *parameters) {
        const Harness harness(before + " ! " + batch);
        harness.set_caps(camera, "other/tensors");
        Buffer frame = make_frame(noise());
        add_aligned(frame.get(), object, parameters);
        const Buffer tensor = harness.process(std::move(frame));
        std::vector<double> points = way_back(tensor, 0, 10, 6), corner = way_back(tensor, 0, 0, 0);
        points.insert(points.end(), corner.begin(), corner.end());
        return points;
    };
    for (const char *parameters : {"angle=25.5", "to-source=<0.8,-0.2,23.0,0.2,0.8,12.0>"})
        EXPECT_WITHIN(compare(centre_and_corner("clconvert rotation=70 crop-left=4", parameters),
                              centre_and_corner("identity", parameters)),
                      1, parameters);
}
GST_END_TEST

GST_START_TEST(regions_under_a_lens_are_in_the_cameras_pixels)
{
    const Harness harness(batch + pinhole);
    harness.set_caps(camera, "other/tensors");
    Buffer frame = make_frame(noise());
    add_region(frame.get(), {44, 6, 12, 8});
    add_aligned(frame.get(), {44, 6, 12, 8}, "angle=90");
    const Buffer tensor = harness.process(std::move(frame));
    EXPECT_WITHIN(compare(way_back(tensor, 0, 10, 6), {50, 10}), 0.75, "a box");
    EXPECT_WITHIN(compare(way_back(tensor, 1, 10, 6), {50, 10}), 0.05, "a turned box");
    EXPECT_WITHIN(compare(way_back(tensor, 1, 20, 6), {50, 16}), 0.5, "its right end");
}
GST_END_TEST

// Around the pixels of the output whose centres show the object, as x, y, width and height.
std::vector<double> around_object(const Geometry &geometry)
{
    double left = INFINITY, top = INFINITY, right = 0, bottom = 0;
    for (int y = 0; y < 48; y++) {
        for (int x = 0; x < 64; x++) {
            const auto [u, v] = geometry.warp->source({x + 0.5, y + 0.5});
            if (geometry.warp->is_in_crop({x + 0.5, y + 0.5}) && std::abs(u - 30) <= 8 && std::abs(v - 19) <= 5) {
                left = std::min<double>(left, x);
                top = std::min<double>(top, y);
                right = std::max<double>(right, x + 1);
                bottom = std::max<double>(bottom, y + 1);
            }
        }
    }
    return {left, top, right - left, bottom - top};
}

std::vector<double> pointer_after(const Harness &harness, double x, double y)
{
    while (GstEvent *earlier = gst_harness_try_pull_upstream_event(harness.get()))
        gst_event_unref(earlier);
    gst_harness_push_upstream_event(
        harness.get(), gst_event_new_navigation(
                           gst_structure_new("application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move",
                                             "pointer_x", G_TYPE_DOUBLE, x, "pointer_y", G_TYPE_DOUBLE, y, nullptr)));
    GstEvent *event = gst_harness_pull_upstream_event(harness.get());
    gst_structure_get(gst_event_get_structure(event), "pointer_x", G_TYPE_DOUBLE, &x, "pointer_y", G_TYPE_DOUBLE, &y,
                      nullptr);
    gst_event_unref(event);
    return {x, y};
}

void expect_detection_at([[maybe_unused]] const Harness &harness, [[maybe_unused]] const std::vector<double> &expected)
{
#ifdef HAVE_GST_ANALYTICS
    Buffer frame = make_frame(noise());
    GstAnalyticsODMtd detection;
    gst_analytics_relation_meta_add_od_mtd(gst_buffer_add_analytics_relation_meta(frame.get()),
                                           g_quark_from_string("cat"), object.x, object.y, object.width, object.height,
                                           0.9F, &detection);
    const Buffer output = harness.process(std::move(frame));
    GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(output.get());
    gpointer state = nullptr;
    fail_unless(meta &&
                gst_analytics_relation_meta_iterate(meta, &state, gst_analytics_od_mtd_get_mtd_type(), &detection));
    Rectangle box{};
    gst_analytics_od_mtd_get_location(&detection, &box.x, &box.y, &box.width, &box.height, nullptr);
    EXPECT_WITHIN(compare({1.0 * box.x, 1.0 * box.y, 1.0 * box.width, 1.0 * box.height}, expected), 0, "a detection");
    EXPECT_TEXT(g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&detection)), "cat");
#endif
}

GST_START_TEST(boxes_navigation_and_points_follow)
{
    const MapFile map(64, 48, two_views);
    for (const std::string &line : {std::string("rotation=31 video-direction=horiz"), tilt, pinhole + " rotation=-8",
                                    "remap-location=" + map.path}) {
        Settings settings(line);
        settings.map = line.starts_with("remap") ? map.planes : std::vector<Plane>();
        const Geometry geometry = reference_geometry(video_info(camera), video_info(camera), settings);
        const Harness harness("clconvertscale " + line);
        harness.set_caps(camera, camera);
        Buffer frame = make_frame(noise());
        add_region(frame.get(), object);
        const Buffer output = harness.process(std::move(frame));

        const GstVideoRegionOfInterestMeta *box = gst_buffer_get_video_region_of_interest_meta(output.get());
        fail_unless(box != nullptr);
        EXPECT_WITHIN(compare({1.0 * box->x, 1.0 * box->y, 1.0 * box->w, 1.0 * box->h}, around_object(geometry)), 0,
                      line);
        expect_detection_at(harness, around_object(geometry));
        const std::vector<double> source = listed(geometry.warp->source({12.25, 30.75}));
        EXPECT_WITHIN(compare(way_back(output, 0, 12.25, 30.75), source), 1e-6, line);
        EXPECT_WITHIN(compare(pointer_after(harness, 12.25, 30.75), source), 1e-6, line);
        fail_unless(way_back(output, 1, 1, 1).empty());
        fail_unless(way_back(output, 0, 9.5, 7.5).empty() == !settings.map.empty());
        // The map's seam runs through this box, so that its corners are far from the sides of the result.
        EXPECT_WITHIN(compare(box_back(output, 0, {24, 16, 16, 16}), around_sources(*geometry.warp, {24, 16, 16, 16})),
                      1e-4, line);
        fail_unless(box_back(output, 1, {24, 16, 16, 16}).empty());
        for (const double width : {0.0, -3.0, double{NAN}, double{INFINITY}})
            fail_unless(box_back(output, 0, {24, 16, width, 16}).empty());

        const std::vector<double> m = to_source(output.get());
        if (line.starts_with("rotation"))
            EXPECT_WITHIN(compare({m[0] * 12.25 + m[1] * 30.75 + m[2], m[3] * 12.25 + m[4] * 30.75 + m[5]}, source),
                          1e-9, line);
        else
            fail_unless(std::ranges::count_if(m, [](double number) { return std::isnan(number); }) == 6);
    }
}
GST_END_TEST

GST_START_TEST(the_way_back_goes_through_several_elements)
{
    const Harness harness("clconvertscale" + pinhole + " ! " + camera + " ! clconvertscale" + tilt + " ! " + camera +
                          " ! videoscale ! " + video_caps("NV12", 32, 24) + " ! clconvertscale crop-left=4");
    harness.set_caps(camera, "video/x-raw,format=NV12");
    const Buffer output = harness.process(make_frame(noise()));
    const auto source = [](const std::string &line, Position at) {
        return reference_geometry(video_info(camera), video_info(camera), line).warp->source(at);
    };
    EXPECT_WITHIN(compare(way_back(Buffer(gst_buffer_copy(output.get())), 0, 7, 9),
                          listed(source(pinhole, source(tilt, {22, 18})))),
                  1e-6, "four elements");
    EXPECT_WITHIN(compare(way_back(make_frame(noise()), 0, 7, 9), {7, 9}), 0, "no meta");
    EXPECT_WITHIN(compare(box_back(make_frame(noise()), 0, {7, 9, 3.5, 2}), {7, 9, 3.5, 2}), 0, "no meta");
}
GST_END_TEST

// Noise that differs from noise() in just the samples of the object.
Buffer with_other_object()
{
    Picture picture = noise();
    for (Component &component : picture.components)
        for (int y = object.y / component.y_step; y < (object.y + object.height) / component.y_step; y++)
            for (int x = object.x / component.x_step; x < (object.x + object.width) / component.x_step; x++)
                component.plane.at(x, y) = component.plane.at(x, y) < 128 ? 255 : 0;
    return make_frame(picture);
}

GST_START_TEST(nothing_of_a_mask_gets_through)
{
    const MapFile map(61, 41, two_views);
    // The second lens folds over, and so shows the object more than once.
    const std::string kind = std::array{std::string(), pinhole, fisheye, " remap-location=" + map.path,
                                        std::string(" camera-matrix=<30,30,32,24> distortion=<-0.8,0,0,0>")}[__i__];
    const Harness harness("clconvertscale border-color=0xffe08020" + kind);
    Random random(__i__);
    int shown = 0;
    for (int i = 0; i < 24; i++) {
        const std::string line =
            "method=" + random.pick({"bilinear", "nearest-neighbour", "lanczos", "catrom", "bilinear2"}) +
            " sharpness=" + random.pick({"1", "0.5"}) + " fit=" + random.pick({"stretch", "letterbox", "crop"}) +
            (random.one_in(4) ? " rotation=0" + random.pick({tilt, " perspective=<1,0,-20,0,1,-10,0,0.06,-1>"})
                              : " perspective=<> rotation=" + std::to_string(random.between(1, 359)));
        harness.set_caps(camera, video_caps("NV12", random.between(30, 120), random.between(30, 90), square_pixels));
        const auto output = [&](Buffer frame) {
            return read_picture(harness.process(std::move(frame)).get(), harness.output_info());
        };
        harness.set(line + " masks=<<22,14,16,10>>");
        const Picture masked = output(make_frame(noise()));
        EXPECT_WITHIN(compare(masked, output(with_other_object())), 0, line + kind);
        harness.set("masks=<>");
        const Picture open = output(make_frame(noise()));
        size_t changed = 0;
        for (size_t k = 0; k < open[0].values.size(); k++)
            changed += open[0].values[k] != masked[0].values[k];
        shown += !compare(open, output(with_other_object())).within(0);
        if (__i__ < 3 && line.starts_with("method=bilinear ") && line.find("0.06,-1") == std::string::npos)
            fail_unless(changed < open[0].values.size() / 2, "%s hides far too much", line.c_str());
    }
    fail_unless(shown >= 18, "only %d cases show the object", shown);
}
GST_END_TEST

GST_START_TEST(nor_into_a_turned_region)
{
    const Harness harness(batch + " masks=<<22,14,16,10>>");
    harness.set_caps(camera, "other/tensors");
    const auto tensor = [&](Buffer frame) {
        add_aligned(frame.get(), {4, 4, 40, 24}, "angle=-40");
        add_region(frame.get(), {0, 0, 30, 20});
        return tensor_values(harness.process(std::move(frame)).get(), "float32");
    };
    EXPECT_WITHIN(compare(tensor(make_frame(noise())), tensor(with_other_object())), 0, "masked");
    harness.set("masks=<>");
    fail_if(compare(tensor(make_frame(noise())), tensor(with_other_object())).within(0));
}
GST_END_TEST

// An overlay whose left half is white and whose right half is transparent, on a black frame.
GST_START_TEST(an_overlay_is_warped_with_the_picture)
{
    Picture pixels = flat_picture(overlay_noise(64, 40, 1, false).info, {255, 255, 255, 255});
    for (size_t i = 0; i < pixels[3].values.size(); i++)
        pixels[3].values[i] = i % 64 < 32 ? 255 : 0;
    const std::string line = pinhole + " rotation=30";
    const Harness harness("clconvertscale overlays=" + std::string(__i__ == 0 ? "blend" : "forward") + line);
    harness.set_caps(camera, camera);
    Buffer frame = make_frame(flat_picture(video_info(camera), {16, 128, 128}));
    add_overlay(frame.get(), new_overlay(pixels, {22, 14, 32, 20}));
    const Buffer output(gst_buffer_make_writable(harness.process(std::move(frame)).release()));
    const GstVideoOverlayCompositionMeta *meta = gst_buffer_get_video_overlay_composition_meta(output.get());
    fail_unless((meta != nullptr) == (__i__ == 1));
    GstVideoInfo info = video_info(camera);
    if (GstVideoFrame mapped; meta && gst_video_frame_map(&mapped, &info, output.get(), GST_MAP_READWRITE)) {
        gst_video_overlay_composition_blend(meta->overlay, &mapped);
        gst_video_frame_unmap(&mapped);
    }
    const Picture result = read_picture(output.get(), info);
    const Geometry geometry = reference_geometry(info, info, line);
    for (int y = 0; y < 48; y++) {
        for (int x = 0; x < 64; x++) {
            const auto [u, v] = geometry.warp->source({x + 0.5, y + 0.5});
            const double outside = std::max(std::abs(u - 30) - 8, std::abs(v - 24) - 10);
            if (outside < -1.5 || outside > 1.5)
                fail_unless(std::abs(result[0].at(x, y) - (outside < 0 ? 235 : 16)) <= 2, "%g at %d,%d",
                            result[0].at(x, y), x, y);
        }
    }
}
GST_END_TEST

} // namespace

void add_follower_tests(TCase *tests, TCase *sweeps)
{
    tcase_add_test(tests, a_batch_has_turned_aligned_plain_and_faulty_regions);
    tcase_add_test(tests, a_turned_region_shows_the_same_after_another_element);
    tcase_add_test(tests, boxes_navigation_and_points_follow);
    tcase_add_test(tests, the_way_back_goes_through_several_elements);
    tcase_add_loop_test(tests, an_overlay_is_warped_with_the_picture, 0, 2);
    tcase_add_test(sweeps, regions_under_a_lens_are_in_the_cameras_pixels);
    tcase_add_loop_test(sweeps, nothing_of_a_mask_gets_through, 0, 5);
    tcase_add_test(sweeps, nor_into_a_turned_region);
}

} // namespace warps
