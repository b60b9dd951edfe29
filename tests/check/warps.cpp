// SPDX-License-Identifier: LGPL-2.1-or-later
// The pixels of lenses, maps, turns and perspective, and the values that are refused.
#include "check/warps.hpp"

#include <glib/gstdio.h>

#include <algorithm>
#include <cmath>

using namespace support;

namespace warps {

MapFile::MapFile(int width, int height, const std::function<Position(int, int)> &source)
    : planes(2, Plane(width, height))
{
    std::vector<float> numbers;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (const int axis : {0, 1})
                planes[axis].at(x, y) = numbers.emplace_back(source(x, y)[axis]);
    const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (" + std::to_string(height) + ", " +
                               std::to_string(width) + ", 2), }\n";
    gchar *name = nullptr;
    g_close(g_file_open_tmp("map-XXXXXX.npy", &name, nullptr), nullptr);
    path = Owned<gchar>(name).get();
    std::string bytes = std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(header.size()) + '\0' + header;
    bytes.append(reinterpret_cast<const char *>(numbers.data()), sizeof(float) * numbers.size());
    fail_unless(g_file_set_contents(path.c_str(), bytes.data(), std::ssize(bytes), nullptr));
}

MapFile::~MapFile()
{
    g_remove(path.c_str());
}

Position two_views(int x, int y)
{
    if (x % 17 == 9 && y % 5 == 2)
        return {NAN, 3};
    if (y == 20 && x < 8)
        return {x % 2 ? INFINITY : -1e30, -1};
    return x < 30 ? Position{1.1 * x - 2 + std::sin(y), 1.2 * y + 0.03 * x}
                  : Position{96.3 - 1.1 * x, 0.9 * y + std::cos(x / 3.0)};
}

namespace {

// A sample that is as near to two of the input's as a float can tell may take either.
void expect_like_reference(const Harness &harness, const std::string &input, const Settings &settings,
                           const std::string &what)
{
    const Picture picture = noise_picture(video_info(input), 1);
    Buffer frame = make_frame(picture);
    if (settings.crop_meta)
        add_crop_meta(frame.get(), *settings.crop_meta);
    const Buffer output = harness.process(std::move(frame));
    const Picture actual = read_picture(output.get(), harness.output_info());
    Picture expected = reference_convert(picture, actual.info, settings);
    int ties = settings.text("method", "") == "nearest-neighbour" ? 2 : 0;
    for (size_t c = 0; c < actual.components.size(); c++)
        for (size_t i = 0; i < actual[c].values.size(); i++)
            if (std::abs(actual[c].values[i] - expected[c].values[i]) > 1 && ties-- > 0)
                expected[c].values[i] = actual[c].values[i];
    EXPECT_WITHIN(compare(actual, expected), 1, what);
    fail_unless(spoiled_padding(output.get(), actual.info) == 0, "%s", what.c_str());
}

std::string random_framing(Random &random)
{
    return " video-direction=" + random.pick({"identity", "180", "horiz", "vert"}) +
           " rotation=" + random.pick({"90", "-180", std::to_string(random.between(-40000, 40000) / 97.0)}) +
           " fit=" + random.pick({"stretch", "letterbox", "letterbox-top-left", "crop"}) +
           " crop-rect=" + random.pick({"<>", "<>", "<2.5,1.25,48,34.5>"}) + " crop-left=" + random.pick({"0", "5"});
}

// One element, so that each kind of warp is compiled twice: with two taps, and wide.
GST_START_TEST(each_kind_of_warp_with_each_method)
{
    const MapFile map(61, 41, two_views);
    const std::string kind = std::array{std::string(), pinhole, fisheye, " remap-location=" + map.path}[__i__];
    const Harness harness("clconvertscale border-color=0xff2080c0" + kind, padded_downstream());
    Random random(__i__);
    for (const std::string &method : all_methods()) {
        for (const std::string &framing : {random_framing(random) + " perspective=<>",
                                           " video-direction=identity rotation=0 crop-rect=<> crop-left=0" + tilt}) {
            const std::string line =
                "border-color=0xff2080c0 method=" + method + " sharpness=" + random.pick({"1", "0.7", "1.4"}) +
                " envelope=" + random.pick({"2", "3"}) + " sharpen=" + random.pick({"0", "0.2"}) + framing;
            const std::string output = video_caps("NV12", random.between(9, 90), random.between(9, 60), square_pixels);
            harness.set(line);
            harness.set_caps(camera, output);
            Settings settings(line + kind);
            settings.map = __i__ == 3 ? map.planes : std::vector<Plane>();
            if (random.one_in(3))
                settings.crop_meta = {3, 2, 60, 44};
            expect_like_reference(harness, camera, settings, line + kind + " to " + output);
        }
    }
}
GST_END_TEST

GST_START_TEST(other_readers_and_writers)
{
    const std::array<Job, 8> jobs = {{
        {"clconvertscale" + pinhole, video_caps("YUY2", 63, 47), video_caps("NV12", 63, 47, ",colorimetry=bt709")},
        {"clconvertscale video-direction=90r rotation=21", video_caps("RGB", 63, 47),
         video_caps("UYVY", 49, 61, square_pixels)},
        {"clconvertscale video-direction=ul-lr rotation=21 method=catrom border-color=0x40ff0000",
         video_caps("A420", 63, 47), video_caps("RGBA", 29, 31, square_pixels)},
        {"clconvertscale" + tilt, video_caps("P010_10LE", 64, 48), video_caps("I420_10LE", 64, 48)},
        {"clconvertscale method=lanczos" + fisheye, video_caps("NV12_4L4", 64, 48), video_caps("Y41B", 40, 30)},
        {"clconvertscale" + pinhole, bayer_caps("grbg", 64, 48), video_caps("RGB", 64, 48)},
        {"clconvertscale gamma-mode=remap crop-left=7 crop-top=3 rotation=33", camera,
         video_caps("NV12", 57, 45, square_pixels)},
        {"clconvertscale rotation=80 fit=stretch", video_caps("GRAY8", 2, 1),
         video_caps("GRAY8", 19, 7, square_pixels)},
    }};
    EXPECT_RIGHT_PIXELS(jobs.at(__i__));
}
GST_END_TEST

GST_START_TEST(a_map_sets_the_size_and_a_nan_is_one_pixel_of_border)
{
    const MapFile map(61, 41, two_views);
    const Harness harness("clconvert border-color=0xffffffff remap-location=" + map.path, padded_downstream());
    harness.set_caps(camera, "video/x-raw,format=NV12");
    Settings settings("border-color=0xffffffff");
    settings.map = map.planes;
    expect_like_reference(harness, camera, settings, "a map");
    const Picture output = harness.convert(flat_picture(video_info(camera), {50, 128, 128}));
    fail_unless(output.info.width == 61 && output.info.height == 41);
    for (int y = 6; y <= 8; y++)
        for (int x = 8; x <= 10; x++)
            ck_assert_int_eq(output[0].at(x, y), x == 9 && y == 7 ? 235 : 50);
}
GST_END_TEST

// A view from above of a camera at (31.5, 30) whose horizon is its row 12. Only the rows before the camera see ground.
GST_START_TEST(what_lies_behind_the_camera_is_border)
{
    Picture scene = flat_picture(video_info(camera), {80, 128, 128});
    std::fill_n(scene[0].values.begin(), 64 * 12, 200);
    const Harness harness("clconvertscale");
    harness.set_caps(camera, camera);
    // The matrix and its negative. OpenCV makes the last number 1, which puts the sky on the positive side.
    for (const std::string matrix : {"<3,31.5,-472.5,0,30,-460,0,1,-12>", "<-3,-31.5,472.5,0,-30,460,0,-1,12>"}) {
        harness.set("perspective=" + matrix);
        const Picture above = harness.convert(scene);
        fail_unless(above[0].at(31, 5) == 80 && above[0].at(31, 20) == 80, "%s", matrix.c_str());
        for (int i = 64 * 31; i < 64 * 48; i++)
            fail_unless(above[0].values[i] == 16, "%s shows %g", matrix.c_str(), above[0].values[i]);
    }
}
GST_END_TEST

// The kernel and the host's search for a mask's place each have the formulas.
GST_START_TEST(a_mask_follows_a_thin_prism_and_a_tilted_sensor)
{
    const Harness harness("clconvertscale masks=<<44,30,6,6>> camera-matrix=<47,45,31.2,24.1> "
                          "distortion=<-0.2,0.05,0,0,0,0,0,0,0.2,0.1,-0.3,0.1,0.3,-0.4>");
    harness.set_caps(camera, camera);
    Picture scene = flat_picture(video_info(camera), {80, 128, 128});
    for (int i = 0; i < 36; i++)
        scene[0].at(44 + i % 6, 30 + i / 6) = 200;
    const auto brightest = [&] { return std::ranges::max(harness.convert(scene)[0].values); };
    fail_unless_equals_int(brightest(), 80);
    harness.set("masks=<>");
    fail_unless_equals_int(brightest(), 200);
}
GST_END_TEST

GST_START_TEST(a_strong_reduction_with_a_wide_method_does_not_alias)
{
    const std::string fine = video_caps("NV12", 600, 600);
    Picture stripes = flat_picture(video_info(fine), {0, 128, 128});
    for (size_t i = 0; i < stripes[0].values.size(); i++)
        stripes[0].values[i] = (i % 600 + i / 600) % 4 < 2 ? 28 : 228;
    const Harness harness("clconvertscale rotation=17");
    harness.set_caps(fine, video_caps("NV12", 46, 46));
    for (const std::string method : {"bilinear", "bilinear2", "catrom", "lanczos"}) {
        harness.set("method=" + method);
        const Picture output = harness.convert(stripes);
        double worst = 0;
        for (int y = 10; y < 36; y++)
            for (int x = 10; x < 36; x++)
                worst = std::max(worst, std::abs(output[0].at(x, y) - 128));
        fail_unless(method == "bilinear" ? worst > 50 : worst <= 1, "%s is off by %g", method.c_str(), worst);
    }
}
GST_END_TEST

GST_START_TEST(new_numbers_need_no_compiler)
{
    const auto programs = [](const Harness &harness) {
        return harness.count("programs-built") + harness.count("programs-loaded");
    };
    const std::vector<std::vector<std::string>> runs = {
        {"rotation=-3", "rotation=0", "rotation=90", "rotation=0" + tilt, "perspective=<> rotation=-7207"},
        {pinhole, "distortion=<0.1,0,0,0>", "distortion=<>", "new-camera-matrix=<20,20,30,20> rotation=5",
         "rotation=0" + tilt}};
    for (const std::vector<std::string> &changes : runs) {
        const Harness harness("clconvertscale disable-passthrough=true", padded_downstream());
        harness.set_caps(camera, camera);
        std::string line;
        guint64 first = 0;
        for (const std::string &change : changes) {
            harness.set(change);
            expect_like_reference(harness, camera, line.append(" ").append(change), change);
            first = change == changes.front() ? programs(harness) : first;
            // Without an angle there is no warp, and so one plain kernel.
            ck_assert_uint_le(programs(harness), first + 1);
        }
        fail_unless(harness.warnings().empty(), "%s", harness.messages().c_str());
    }
}
GST_END_TEST

// Under Oclgrind, in tests/check/kernels.cpp, such numbers are also seen to read nothing outside the frame.
GST_START_TEST(absurd_numbers_give_a_frame)
{
    const Harness harness("clconvertscale" + pinhole, padded_downstream());
    harness.set_caps(camera, camera);
    for (const char *values : {"distortion=<1e9,-1e9,1e9,1e9,1e9,-1,0,0>", "new-camera-matrix=<1e-9,1e9,-1e9,1e9>",
                               "camera-matrix=<1e9,1e-9,32,24> perspective=<1e90,0,0,0,1e-90,0,1,1,1e-30>",
                               "new-camera-matrix=<> perspective=<1,0,0,0,1,0,0,0.125,-1>"}) {
        harness.set(values + std::string(" masks=<<9,9,9,9>>"));
        Buffer frame = make_frame(noise_picture(video_info(camera), 1));
        add_region(frame.get(), {9, 9, 9, 9});
        fail_unless(spoiled_padding(harness.process(std::move(frame)).get(), video_info(camera)) == 0);
        fail_unless(harness.warnings().empty(), "%s", harness.messages().c_str());
    }
}
GST_END_TEST

GST_START_TEST(bad_values_are_refused_by_name)
{
    const MapFile map(4, 4, two_views);
    const std::string lens = "camera-matrix=<50,50,32,24> ";
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"perspective=<1,2,3,2,4,6,0,0,1>", "perspective is singular"},
        {"perspective=<0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9>", "perspective is singular"},
        {"perspective=<a,b,c,d,e,f,g,h,i>", "perspective is singular, or not all numbers"},
        {"perspective=<1,0,0,0,1,0>", "perspective has the length 6"},
        {"camera-matrix=<50,0,0,0,50,0,32,24,1>", "has to be transposed"},
        {"camera-matrix=<0,50,32,24>", "camera-matrix is singular"},
        {lens + "new-camera-matrix=<1,2,3>", "new-camera-matrix has the length 3"},
        {lens + "distortion=<1,2,3,4,5,6>", "distortion has the length 6"},
        {lens + "lens-model=fisheye distortion=<1,2,3,4,5>", "distortion has the length 5"},
        {"distortion=<1,2,3,4>", "distortion means nothing without camera-matrix"},
        {lens + "remap-location=" + map.path, "camera-matrix and remap-location"},
        {"remap-location=" + map.path + ".missing", ".missing cannot be opened"},
        {std::string("remap-location=") + g_get_tmp_dir(), "no ordinary file"},
        {"rotation=5 crop-rect=<70,0,9,9>", "crop-rect shows nothing"}};
    for (const auto &[values, words] : cases)
        EXPECT_MENTION(errors_of({"clconvertscale " + values, camera, camera}), words);
    EXPECT_MENTION(errors_of({"cltensor max-regions=2" + tilt, camera, "other/tensors"}),
                   "perspective and max-regions");
}
GST_END_TEST

GST_START_TEST(while_playing_a_bad_value_leaves_the_last_good_one)
{
    const Harness harness("clconvertscale" + tilt, padded_downstream());
    harness.set_caps(camera, camera);
    for (const char *change : {"", "perspective=<0,0,0,0,0,0,0,0,0>", "crop-left=4"}) {
        harness.set(change);
        expect_like_reference(harness, camera, tilt, change);
    }
    EXPECT_MENTION(harness.warnings(), "Keeping the last good value of perspective");
    EXPECT_MENTION(harness.warnings(), "perspective replaces the crop");
}
GST_END_TEST

} // namespace
} // namespace warps

static Suite *warps_suite()
{
    using namespace warps;
    const auto [suite, tests] = new_suite("warps");
    TCase *sweeps = tcase_create("sweeps");
    tcase_set_timeout(sweeps, 0);
    suite_add_tcase(suite, sweeps);
    tcase_add_loop_test(sweeps, each_kind_of_warp_with_each_method, 0, 4);
    tcase_add_loop_test(sweeps, other_readers_and_writers, 0, 8);
    tcase_add_test(sweeps, a_strong_reduction_with_a_wide_method_does_not_alias);
    tcase_add_test(tests, a_map_sets_the_size_and_a_nan_is_one_pixel_of_border);
    tcase_add_test(tests, what_lies_behind_the_camera_is_border);
    tcase_add_test(tests, a_mask_follows_a_thin_prism_and_a_tilted_sensor);
    tcase_add_test(tests, new_numbers_need_no_compiler);
    tcase_add_test(tests, absurd_numbers_give_a_frame);
    tcase_add_test(tests, bad_values_are_refused_by_name);
    tcase_add_test(tests, while_playing_a_bad_value_leaves_the_last_good_one);
    add_follower_tests(tests, sweeps);
    return suite;
}

GST_CHECK_MAIN(warps)
