// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tune.hpp"

#include "benchmark.hpp"
#include "exec/kernel_choice.hpp"
#include "opencl/binary_cache.hpp"
#include "support/error.hpp"
#include "timing.hpp"

#include <cmath>

namespace gstcl::doctor {
namespace {

constexpr std::array<GroupSize, 6> group_sizes = {{{16, 2}, {8, 8}, {32, 2}, {64, 1}, {32, 4}, {32, 8}}};
constexpr std::chrono::milliseconds time_for_a_job(200);
// A smaller gain than this may be noise.
constexpr double least_gain = 1.03;

// The geometric mean over the jobs. Throws if the plugin does not use these kernels.
double frame_ms_with(const KernelChoice &choice, const std::vector<BenchJob> &jobs, const Heap *heap)
{
    g_setenv("GST_OPENCL_KERNELS", to_string(choice).c_str(), TRUE);
    double sum_of_logarithms = 0;
    for (const BenchJob &job : jobs) {
        const Timing timing = time_conversion(job, heap, time_for_a_job);
        if (!g_str_equal(gst_structure_get_string(timing.stats.get(), "kernels"), to_string(choice.kind)))
            throw Error(Error::Kind::Device, "They do not compile, or give wrong pixels.");
        sum_of_logarithms += std::log(timing.frame_ms);
    }
    return std::exp(sum_of_logarithms / jobs.size());
}

} // namespace

void tune(Report &report, const std::string &device, const DeviceDescription &description, Size size, const Heap *heap)
{
    if (!BinaryCache(BinaryCache::default_folder()).is_writable())
        throw Error(Error::Kind::Settings,
                    "--tune cannot keep its result, because the program cache cannot be written. "
                    "Set GST_OPENCL_CACHE_DIR to a folder of this user's own.");
    std::vector<BenchJob> jobs;
    for (const CommonJob &job : common_jobs(size))
        if (job.is_tuned_for)
            jobs.push_back(
                {job.opencl.line + placement_properties(device, heap), job.opencl.input_caps, job.opencl.output_caps});

    std::vector<Record> records;
    KernelChoice best = usual_choice(usual_kind(description));
    double best_ms = INFINITY;
    const auto consider = [&](const KernelChoice &choice) {
        Record &record = records.emplace_back(Record{{"kernels", to_string(choice)}});
        try {
            const double frame_ms = frame_ms_with(choice, jobs, heap);
            record.emplace_back("frame_ms", frame_ms);
            if (frame_ms * least_gain < best_ms)
                std::tie(best, best_ms) = std::pair(choice, frame_ms);
        } catch (const Error &error) {
            record.emplace_back("error", error.what());
        }
    };
    consider(best);
    // A CPU's vectors of 16 lanes would not fit a GPU's registers, and could keep its compiler busy for minutes.
    for (const KernelKind kind : {KernelKind::Mobile, KernelKind::Desktop, KernelKind::Portable})
        if (kind != usual_kind(description))
            consider(usual_choice(kind));
    // Only a GPU can tell whether it gains more from long loads or from the threads that spare registers allow.
    if (best.kind == KernelKind::Mobile || best.kind == KernelKind::Desktop)
        consider({best.kind, best.group, true});
    for (const GroupSize group : group_sizes)
        if (group != usual_choice(best.kind).group)
            consider({best.kind, group, best.small_blocks});
    g_unsetenv("GST_OPENCL_KERNELS");

    report.add_list("tuning", records);
    if (std::isinf(best_ms) || !keep_kernel_choice(description, best))
        throw Error(Error::Kind::Device, "--tune has no result to keep. Send us this report.");
    report.add_value("tuned_kernels", to_string(best));
}

} // namespace gstcl::doctor
