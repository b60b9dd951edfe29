// SPDX-License-Identifier: LGPL-2.1-or-later
#include "contender.hpp"

#include <libyuv/convert_argb.h>
#include <libyuv/convert_from_argb.h>
#include <libyuv/planar_functions.h>
#include <libyuv/scale.h>

#include <stdexcept>
#include <vector>

namespace benchmark {
namespace {

using namespace libyuv;

/// A frame in system memory, mapped while it lives.
class Image {
public:
    Image(const GstVideoInfo &info, GstBuffer *contents = nullptr)
    {
        g_autoptr(GstBuffer) buffer =
            contents ? gst_buffer_copy_deep(contents) : gst_buffer_new_allocate(nullptr, info.size, nullptr);
        // A read mapping lets the output be checked meanwhile; system memory is writable either way.
        gst_video_frame_map(&frame_, &info, buffer, GST_MAP_READ);
    }
    Image(const Image &) = delete;
    Image &operator=(const Image &) = delete;
    ~Image() { gst_video_frame_unmap(&frame_); }

    GstBuffer *buffer() const { return frame_.buffer; }
    GstVideoFormat format() const { return GST_VIDEO_FRAME_FORMAT(&frame_); }
    int width() const { return frame_.info.width; }
    int height() const { return frame_.info.height; }
    uint8_t *data(int plane) const { return static_cast<uint8_t *>(frame_.data[plane]); }
    int stride(int plane) const { return frame_.info.stride[plane]; }

private:
    GstVideoFrame frame_;
};

void to_nv12(const Image &in, const Image &out)
{
    if (in.format() != GST_VIDEO_FORMAT_YUY2 && in.format() != GST_VIDEO_FORMAT_BGRx)
        throw std::runtime_error("no call for this input");
    const auto convert = in.format() == GST_VIDEO_FORMAT_YUY2 ? YUY2ToNV12 : ARGBToNV12;
    convert(in.data(0), in.stride(0), out.data(0), out.stride(0), out.data(1), out.stride(1), in.width(), in.height());
}

void scale_nv12(const Image &in, const Image &out)
{
    NV12Scale(in.data(0), in.stride(0), in.data(1), in.stride(1), in.width(), in.height(), out.data(0), out.stride(0),
              out.data(1), out.stride(1), out.width(), out.height(), kFilterBilinear);
}

void from_nv12(const Image &in, const Image &out)
{
    if (out.format() != GST_VIDEO_FORMAT_RGBA && out.format() != GST_VIDEO_FORMAT_RGB)
        throw std::runtime_error("no call for this output");
    // libyuv writes blue first; swapping U and V in the input and in the matrix puts red there.
    const auto convert = out.format() == GST_VIDEO_FORMAT_RGBA ? NV21ToARGBMatrix : NV21ToRGB24Matrix;
    convert(in.data(0), in.stride(0), in.data(1), in.stride(1), out.data(0), out.stride(0), &kYvuH709Constants,
            in.width(), in.height());
}

/// Up to three calls on one thread: to NV12, to the output's size, to the output's format.
class Libyuv : public Contender {
public:
    explicit Libyuv(const Job &job)
    {
        const GstVideoInfo &out = job.out.value();
        for (const auto &noise : job.noise)
            inputs_.push_back(std::make_unique<Image>(job.in, noise.get()));
        if (GST_VIDEO_INFO_FORMAT(&job.in) != GST_VIDEO_FORMAT_NV12)
            add_step(to_nv12, GST_VIDEO_FORMAT_NV12, job.in);
        if (out.width != job.in.width || out.height != job.in.height)
            add_step(scale_nv12, GST_VIDEO_FORMAT_NV12, out);
        if (GST_VIDEO_INFO_FORMAT(&out) != GST_VIDEO_FORMAT_NV12)
            add_step(from_nv12, GST_VIDEO_INFO_FORMAT(&out), out);
    }

    void run(int frames) override
    {
        for (int i = 0; i < frames; i++) {
            const Image *image = inputs_[i % ring_size].get();
            for (const Step &step : steps_) {
                step.call(*image, *step.result);
                image = step.result.get();
            }
        }
    }

    GstBuffer *output() override { return steps_.back().result->buffer(); }

private:
    using Call = void (*)(const Image &, const Image &);
    struct Step {
        Call call;
        std::unique_ptr<Image> result;
    };

    void add_step(Call call, GstVideoFormat format, const GstVideoInfo &size)
    {
        GstVideoInfo info;
        gst_video_info_set_format(&info, format, size.width, size.height);
        steps_.push_back({call, std::make_unique<Image>(info)});
    }

    std::vector<std::unique_ptr<Image>> inputs_;
    std::vector<Step> steps_;
};

} // namespace

std::unique_ptr<Contender> make_libyuv(const Job &job)
{
    return std::make_unique<Libyuv>(job);
}

} // namespace benchmark
