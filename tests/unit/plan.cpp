// SPDX-License-Identifier: LGPL-2.1-or-later
#include "expect_error.hpp"
#include "nodes/convert/converter.hpp"
#include "nodes/paint/masks.hpp"

#include <set>

using namespace gstcl;
using Plans = WithGStreamer;

namespace {

constexpr std::array all_kinds = {KernelKind::Portable, KernelKind::Cpu, KernelKind::Mobile, KernelKind::Desktop};

Picture frame(GstVideoFormat format, Size size, const char *colorimetry = "bt709")
{
    Picture picture = {.format = *video_format(format), .size = size, .cosited_x = true};
    gst_video_colorimetry_from_string(&picture.colorimetry, colorimetry);
    return picture;
}

Scene letterboxed(const Picture &from, const Picture &to, const Options &options = {})
{
    return {from, to, {place(whole(from.size), {}, {}, Fit::Letterbox, to.size, {})}, false, options};
}

std::shared_ptr<const Step> only_step(const Scene &scene)
{
    const std::vector<Step> steps = steps_of(scene);
    EXPECT_EQ(steps.size(), 1);
    return std::make_shared<const Step>(steps.front());
}

std::string plan_of(const Scene &scene, const DeviceTraits &traits = {KernelKind::Mobile})
{
    const auto step = only_step(scene);
    return to_string(*step, passes_of(step, traits).front());
}

// What one frame of a scene needs on a kind of device.
struct Planned {
    Planned(const Scene &scene, KernelKind kind, int alignment = 64) : context{{kind}}, planner(context)
    {
        const auto planes = [alignment](const Picture &picture) {
            return Planes({}, packed_layout(picture.format, picture.size, alignment));
        };
        converter.add(planner, std::make_shared<const Scene>(scene), planes(scene.source), planes(scene.target));
    }

    // Nodes with one signature have one kernel.
    std::vector<std::string> signatures() const
    {
        std::vector<std::string> all;
        for (const Node &node : planner.plan().nodes)
            all.push_back(node.spec.signature());
        return all;
    }

    size_t largest_resource() const
    {
        size_t bytes = 0;
        for (const Node &node : planner.plan().nodes)
            for (const KernelSpec::Value &value : node.spec.values())
                if (const auto *resource = std::get_if<Resource>(&value.argument))
                    bytes = std::max(bytes, resource->bytes);
        return bytes;
    }

    Planner::Context context;
    Converter converter;
    Planner planner;
};

Picture mosaic(Size size)
{
    return {.format = bayer_format("rggb").value_or(PixelFormat{}), .size = size};
}

} // namespace

TEST_F(Plans, TheMainJobIsOneLaunch)
{
    const Scene scene =
        letterboxed(frame(GST_VIDEO_FORMAT_YUY2, {1920, 1080}), frame(GST_VIDEO_FORMAT_NV12, {1280, 720}));
    EXPECT_EQ(plan_of(scene),
              "YUY2 1920x1080 bt709 -> NV12 1280x720 bt709: 1920x1080 at (0, 0) -> 1280x720 at (0, 0), 2x2 taps");
    for (const KernelKind kind : all_kinds)
        EXPECT_EQ(Planned(scene, kind).signatures().size(), 1) << to_string(kind);
    EXPECT_EQ(to_string(Planned(scene, KernelKind::Portable).planner.plan()), "gstcl_portable_kernel 640x360x1\n");
}

TEST_F(Plans, SpareSlotsAreOneLaunch)
{
    const Picture slot = {tensor_format(SampleType::Float32, ChannelOrder::Rgb, true), {32, 32}};
    Scene scene = {frame(GST_VIDEO_FORMAT_NV12, {64, 48}),
                   slot,
                   std::vector<Placement>(64),
                   false,
                   {.filtering = {Method::PillowBilinear}, .tensor = Normalisation(), .batch = true}};
    for (const KernelKind kind : all_kinds)
        EXPECT_EQ(Planned(scene, kind).signatures().size(), 1) << to_string(kind);
    const size_t one_region =
        Planned({scene.source, slot, {{whole({64, 48}), whole(slot.size)}}, false, scene.options}, KernelKind::Mobile)
            .signatures()
            .size();
    scene.placements[0] = {whole({64, 48}), whole(slot.size)};
    EXPECT_EQ(Planned(scene, KernelKind::Mobile).signatures().size(), one_region + 1);
}

TEST_F(Plans, AnUnscaledPictureNeedsNoTaps)
{
    EXPECT_EQ(plan_of(letterboxed(frame(GST_VIDEO_FORMAT_P010_10LE, {64, 48}), frame(GST_VIDEO_FORMAT_NV12, {64, 48}))),
              "P010_10LE 64x48 bt709 -> NV12 64x48 bt709: 64x48 at (0, 0) -> 64x48 at (0, 0), direct, dither");
}

TEST_F(Plans, AWideFilterIsTwoPasses)
{
    const Scene scene = letterboxed(frame(GST_VIDEO_FORMAT_NV12, {3840, 2160}),
                                    frame(GST_VIDEO_FORMAT_NV12, {1280, 720}), {.filtering = {Method::Lanczos}});
    EXPECT_TRUE(plan_of(scene).ends_with(", 11x11 taps in two passes")) << plan_of(scene);
    EXPECT_TRUE(plan_of(scene, {KernelKind::Portable}).ends_with(", 11x11 taps in two passes, portable"));
}

TEST_F(Plans, OnlyFastPrecisionTakesTheTextureUnit)
{
    const Picture from = frame(GST_VIDEO_FORMAT_YUY2, {64, 48});
    const Picture to = frame(GST_VIDEO_FORMAT_NV12, {32, 24});
    const DeviceTraits with_views = {.kind = KernelKind::Mobile, .image_views = true};
    EXPECT_TRUE(plan_of(letterboxed(from, to), with_views).ends_with("taps"));
    EXPECT_TRUE(plan_of(letterboxed(from, to, {Precision::Fast})).ends_with("taps"));
    EXPECT_TRUE(plan_of(letterboxed(from, to, {Precision::Fast}), with_views).ends_with("taps, textured"));
}

TEST_F(Plans, IdentityMeansThatNoSampleChanges)
{
    const Picture nv12 = frame(GST_VIDEO_FORMAT_NV12, {64, 48});
    Picture centred = nv12;
    centred.cosited_x = false;
    EXPECT_TRUE(is_identity(letterboxed(nv12, nv12)));
    EXPECT_TRUE(is_identity(letterboxed(nv12, nv12, {.colour = {.linear_light = true}})));
    EXPECT_FALSE(is_identity(letterboxed(nv12, centred)));
    EXPECT_FALSE(is_identity(letterboxed(nv12, nv12, {.quantizer = 4})));
    EXPECT_FALSE(is_identity(letterboxed(nv12, frame(GST_VIDEO_FORMAT_NV12, {64, 48}, "1:3:5:1"))));
}

// The frames are too small for blocks, which tests/check/blocks.cpp takes through a zoom.
TEST_F(Plans, AZoomKeepsItsKernels)
{
    for (const KernelKind kind : all_kinds) {
        for (const Method method : {Method::Bilinear, Method::Lanczos}) {
            const auto kernels = [&](const Rect &region) {
                const Picture to = frame(GST_VIDEO_FORMAT_NV12, {240, 180});
                const Scene scene = {frame(GST_VIDEO_FORMAT_YUY2, {480, 360}),
                                     to,
                                     {{region, whole(to.size)}},
                                     false,
                                     {.filtering = {method}}};
                const std::vector<std::string> all = Planned(scene, kind).signatures();
                return std::set(all.begin(), all.end());
            };
            EXPECT_TRUE(kernels({1, 1, 479, 359}) == kernels({150, 101, 114, 73})) << to_string(kind);
        }
    }
}

TEST_F(Plans, WithoutAMatrixAMosaicKeepsItsValuesAtAnySize)
{
    for (const Size size : {Size{64, 48}, Size{32, 24}}) {
        const Scene scene = letterboxed(mosaic({64, 48}), frame(GST_VIDEO_FORMAT_Y444, size),
                                        {.colour = {.matrix_mode = GST_VIDEO_MATRIX_MODE_NONE}});
        const std::array<double, 4> developed = {0.25, 0.5, 0.75, 1};
        auto colour = developed;
        for (const Step &step : steps_of(scene)) {
            // A writer takes values from 0 to 1, and the next step reads them as codes.
            for (int c = 0; step.sampled.format.sample_type == SampleType::Video && c < 3; c++)
                colour[c] *= UINT16_MAX;
            colour = step.operate(colour);
        }
        for (int c = 0; c < 3; c++)
            EXPECT_NEAR(colour[c], developed[c], 1.0 / 255) << to_string(size);
    }
}

TEST_F(Plans, ThePixelatedBlocksOfAMaskTurnWithAWarp)
{
    const Picture square = frame(GST_VIDEO_FORMAT_GRAY8, {200, 200});
    Scene scene = letterboxed(square, square);
    const std::vector<Rect> mask = {{20, 50, 128, 16}};
    EXPECT_EQ(to_string(MaskReach(scene).covers_of(mask, false).at(0).blocks), "8x1");
    scene.placements[0].warp = std::make_shared<const Warp>(Warp{{{0, 1, 0, -1, 0, 200, 0, 0, 1}}});
    EXPECT_EQ(to_string(MaskReach(scene).covers_of(mask, false).at(0).blocks), "1x8");
}

TEST_F(Plans, ABalanceChangesNeitherAScalingKernelNorWhatIsRead)
{
    const GstVideoFormat formats[] = {GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_GRAY8};
    for (const GstVideoFormat from : formats) {
        for (const GstVideoFormat to : formats) {
            const Scene plain = letterboxed(frame(from, {64, 48}), frame(to, {40, 30}));
            for (const Balance &balance : {Balance{0.1, 1.2, 0.3, 0.5}, Balance{0, 0, 0, 0}}) {
                const Scene balanced = letterboxed(plain.source, plain.target, {.colour = {.balance = balance}});
                EXPECT_TRUE(Planned(plain, KernelKind::Mobile).signatures() ==
                            Planned(balanced, KernelKind::Mobile).signatures());
                for (const bool chroma : {false, true})
                    EXPECT_EQ(only_step(balanced)->inputs(chroma), only_step(plain)->inputs(chroma));
            }
        }
    }
}

TEST_F(Plans, LinearLightHasFloatsOnlyWhere16BitsAreTooFew)
{
    const auto formats_of = [](GstVideoFormat format, const char *colorimetry) {
        std::string names;
        for (Step &step :
             steps_of(letterboxed(frame(format, {64, 48}, colorimetry), frame(format, {32, 24}, colorimetry),
                                  {.filtering = {Method::Lanczos}, .colour = {.linear_light = true}})))
            names += concat(step.target.format.name,
                            passes_of(std::make_shared<const Step>(step), {KernelKind::Mobile}).front().is_fast()
                                ? "; "
                                : ", portable; ");
        return names;
    };
    EXPECT_EQ(formats_of(GST_VIDEO_FORMAT_RGBA, "sRGB"), "16-bit RGBA; RGBA; ");
    EXPECT_EQ(formats_of(GST_VIDEO_FORMAT_P010_10LE, "bt709"), "16-bit RGB; 16-bit RGB; P010_10LE; ");
    EXPECT_EQ(formats_of(GST_VIDEO_FORMAT_P010_10LE, "bt2100-pq"), "float RGB; 16-bit RGB, portable; P010_10LE; ");
}

// Filtering the wrong axis first makes a picture of the longer width times the longer height.
TEST_F(Plans, MemoryKeepsInStepWithThePixelsOfExtremeShapes)
{
    const std::pair<Size, Size> shapes[] = {
        {{1920, 1080}, {32768, 2}}, {{32768, 1}, {1, 32768}}, {{2, 32768}, {32768, 2}}};
    for (const auto &[from, to] : shapes) {
        for (const KernelKind kind : {KernelKind::Portable, KernelKind::Mobile}) {
            const Scene scene = {frame(GST_VIDEO_FORMAT_GRAY8, from),
                                 frame(GST_VIDEO_FORMAT_GRAY8, to),
                                 {{whole(from), whole(to)}},
                                 false,
                                 {.filtering = {.method = Method::Lanczos, .sharpness = 0.5, .envelope = 5}}};
            EXPECT_LT(Planned(scene, kind).largest_resource(), 16 << 20) << plan_of(scene);
        }
    }
}
