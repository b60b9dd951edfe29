// SPDX-License-Identifier: LGPL-2.1-or-later
// A general kernel depends on formats, filters and alignment but not on sizes, so small frames through the real element
// build just those that a pipeline will ask for.
#include "precompile.hpp"

#include "bench.hpp"
#include "image/frame_layout.hpp"
#include "opencl/binary_cache.hpp"
#include "support/error.hpp"

#include <gst/video/video.h>

#include <algorithm>

namespace gstcl::doctor {
namespace {

constexpr Size input_size = {256, 160};
constexpr Size aligned_size = {192, 128};
// A GPU has other kernels for rows that are aligned only to words, and for the pixels at their ends.
constexpr Size unaligned_size = {214, 120};

struct SampleJob {
    Size output;
    const char *properties = "";
    bool has_overlay = false;
};

constexpr SampleJob sample_jobs[] = {
    {input_size, "", true},
    {aligned_size, "", true},
    {unaligned_size},
    {aligned_size, "masks=<<8,8,64,64>>"},
    {aligned_size, "video-direction=90r"},
    {aligned_size, "rotation=5"},
    {aligned_size, "camera-matrix=<200,200,128,80> distortion=<0.1,0,0,0>"},
    {aligned_size, "camera-matrix=<200,200,128,80> distortion=<0.1,0,0,0> lens-model=fisheye"},
};

struct FormatPair {
    std::string input;
    std::string output;
};

const PixelFormat *format_named(const std::string &name)
{
    return video_format(gst_video_format_from_string(name.c_str()));
}

bool is_yuv(const std::string &name)
{
    return format_named(name) && format_named(name)->model == ColourModel::Yuv;
}

FormatPair parse_pair(const std::string &text)
{
    const size_t colon = text.find(':');
    FormatPair pair = {text.substr(0, colon), colon == std::string::npos ? "" : text.substr(colon + 1)};
    const PixelFormat *output = format_named(pair.output);
    if ((!format_named(pair.input) && !bayer_format(pair.input)) || !output || !output->is_writable())
        throw Error(Error::Kind::Settings, "--precompile does not understand '", text,
                    "'. Name an input and an output format as caps do, as in YUY2:NV12. gst-inspect-1.0 "
                    "clconvertscale lists them.");
    return pair;
}

void add_overlay(GstBuffer *frame)
{
    constexpr guint width = 64;
    constexpr guint height = 16;
    const Owned<GstBuffer> pixels(gst_buffer_new_allocate(nullptr, size_t{4} * width * height, nullptr));
    gst_buffer_memset(pixels.get(), 0, 0x40, -1);
    gst_buffer_add_video_meta(pixels.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, width,
                              height);
    g_autoptr(GstVideoOverlayRectangle) rectangle = gst_video_overlay_rectangle_new_raw(
        pixels.get(), 8, 8, width, height, GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA);
    g_autoptr(GstVideoOverlayComposition) composition = gst_video_overlay_composition_new(rectangle);
    gst_buffer_add_video_overlay_composition_meta(frame, composition);
}

Owned<GstBuffer> input_frame(const std::string &format)
{
    const auto bayer = bayer_format(format);
    GstVideoInfo info = {};
    if (!bayer)
        gst_video_info_set_format(&info, gst_video_format_from_string(format.c_str()), input_size.width,
                                  input_size.height);
    Owned<GstBuffer> frame = allocate_frame(bayer ? packed_layout(*bayer, input_size).bytes : info.size, nullptr);
    gst_buffer_memset(frame.get(), 0, 0x40, -1);
    return frame;
}

Record precompile_pair(const std::string &device, const FormatPair &pair)
{
    const std::string input_caps = bayer_format(pair.input)
                                       ? concat("video/x-bayer,format=", pair.input, ",width=", input_size.width,
                                                ",height=", input_size.height, ",framerate=30/1")
                                       : video_caps(pair.input.c_str(), input_size);
    std::vector<const char *> colorimetries = {""};
    // Between two matrices there is another kernel, as from a webcam's BT.601 to an encoder's BT.709.
    if (is_yuv(pair.input) && is_yuv(pair.output))
        colorimetries.push_back(" input-colorimetry=bt601");
    long long built = 0;
    long long loaded = 0;
    // While one element lives, so do the device and the kernels that it has in memory.
    std::unique_ptr<Bench> earlier;
    for (const char *colorimetry : colorimetries) {
        for (const SampleJob &job : sample_jobs) {
            auto bench = std::make_unique<Bench>(
                BenchJob{concat("clconvertscale disable-passthrough=true add-borders=false ", job.properties,
                                colorimetry, placement_properties(device, nullptr)),
                         input_caps, video_caps(pair.output.c_str(), job.output)});
            const Owned<GstBuffer> frame = input_frame(pair.input);
            if (job.has_overlay)
                add_overlay(frame.get());
            bench->convert(frame.get());
            const auto count = [stats = bench->stats()](const char *name) {
                return static_cast<long long>(g_value_get_uint64(gst_structure_get_value(stats.get(), name)));
            };
            built += count("programs-built");
            loaded += count("programs-loaded");
            earlier = std::move(bench);
        }
    }
    return {{"formats", concat(pair.input, ":", pair.output)}, {"programs_built", built}, {"programs_loaded", loaded}};
}

} // namespace

std::vector<Record> precompile(const std::string &device, const std::vector<std::string> &pairs)
{
    std::vector<FormatPair> parsed;
    std::ranges::transform(pairs, std::back_inserter(parsed), parse_pair);
    if (!BinaryCache(BinaryCache::default_folder()).is_writable())
        throw Error(Error::Kind::Settings, "--precompile cannot write the program cache. Set GST_OPENCL_CACHE_DIR to a "
                                           "folder of this user's own.");
    std::vector<Record> records;
    records.reserve(parsed.size());
    for (const FormatPair &pair : parsed)
        records.push_back(precompile_pair(device, pair));
    return records;
}

} // namespace gstcl::doctor
