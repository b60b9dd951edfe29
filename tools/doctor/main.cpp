// SPDX-License-Identifier: LGPL-2.1-or-later
// gst-opencl-doctor answers "is it zero-copy, and if not, why?".
#include "benchmark.hpp"
#include "machine.hpp"
#include "opencl/binary_cache.hpp"
#include "opencl/device.hpp"
#include "opencl/device_list.hpp"
#include "precompile.hpp"
#include "self_test.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"
#include "tune.hpp"

#include <algorithm>

#ifdef GST_PLUGIN_BUILD_STATIC
extern "C" {
GST_PLUGIN_STATIC_DECLARE(opencl);
}
#endif

using namespace gstcl;
using namespace gstcl::doctor;

namespace {

std::vector<Record> device_records(const DeviceList &list)
{
    std::vector<Record> records;
    records.reserve(list.descriptions.size());
    for (const DeviceDescription &device : list.descriptions)
        records.push_back({{"index", static_cast<long long>(records.size())},
                           {"name", device.name},
                           {"platform", device.platform},
                           {"type", to_string(device.kind)},
                           {"version", device.version},
                           {"driver", device.driver},
                           {"defect", device.defect}});
    return records;
}

const char *remedy_for(ImportMethod method, Verdict::State state, const Device &device, bool has_heap)
{
    if (state == Verdict::State::Works)
        return "";
    if (method == ImportMethod::Host)
        return device.is_cpu() ? "Frames outside the plugin's pools will be copied; try another OpenCL driver."
                               : "None is needed: this path is for CPU devices.";
    if (method == ImportMethod::ArmHost)
        return "Only Mali drivers have it. Elsewhere, let upstream use the pool that the element offers.";
    if (state == Verdict::State::Unproven && !has_heap)
        return "Give this user a heap (see below) to try it here. The elements try it on the camera's own buffers; "
               "their stats show the result.";
    return "Either khr or arm is enough for dma-bufs. If neither works, install the vendor's newest OpenCL driver; "
           "discrete GPUs have neither.";
}

std::vector<Record> path_records(Device &device, bool has_heap, const SelfTest &plain, const SelfTest &copied)
{
    std::vector<Record> records;
    for (const ImportMethod method :
         {ImportMethod::Khr, ImportMethod::ArmDmaBuf, ImportMethod::ArmHost, ImportMethod::Host}) {
        const auto [state, detail] = device.trials().verdict(method);
        // If there is a heap, an unproven method has been tried and the driver refused the import. Only without one is
        // it untried.
        const bool untried = state == Verdict::State::Unproven && !has_heap &&
                             (method == ImportMethod::Khr || method == ImportMethod::ArmDmaBuf);
        records.push_back({{"name", to_string(method)},
                           {"works", untried ? Answer::Untried : answer(state == Verdict::State::Works)},
                           {"detail", detail},
                           {"remedy", remedy_for(method, state, device, has_heap)}});
    }
    const auto add = [&](const char *name, const SelfTest &test) {
        const bool works = test.passed && test.output_path == name;
        records.push_back({{"name", name},
                           {"works", answer(works)},
                           {"detail", works ? "a frame came through it right" : test.detail},
                           {"remedy", works ? "" : "Send us this report."}});
    };
    add("opencl", plain);
    add("copy", copied);
    return records;
}

Record self_test_record(const std::string &memory, const SelfTest &test)
{
    return {{"memory", memory},
            {"passed", answer(test.passed)},
            {"input_path", test.input_path},
            {"output_path", test.output_path},
            {"copied_frames", test.copied_frames},
            {"frame_ms", test.frame_ms},
            {"detail", test.detail}};
}

std::optional<Size> parse_size(const std::string &text)
{
    const size_t x = text.find('x');
    guint64 width = 0;
    guint64 height = 0;
    if (x == std::string::npos ||
        !g_ascii_string_to_unsigned(text.substr(0, x).c_str(), 10, 16, 16384, &width, nullptr) ||
        !g_ascii_string_to_unsigned(text.substr(x + 1).c_str(), 10, 16, 16384, &height, nullptr))
        return std::nullopt;
    return Size{static_cast<int>(width), static_cast<int>(height)};
}

struct Request {
    std::string selector;
    Size size;
    bool benchmark = false;
    bool tune = false;
};

// Returns whether conversion works.
bool examine(Report &report, const Request &request)
{
    const Size size = request.size;
    report.add_value("version", concat(PACKAGE_VERSION, ", on ", take_string(gst_version_string())));
    report.add_value("library", opencl_library_path());
    const DeviceList list = list_devices();
    report.add_list("devices", device_records(list));
    if (!list.failures.empty())
        report.add_value("driver_failures", join(list.failures, "; "));
    if (const auto unused = list.unused_drivers(); !unused.empty())
        report.add_value("unused_drivers", join(unused, " "));
    const HeapSurvey heaps = survey_heaps();

    bool works = false;
    const Heap *zero_copy_heap = nullptr;
    try {
        const auto [index, reason] = list.choose(request.selector);
        report.add_record(
            "chosen",
            {{"index", static_cast<long long>(index)}, {"name", list.descriptions[index].name}, {"reason", reason}});
        const std::string chosen = concat(index);
        const auto device = Device::open(chosen).device;
        const SelfTest plain = run_self_test(chosen, size, nullptr);
        const bool has_heap = std::any_of(heaps.defaults.begin(), heaps.defaults.end(),
                                          [](const auto &heap) { return heap->kind() != Heap::Kind::DrmDumb; });
        report.add_list("paths", path_records(*device, has_heap, plain, run_self_test(chosen, size, nullptr, "copy")));

        works = plain.passed;
        std::vector<Record> tests = {self_test_record("system", plain)};
        for (const auto &heap : heaps.defaults) {
            const SelfTest test = run_self_test(chosen, size, heap.get());
            tests.push_back(self_test_record(heap->path(), test));
            works = works && !test.wrong_pixels;
            if (!zero_copy_heap && test.passed && test.copied_frames == 0)
                zero_copy_heap = heap.get();
        }
        report.add_list("self_test", tests);
        // Timing is pointless if the pixels are wrong.
        if (request.tune && works)
            tune(report, chosen, list.descriptions[index], size, zero_copy_heap);
        if (request.benchmark && works)
            report.add_list("benchmark", run_benchmark(chosen, size, zero_copy_heap));
    } catch (const Error &error) {
        works = false;
        report.add_value("error", error.what());
    } catch (const cl::Error &failure) {
        works = false;
        report.add_value(
            "error",
            concat(describe(failure),
                   ". Check that this user may open the GPU's device node, such as /dev/mali0 or /dev/galcore."));
    }
    const std::string cache_folder = BinaryCache::default_folder();
    const BinaryCache cache(cache_folder);
    report.add_record("program_cache",
                      {{"folder", cache_folder}, {"writable", answer(cache.is_writable())}, {"fault", cache.fault()}});
    report.add_list("heaps", heaps.records);
    report.add_list("governors", survey_governors());
    report.add_value("zero_copy",
                     works && heaps.defaults.empty() ? Answer::Untried : answer(zero_copy_heap != nullptr));
    report.add_value("ok", answer(works));
    return works;
}

} // namespace

int main(int argc, char **argv)
try {
    gboolean json = FALSE;
    gboolean benchmark = FALSE;
    gboolean tuning = FALSE;
    gboolean precompiles = FALSE;
    gchar *selector = nullptr;
    gchar *size_text = nullptr;
    const std::array<GOptionEntry, 7> options = {
        {{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the report as JSON", nullptr},
         {"benchmark", 0, 0, G_OPTION_ARG_NONE, &benchmark, "Also time common jobs beside the stock elements", nullptr},
         {"tune", 0, 0, G_OPTION_ARG_NONE, &tuning, "Find the fastest kernels, and keep them for the elements",
          nullptr},
         {"precompile", 0, 0, G_OPTION_ARG_NONE, &precompiles,
          "Only fill the program cache, for the pairs of formats that follow, such as YUY2:NV12", nullptr},
         {"device", 0, 0, G_OPTION_ARG_STRING, &selector, "Examine this device, named as in cl-device", "SELECTOR"},
         {"size", 0, 0, G_OPTION_ARG_STRING, &size_text, "The size of the input frames; 1920x1080 by default", "WxH"},
         {}}};
    g_autoptr(GOptionContext) context =
        g_option_context_new("[IN:OUT...] - say whether the OpenCL elements work here without a copy, and if not, why");
    g_option_context_add_main_entries(context, options.data(), nullptr);
    g_option_context_add_group(context, gst_init_get_option_group());
    GError *error = nullptr;
    if (!g_option_context_parse(context, &argc, &argv, &error) || (argc > 1) != (precompiles != FALSE)) {
        g_printerr("%s. See --help.\n", error         ? Owned<GError>(error)->message
                                        : precompiles ? "--precompile needs pairs of formats, such as YUY2:NV12"
                                                      : "It takes only options");
        return 2;
    }
    const auto size = parse_size(size_text ? take_string(size_text) : "1920x1080");
    if (!size) {
        g_printerr("--size takes a width and a height from 16 to 16384, as in 1280x720.\n");
        return 2;
    }
#ifdef GST_PLUGIN_BUILD_STATIC
    GST_PLUGIN_STATIC_REGISTER(opencl);
#endif

    Report report;
    if (precompiles)
        report.add_list("precompiled", precompile(take_string(selector), {argv + 1, argv + argc}));
    const bool works =
        precompiles || examine(report, {take_string(selector), *size, benchmark != FALSE, tuning != FALSE});
    g_print("%s", (json ? report.json() : report.text()).c_str());
    return works ? 0 : 1;
} catch (const std::exception &failure) {
    g_printerr("%s\n", describe(failure).c_str());
    return 1;
}
