// SPDX-License-Identifier: LGPL-2.1-or-later
#include "expect_error.hpp"
#include "render/program_source.hpp"

using namespace gstcl;
using Plans = WithGStreamer;

namespace {

Picture frame(GstVideoFormat format, Size size, const char *colorimetry = "bt709")
{
    Picture picture = {.format = *video_format(format), .size = size, .cosited_x = true};
    gst_video_colorimetry_from_string(&picture.colorimetry, colorimetry);
    return picture;
}

Plan letterboxed(const Picture &from, const Picture &to, const Options &options = {})
{
    return make_plan(from, to, {place(whole(from.size), {}, {}, Fit::Letterbox, to.size, {})}, false, options);
}

} // namespace

TEST_F(Plans, TheMainJobIsOneLaunch)
{
    EXPECT_EQ(
        to_string(letterboxed(frame(GST_VIDEO_FORMAT_YUY2, {1920, 1080}), frame(GST_VIDEO_FORMAT_NV12, {1280, 720}))),
        "YUY2 1920x1080 bt709 -> NV12 1280x720 bt709: 1920x1080 at (0, 0) -> 1280x720 at (0, 0), 2x2 taps");
}

TEST_F(Plans, AnUnscaledPictureNeedsNoTaps)
{
    const Plan plan = letterboxed(frame(GST_VIDEO_FORMAT_P010_10LE, {64, 48}), frame(GST_VIDEO_FORMAT_NV12, {64, 48}));
    EXPECT_EQ(to_string(plan),
              "P010_10LE 64x48 bt709 -> NV12 64x48 bt709: 64x48 at (0, 0) -> 64x48 at (0, 0), direct, dither");
}

TEST_F(Plans, IdentityMeansThatNoSampleChanges)
{
    const Picture nv12 = frame(GST_VIDEO_FORMAT_NV12, {64, 48});
    Picture centred = nv12;
    centred.cosited_x = false;
    EXPECT_TRUE(letterboxed(nv12, nv12).identity);
    EXPECT_TRUE(letterboxed(nv12, nv12, {.colour = {.linear_light = true}}).identity);
    EXPECT_FALSE(letterboxed(nv12, centred).identity);
    EXPECT_FALSE(letterboxed(nv12, nv12, {.quantizer = 4}).identity);
    EXPECT_FALSE(letterboxed(nv12, frame(GST_VIDEO_FORMAT_NV12, {64, 48}, "1:3:5:1")).identity);
}

TEST_F(Plans, SizesAndMatricesDoNotChangeTheProgram)
{
    for (const Method method : {Method::Bilinear, Method::Lanczos}) {
        const auto source = [method](Size size, const char *colorimetry) {
            const Plan plan = letterboxed(frame(GST_VIDEO_FORMAT_YUY2, {640, 480}),
                                          frame(GST_VIDEO_FORMAT_NV12, size, colorimetry), {.filtering = {method}});
            return program_source(plan.passes[0], plan.options, {}, true);
        };
        const std::string unscaled = source({640, 480}, "bt709");
        EXPECT_TRUE(source({33, 900}, "bt709") == unscaled);
        EXPECT_TRUE(source({320, 240}, "bt601") == unscaled);
    }
}
