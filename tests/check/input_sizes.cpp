// SPDX-License-Identifier: LGPL-2.1-or-later
// Geometry in input pixels, when the input changes size or an element upstream could resize it.
#include "check/expect.hpp"
#include "support/reference_layers.hpp"

using namespace support;

namespace {

const std::string small = video_caps("NV12", 64, 48, square_pixels), large = video_caps("NV12", 128, 96, square_pixels);

// The output has to be the input, but for black in these rectangles.
void expect_hidden(const Harness &harness, const std::string &input, const std::vector<Rectangle> &hidden)
{
    harness.set_caps(input, "video/x-raw");
    const Picture picture = noise_picture(video_info(input), 1);
    Picture expected = picture;
    for (const Rectangle &rectangle : hidden)
        reference_fill(expected, rectangle, 0xff000000);
    EXPECT_WITHIN(compare(harness.convert(picture), expected), 0.51, input);
}

GST_START_TEST(masks_scale_from_the_reference_size)
{
    const Harness harness("clconvertscale masks=<<20,12,16,8>> reference-size=<64,48>");
    expect_hidden(harness, large, {{40, 24, 32, 16}});
    expect_hidden(harness, small, {{20, 12, 16, 8}});
    expect_hidden(harness, video_caps("NV12", 32, 24), {{10, 6, 8, 4}});
    fail_unless(harness.warnings().empty(), "%s", harness.messages().c_str());
    expect_hidden(harness, video_caps("NV12", 128, 48), {{40, 12, 32, 8}});
    EXPECT_MENTION(harness.warnings(), "another shape");
}
GST_END_TEST

GST_START_TEST(without_one_a_mask_hides_both_places_until_it_is_set_again)
{
    const Harness harness("clconvertscale masks=<<20,12,16,8>>");
    expect_hidden(harness, small, {{20, 12, 16, 8}});
    expect_hidden(harness, large, {{20, 12, 16, 8}, {40, 24, 32, 16}});
    EXPECT_MENTION(harness.warnings(), "reference-size=<64,48>");
    harness.set("method=nearest-neighbour");
    gst_element_set_state(harness.element(), GST_STATE_NULL);
    gst_element_set_state(harness.element(), GST_STATE_PLAYING);
    gst_harness_push_event(harness.get(), gst_event_new_stream_start("again"));
    expect_hidden(harness, video_caps("NV12", 32, 24), {{20, 12, 12, 8}, {10, 6, 8, 4}});
    expect_hidden(harness, small, {{20, 12, 16, 8}});
    expect_hidden(harness, large, {{20, 12, 16, 8}, {40, 24, 32, 16}});
    harness.set("masks=<<20,12,16,8>>");
    expect_hidden(harness, large, {{20, 12, 16, 8}});
}
GST_END_TEST

GST_START_TEST(a_bad_value_parts_no_mask_from_its_reference_size)
{
    EXPECT_MENTION(errors_of({"clconvertscale reference-size=<64>", small, small}), "reference-size is no size");
    const Harness harness("clconvertscale");
    expect_hidden(harness, large, {});
    harness.set("masks=<<20,12,16,8>> reference-size=<64,48> crop-left=999");
    expect_hidden(harness, large, {{40, 24, 32, 16}});
    harness.set("crop-left=0 reference-size=<0,0>");
    expect_hidden(harness, large, {{40, 24, 32, 16}});
    EXPECT_MENTION(harness.warnings(), "last good value of reference-size");

    harness.set("masks=<> reference-size=<64,48> crop-left=20");
    const Picture picture = noise_picture(video_info(large), 1);
    EXPECT_WITHIN(harness.measure(picture, "crop-left=40"), 0.51, "a scaled crop");
    harness.set("reference-size=<16,12>");
    EXPECT_WITHIN(harness.measure(picture, "crop-left=40"), 0.51, "a crop that would leave nothing");
}
GST_END_TEST

// Each kind of geometry as measured at 64x48, the same in the pixels of 128x96, and its name in a warning.
const std::array<std::array<std::string, 3>, 5> kinds = {{
    {"crop-left=6 crop-bottom=4", "crop-left=12 crop-bottom=8", "the crop"},
    {"crop-rect=<4.25,2.25,40,30>", "crop-rect=<8.5,4.5,80,60>", "crop-rect"},
    {"converter-config=c,GstVideoConverter.src-x=8", "crop-left=16", "source rectangle"},
    {"camera-matrix=<47,45,31,24> distortion=<-0.2,0.05,0,0> crop-top=4",
     "camera-matrix=<94,90,62.5,48.5> distortion=<-0.2,0.05,0,0> crop-top=8", "camera-matrix"},
    {"perspective=<1,0,2,0,1,-4,0.004,0,1>", "perspective=<0.5,0,1.75,0,0.5,-4.25,0.002,0,0.999>", "perspective"},
}};

GST_START_TEST(other_geometry_scales_or_warns)
{
    const auto &[measured, scaled, name] = kinds.at(__i__);
    const Picture picture = noise_picture(video_info(large), 1);
    const Harness harness("clconvertscale reference-size=<64,48> " + measured);
    harness.set_caps(small, small);
    harness.set_input_caps(large);
    EXPECT_WITHIN(harness.measure(picture, scaled), 1, measured);
    fail_unless(harness.warnings().empty(), "%s", harness.messages().c_str());

    const Harness stale("clconvertscale " + measured);
    stale.set_caps(small, small);
    fail_unless(stale.warnings().empty(), "%s", stale.messages().c_str());
    stale.set_input_caps(large);
    EXPECT_MENTION(stale.warnings(), name + " (set for 64x48)");
}
GST_END_TEST

GST_START_TEST(the_output_has_the_size_of_the_scaled_crop)
{
    for (const std::string element : {"clconvert", "clconvertscale"}) {
        for (const auto &[values, width, height] :
             {std::tuple(kinds[0][0], 116, 88), {kinds[1][0], 80, 60}, {kinds[4][0], 64, 48}}) {
            const Harness harness(element + " reference-size=<64,48> " + values);
            harness.set_caps(large, "video/x-raw");
            fail_unless(harness.output_info().width == width && harness.output_info().height == height, "%s %s",
                        element.c_str(), values.c_str());
        }
    }
}
GST_END_TEST

GstVideoInfo input_of(const Harness &harness, const char *name)
{
    const Owned<GstPad> pad(gst_element_get_static_pad(harness.element(name), "sink"));
    return video_info(Caps(gst_pad_get_current_caps(pad.get())).get());
}

GST_START_TEST(nothing_upstream_takes_over_the_resize)
{
    for (const std::string before : {"cldeinterlace", "clconvertscale", "videoscale", "videoconvert ! videoscale"}) {
        for (const std::string values : {"masks=<<40,24,32,16>>", "crop-rect=<0,0,64,48>", "crop-left=8"}) {
            for (const std::string &after :
                 {"clconvertscale name=ours " + values, "clconvert name=ours " + values + " ! videoscale"}) {
                const Harness harness(before + " ! " + after);
                harness.set_caps(large, small);
                fail_unless(input_of(harness, "ours").width == 128, "%s ! %s", before.c_str(), after.c_str());
            }
        }
    }
}
GST_END_TEST

// Otherwise a camera would be opened anew, at another size, by the first zoom or mask.
GST_START_TEST(geometry_that_is_set_while_playing_keeps_the_size_that_it_was_set_for)
{
    const Harness harness("videoscale ! clconvertscale name=ours");
    harness.set_caps(large, small);
    const Picture picture = noise_picture(video_info(large), 1);
    harness.convert(picture);
    const int width = input_of(harness, "ours").width;
    set_properties(harness.element("ours"), "masks=<<20,12,16,8>>");
    for (int frame = 0; frame < 3; frame++) {
        harness.convert(picture);
        fail_unless_equals_int(input_of(harness, "ours").width, width);
    }
}
GST_END_TEST

GST_START_TEST(our_elements_keep_the_size_if_downstream_admits_it)
{
    const std::string identity = "clkernel source=\"float4 process(Input in, int2 at) { return read_pixel(in, at); }\"";
    for (const std::string &element : {std::string("clconvertscale"), std::string("cldeinterlace"), identity}) {
        const Harness harness(element + " ! videoscale name=scaler");
        harness.set_caps(small, large);
        fail_unless(input_of(harness, "scaler").width == 64, "%s", element.c_str());
    }
}
GST_END_TEST

Suite *input_sizes_suite()
{
    const auto [suite, tests] = new_suite("input_sizes");
    tcase_add_test(tests, masks_scale_from_the_reference_size);
    tcase_add_test(tests, without_one_a_mask_hides_both_places_until_it_is_set_again);
    tcase_add_test(tests, a_bad_value_parts_no_mask_from_its_reference_size);
    tcase_add_test(tests, the_output_has_the_size_of_the_scaled_crop);
    tcase_add_test(tests, nothing_upstream_takes_over_the_resize);
    tcase_add_test(tests, geometry_that_is_set_while_playing_keeps_the_size_that_it_was_set_for);
    tcase_add_test(tests, our_elements_keep_the_size_if_downstream_admits_it);
    TCase *sweeps = tcase_create("sweeps");
    tcase_set_timeout(sweeps, 0);
    suite_add_tcase(suite, sweeps);
    tcase_add_loop_test(sweeps, other_geometry_scales_or_warns, 0, kinds.size());
    return suite;
}

} // namespace

GST_CHECK_MAIN(input_sizes)
