// SPDX-License-Identifier: LGPL-2.1-or-later
// All the conversions that the guest runs. It compiles far too slowly, so warm_up.cpp builds these on the host.
#pragma once

#include <string>

namespace guest {

struct Job {
    const char *element;
    const char *input;
    const char *output;
};

constexpr int camera_width = 320, camera_height = 180;
constexpr int screen_width = 128, screen_height = 72;

constexpr const char *yuy2 = "video/x-raw,format=YUY2,pixel-aspect-ratio=1/1";
constexpr const char *nv12 = "video/x-raw,format=NV12,pixel-aspect-ratio=1/1";
constexpr const char *for_screen = "video/x-raw,format=BGRx,width=128,height=72,colorimetry=sRGB";
constexpr const char *for_encoder = "video/x-raw,format=NV12,width=128,height=72,colorimetry=bt709";

constexpr Job yuy2_for_screen{"clconvertscale", yuy2, for_screen};
constexpr Job nv12_for_screen{"clconvertscale", nv12, for_screen};
constexpr Job i420_for_screen{"clconvertscale", "video/x-raw,format=I420,pixel-aspect-ratio=1/1", for_screen};
// Its rows are no multiple of 256 bytes.
constexpr Job yuy2_for_window{"clconvertscale", yuy2, "video/x-raw,format=BGRx,width=144,height=72,colorimetry=sRGB"};
constexpr Job yuy2_for_encoder{"clconvertscale", yuy2, for_encoder};
constexpr Job nv12_for_encoder{"clconvertscale", nv12, for_encoder};
constexpr Job bayer_for_screen{"clconvertscale black-level=16 white-balance=<1.2,1.0,0.9>", "video/x-bayer,format=grbg",
                               for_screen};
constexpr Job yuy2_to_tensor{
    "cltensor width=64 height=64 fit=letterbox mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225>", yuy2,
    "other/tensors"};
constexpr Job yuy2_undistorted{"clconvertscale camera-matrix=<210,210,158,91> distortion=<-0.28,0.08,0.001,0.002>",
                               yuy2, for_screen};
constexpr Job yuy2_turned{"clconvertscale rotation=5", yuy2, for_screen};
// With the crop, its ratio gets no kernel of its own.
constexpr Job television_for_screen{"cldeinterlace add-borders=false crop-bottom=4",
                                    "video/x-raw,format=YUY2,width=720,height=480,interlace-mode=interleaved",
                                    for_screen};
constexpr Job yuy2_inverted{
    "clkernel source=\"kernel void process(global const uchar *in0, int in0_stride, global uchar *out0, int "
    "out0_stride)"
    "{ int x = get_global_id(0), y = get_global_id(1);"
    "  vstore2((uchar2)(255) - vload2(x, in0 + y * in0_stride), x, out0 + y * out0_stride); }\"",
    yuy2, yuy2};

struct Driver {
    const char *personality; // null for PoCL without the layer
    const char *path;        // that dma-bufs take
};

// The first three run more than one job.
constexpr Driver all_drivers[] = {
    {"khr", "khr"},       {"arm", "arm"},       {nullptr, "host"}, {"imx8mp", "khr"}, {"imx8mp-closing", "khr"},
    {"mali-g52", "arm"},  {"mali-g610", "arm"}, {"intel", "khr"},  {"strict", "khr"}, {"long-extensions", "khr"},
    {"unshared", "copy"}, {"discrete", "copy"},
};
constexpr int two_imports = 2, two_imports_and_host = 3;

inline std::string input_caps(const Job &job, int width = camera_width, int height = camera_height)
{
    return std::string(job.input) + ",width=" + std::to_string(width) + ",height=" + std::to_string(height) +
           ",framerate=60/1";
}

} // namespace guest
