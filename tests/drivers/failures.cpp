// SPDX-License-Identifier: LGPL-2.1-or-later
// Each OpenCL call that a stream makes fails in turn. The stream goes on with right pixels, or ends in an error that
// names the call, and in both cases leaves nothing behind. EVERY_USE=1 fails every use of each call, not just three.
#include "rig.hpp"

#include <set>

using namespace drivers;
using namespace support;

namespace {

struct Stream {
    const char *driver;
    bool dma_bufs;
    // An empty cache adds the calls that build and save programs, a full one those that load them.
    bool empty_cache;
};

constexpr Stream streams[] = {
    {"strict", true, false},    {"imx8mp", true, false}, {"mali-g52", true, true},
    {"discrete", false, false}, {"cpu", false, false},
};

constexpr int frames = 2 * Camera::buffer_count;

struct Run {
    Counters after_first_frame;
    bool failed = false;
    std::string complaint;
};

bool names_call(const std::string &error, const std::string &call)
{
    // opencl.hpp does not tell one kind of retain or release from another.
    for (const char *family : {"clRetain", "clRelease"})
        if (call.starts_with(family))
            return error.find(family) != std::string::npos;
    return error.find(call == "event" ? "CL_" : call) != std::string::npos;
}

// The test maps the output itself, and that map can be the call that fails.
bool is_readable(GstBuffer *buffer)
{
    GstMapInfo map;
    if (!gst_buffer_map(buffer, &map, GST_MAP_READ))
        return false;
    gst_buffer_unmap(buffer, &map);
    return true;
}

Run run(const Stream &stream, const std::string &call, long use)
{
    const std::string fault = call + ":" + std::to_string(use);
    const Counters before = counters();
    Run result;
    inject_fault(fault);
    {
        const Converter converter("", stream.dma_bufs ? dma_buf_sink() : Downstream{});
        Camera camera(stream.dma_bufs ? dma_buf_layout() : Layout{}, input_caps({48, 32}));
        result.failed = !converter.started();
        if (converter.started())
            converter.set_caps(input_caps({48, 32}), output_caps({32, 24}));
        for (int i = 0; i < frames && !result.failed; i++) {
            result.failed = converter.push(camera.capture()) != GST_FLOW_OK;
            const Buffer output = converter.pull();
            fail_unless(result.failed == !output, "%s: a frame is lost, or pushed despite an error", fault.c_str());
            if (output && is_readable(output.get())) {
                const GstVideoInfo info = converter.output_info();
                fail_unless(
                    compare(read_picture(output.get(), info), reference_convert(camera.picture(), info)).within(1),
                    "%s: frame %d is wrong", fault.c_str(), i);
            }
            if (i == 0)
                result.after_first_frame = counters() - before;
        }
        if (result.failed && (converter.errors().empty() || !names_call(converter.errors()[0], call)))
            result.complaint = fault + ": no error names the call: " + converter.messages() + "\n";
    }
    check_clean("after " + fault);
    return result;
}

GST_START_TEST(each_call_fails_in_turn)
{
    const Stream &stream = streams[__i__];
    use_driver(stream.driver);
    const Owned<gchar> cache(g_dir_make_tmp("gst-opencl-XXXXXX", nullptr));
    g_setenv("GST_OPENCL_CACHE_DIR", cache.get(), TRUE);
    const auto attempt = [&](const std::string &call, long use) {
        if (stream.empty_cache)
            std::filesystem::remove_all(cache.get());
        return run(stream, call, use);
    };

    attempt("", 0);
    const Counters before = counters();
    const Run sound = attempt("", 0);
    fail_if(sound.failed);
    const Counters uses = counters() - before;

    int errors = 0, complaints = 0, attempts = 0;
    for (const auto &[counter, last] : uses.values) {
        // A function that is not found is absent rather than failed, and the personalities cover that.
        if (!counter.starts_with("calls.") || last == 0 || counter.ends_with("FunctionAddressForPlatform"))
            continue;
        // The first use is often a trial's. The first frame's last use and the stream's last are real ones.
        std::set<long> chosen = {1, std::max(1L, sound.after_first_frame[counter]), last};
        // A self-test runs in the middle, and must free nothing that the driver still uses or has already released.
        const bool is_in_self_test =
            stream.empty_cache && (counter == "calls.clFinish" || counter == "calls.clReleaseProgram");
        for (long use = 1; (is_in_self_test || g_getenv("EVERY_USE")) && use <= last; use++)
            chosen.insert(use);
        for (const long use : chosen) {
            const Run faulty = attempt(counter.substr(counter.find('.') + 1), use);
            g_printerr("%s", faulty.complaint.c_str());
            complaints += !faulty.complaint.empty();
            errors += faulty.failed;
            attempts++;
        }
    }
    g_print("%s: %d faults, %d of them errors\n", stream.driver, attempts, errors);
    std::filesystem::remove_all(cache.get());
    fail_unless_equals_int(counters()["faults"], attempts);
    fail_unless_equals_int(complaints, 0);
}
GST_END_TEST

GST_START_TEST(kernel_that_ends_in_error_gives_no_frame_and_the_next_one_works)
{
    use_driver(streams[__i__].driver);
    const Converter converter;
    Camera camera;
    check_frames(converter, camera, Camera::buffer_count);
    inject_fault("event");
    check_refused(converter, camera, "CL_");
    check_frames(converter, camera, Camera::buffer_count);
}
GST_END_TEST

Suite *failures_suite()
{
    TCase *tests = nullptr;
    Suite *suite = clean_suite("failures", tests);
    tcase_add_loop_test(tests, each_call_fails_in_turn, 0, std::size(streams));
    tcase_add_loop_test(tests, kernel_that_ends_in_error_gives_no_frame_and_the_next_one_works, 0, std::size(streams));
    return suite;
}

} // namespace

GST_CHECK_MAIN(failures)
