// SPDX-License-Identifier: LGPL-2.1-or-later
#include "benchmark.hpp"

#include "support/error.hpp"
#include "support/versions.hpp"
#include "timing.hpp"

namespace gstcl::doctor {
namespace {

Size even_fraction(Size size, int numerator, int denominator)
{
    return {size.width * numerator / denominator / 2 * 2, size.height * numerator / denominator / 2 * 2};
}

Record record_of(const CommonJob &job, const std::string &device, const Heap *heap)
{
    Record record = {{"job", job.name}};
    try {
        BenchJob placed = job.opencl;
        placed.line += placement_properties(device, heap);
        const Timing opencl = time_conversion(placed, heap);
        record.insert(record.end(), {{"input_path", gst_structure_get_string(opencl.stats.get(), "input-path")},
                                     {"output_path", gst_structure_get_string(opencl.stats.get(), "output-path")},
                                     {"kernels", gst_structure_get_string(opencl.stats.get(), "kernels")},
                                     {"frame_ms", opencl.frame_ms},
                                     {"cpu_ms", opencl.cpu_ms}});
        const Timing stock = time_conversion(job.stock, nullptr);
        record.insert(record.end(), {{"stock", job.stock.line},
                                     {"stock_frame_ms", stock.frame_ms},
                                     {"stock_cpu_ms", stock.cpu_ms},
                                     {"times_as_fast", stock.frame_ms / opencl.frame_ms}});
    } catch (const Error &error) {
        record.emplace_back("error", error.what());
    }
    return record;
}

} // namespace

std::vector<CommonJob> common_jobs(Size size)
{
    // n-threads=0 gives the stock elements every core.
    const std::string stock_converter = gstreamer_is_at_least(22) ? "videoconvertscale n-threads=0"
                                                                  : "videoscale n-threads=0 ! videoconvert n-threads=0";
    const Size in = even_fraction(size, 1, 1);
    const auto video_job = [&](const char *from, const char *to, Size out, const std::string &properties,
                               const std::string &stock) {
        return CommonJob{concat(from, " ", to_string(in), " to ", to, " ", to_string(out), properties),
                         {"clconvertscale" + properties, video_caps(from, in), video_caps(to, out)},
                         {stock, video_caps(from, in), video_caps(to, out)}};
    };
    const int side = even_fraction(in, 1, 3).width;
    CommonJob tensor = video_job("YUY2", "RGB", {side, side}, "", stock_converter);
    tensor.name += ", a letterboxed tensor";
    tensor.opencl.line = concat("cltensor fit=letterbox layout=nhwc data-type=uint8 width=", side, " height=", side);
    tensor.opencl.output_caps = "other/tensors";
    const auto tuned_for = [](CommonJob job) {
        job.is_tuned_for = true;
        return job;
    };
    return {tuned_for(video_job("YUY2", "NV12", in, "", stock_converter)),
            tuned_for(video_job("YUY2", "NV12", even_fraction(in, 2, 3), "", stock_converter)),
            tuned_for(video_job("NV12", "BGRx", in, "", stock_converter)),
            video_job("NV12", "NV12", even_fraction(in, 1, 3), "", stock_converter),
            video_job("NV12", "NV12", {in.height, in.width}, " video-direction=90r", "videoflip video-direction=90r"),
            tensor};
}

std::vector<Record> run_benchmark(const std::string &device, Size size, const Heap *heap)
{
    std::vector<Record> records;
    for (const CommonJob &job : common_jobs(size))
        records.push_back(record_of(job, device, heap));
    return records;
}

} // namespace gstcl::doctor
