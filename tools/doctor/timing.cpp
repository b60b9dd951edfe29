// SPDX-License-Identifier: LGPL-2.1-or-later
#include "timing.hpp"

#include "support/error.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <ctime>
#include <random>

namespace gstcl::doctor {
namespace {

// As many as a camera has. A single one would stay in the CPU's cache.
constexpr size_t input_frames = 4;
constexpr size_t fewest_timed_frames = 5;
constexpr size_t most_timed_frames = 200;

std::vector<Owned<GstBuffer>> frames_of_noise(const std::string &caps, const Heap *heap)
{
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get()))
        throw Error(Error::Kind::Caps, "Only raw video can be timed, and not ", caps, ".");
    std::vector<uint8_t> noise(info.size);
    std::generate(noise.begin(), noise.end(), std::minstd_rand(1));
    std::vector<Owned<GstBuffer>> frames(input_frames);
    for (Owned<GstBuffer> &frame : frames) {
        frame = allocate_frame(noise.size(), heap);
        gst_buffer_fill(frame.get(), 0, noise.data(), noise.size());
    }
    return frames;
}

} // namespace

Timing time_conversion(const BenchJob &job, const Heap *heap, std::chrono::milliseconds duration)
{
    using Clock = std::chrono::steady_clock;
    const std::vector<Owned<GstBuffer>> inputs = frames_of_noise(job.input_caps, heap);
    Bench bench(job);
    const auto convert = [&](size_t frame) {
        // A discrete GPU's output crosses the bus only when it is mapped.
        guint8 first_byte = 0;
        gst_buffer_extract(bench.convert(inputs[frame % inputs.size()].get()).get(), 0, &first_byte, 1);
    };
    // Each input is converted twice before the timing, because memory is pinned when it comes for the second time.
    for (size_t frame = 0; frame < 2 * inputs.size(); frame++)
        convert(frame);

    std::vector<std::chrono::duration<double, std::milli>> times;
    const Clock::time_point end = Clock::now() + duration;
    const std::clock_t cpu_start = std::clock();
    while (times.size() < fewest_timed_frames || (Clock::now() < end && times.size() < most_timed_frames)) {
        const Clock::time_point start = Clock::now();
        convert(times.size());
        times.emplace_back(Clock::now() - start);
    }
    const double cpu_ms = 1000.0 * (std::clock() - cpu_start) / CLOCKS_PER_SEC;
    std::sort(times.begin(), times.end());
    return {times[times.size() / 2].count(), cpu_ms / times.size(), bench.stats()};
}

} // namespace gstcl::doctor
