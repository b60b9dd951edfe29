// SPDX-License-Identifier: LGPL-2.1-or-later
// A live stream beside a compiler that does not return until the test lets it. Nothing here depends on speed.
#include "rig.hpp"
#include "support/overlays.hpp"

using namespace drivers;
using namespace support;

namespace {

constexpr GstClockTime ample_time = 200 * GST_SECOND;
const Picture &still_picture()
{
    static const Picture picture = noise_picture(video_info(input_caps()), 1);
    return picture;
}

// A pipeline from a source that the test feeds, one frame at a time.
class Stream {
public:
    explicit Stream(const std::string &element, bool is_live = true, const std::string &output = output_caps())
        : pipeline_(gst_parse_launch(("appsrc name=source format=time ! " + element +
                                      " ! appsink name=sink sync=false async=false caps=\"" + output + "\"")
                                         .c_str(),
                                     nullptr))
    {
        const Caps caps(gst_caps_from_string(input_caps().c_str()));
        g_object_set(part("source"), "caps", caps.get(), "is-live", is_live, nullptr);
        gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
    }

    ~Stream()
    {
        hold_builds(false);
        gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
    }

    GstElement *part(const char *name) const { return child_named(pipeline_.get(), name); }
    void set(const std::string &properties) const { set_properties(part("element"), properties); }

    void push(const OverlayRectangle &overlay = nullptr) const
    {
        const Buffer frame = make_frame(still_picture());
        frame->duration = GST_SECOND / 30;
        frame->pts = pushed_++ * frame->duration;
        if (overlay)
            add_overlay(frame.get(), overlay);
        GstFlowReturn flow = GST_FLOW_OK;
        g_signal_emit_by_name(part("source"), "push-buffer", frame.get(), &flow);
    }

    std::optional<Picture> pull(GstClockTime patience) const
    {
        g_autoptr(GstSample) sample = nullptr;
        g_signal_emit_by_name(part("sink"), "try-pull-sample", patience, &sample);
        if (!sample)
            return std::nullopt;
        return read_picture(gst_sample_get_buffer(sample), video_info(gst_sample_get_caps(sample)));
    }

    Picture next(const OverlayRectangle &overlay = nullptr) const
    {
        push(overlay);
        const std::optional<Picture> output = pull(ample_time);
        fail_unless(output.has_value(), "the stream stands still: %s", messages(GST_MESSAGE_ERROR).c_str());
        return output.value_or(still_picture());
    }

    // Feeds frames until one differs from `before`, and returns that.
    Picture first_change(const Picture &before, const OverlayRectangle &overlay = nullptr) const
    {
        for (;; g_usleep(20000))
            if (Picture output = next(overlay); !is_same(output, before))
                return output;
    }

    static bool is_same(const Picture &a, const Picture &b)
    {
        return a.info.width == b.info.width && compare(a, b).within(1);
    }

    // Takes all messages off the bus, and returns those of this type.
    std::string messages(GstMessageType type) const
    {
        std::string text;
        while (const Owned<GstMessage> message{gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), type)})
            text += Owned<gchar>(gst_structure_to_string(gst_message_get_structure(message.get()))).get();
        return text;
    }

    guint64 count(const char *field) const
    {
        GstStructure *stats = nullptr;
        g_object_get(part("element"), "stats", &stats, nullptr);
        return g_value_get_uint64(gst_structure_get_value(Owned<GstStructure>(stats).get(), field));
    }

private:
    const Owned<GstElement> pipeline_;
    mutable guint64 pushed_ = 0;
};

void expect_picture(const Picture &output, const std::string &settings)
{
    const Difference difference = compare(output, reference_convert(still_picture(), output.info, settings));
    fail_unless(difference.within(1), "%g levels off with '%s'", difference.worst, settings.c_str());
}

// Shows that frames keep coming, as they were, for as long as the compiler is held.
void expect_unchanged(const Stream &stream, const Picture &before, const OverlayRectangle &overlay = nullptr)
{
    for (int frame = 0; frame < 5; frame++)
        fail_unless(Stream::is_same(stream.next(overlay), before));
}

struct Change {
    const char *properties;
    // Empty for the usual ones.
    const char *output;
};

constexpr Change changes[] = {
    {"rotation=5", ""},
    {"method=lanczos", ""},
    // These leave passthrough, and the second also changes the caps.
    {"contrast=0.8", "video/x-raw,format=YUY2"},
    {"video-direction=90r", "video/x-raw,format=YUY2"},
};

GST_START_TEST(old_settings_run_until_the_new_kernel_is_ready)
{
    const Change &change = changes[__i__];
    use_driver("cpu");
    const Stream stream("clconvertscale name=element", true, *change.output ? change.output : output_caps());
    const Picture before = stream.next();
    expect_picture(before, "");
    hold_builds(true);
    stream.set(change.properties);
    expect_unchanged(stream, before);
    hold_builds(false);
    expect_picture(stream.first_change(before), change.properties);
    fail_unless(stream.messages(GST_MESSAGE_ERROR).empty());
}
GST_END_TEST

GST_START_TEST(overlay_appears_once_its_kernels_are_ready)
{
    use_driver("cpu");
    const Stream stream("clconvertscale name=element", true, __i__ == 0 ? output_caps() : input_caps());
    const Picture before = stream.next();
    const OverlayRectangle overlay = new_overlay(overlay_noise(60, 20, 1, true), {10, 10, 60, 20}, true);
    hold_builds(true);
    expect_unchanged(stream, before, overlay);
    hold_builds(false);
    const Picture blended = stream.first_change(before, overlay);
    const Stream file("clconvertscale", false, __i__ == 0 ? output_caps() : input_caps());
    fail_unless(Stream::is_same(blended, file.next(overlay)));
}
GST_END_TEST

GST_START_TEST(no_frame_goes_out_unmasked)
{
    use_driver("cpu");
    // Frames pass through, so not even the first has built anything.
    hold_builds(true);
    const Stream stream("clconvertscale name=element", true, input_caps());
    const Picture before = stream.next();
    stream.set("rotation=5 masks=<<0,0,256,160>>");
    stream.push();
    fail_if(stream.pull(GST_SECOND / 5).has_value());
    hold_builds(false);
    const Picture masked = stream.pull(ample_time).value_or(before);
    fail_unless(std::ranges::all_of(masked.components[0].plane.values, [](double luma) { return luma == 16; }));
}
GST_END_TEST

GST_START_TEST(kernels_for_masks_are_built_behind_the_stream)
{
    use_driver("cpu");
    const Stream stream("clconvertscale name=element");
    const Picture before = stream.next();
    // The conversion's kernel is the first, and then come those of the masks.
    while (stream.count("programs-built") < 3)
        g_usleep(20000);
    hold_builds(true);
    stream.set("masks=<<0,0,100,100>>");
    fail_if(Stream::is_same(stream.next(), before));
}
GST_END_TEST

GST_START_TEST(stream_that_is_not_live_waits)
{
    use_driver("cpu");
    const Stream stream("clconvertscale name=element", false);
    stream.next();
    fail_unless_equals_uint64(stream.count("programs-built"), 1);
    stream.set("rotation=5");
    expect_picture(stream.next(), "rotation=5");
    fail_unless(stream.count("compile-time") > 0);
    const std::string progress = stream.messages(GST_MESSAGE_PROGRESS);
    fail_unless(progress.find("start") < progress.find("complete") && progress.find("complete") != std::string::npos,
                "%s", progress.c_str());
}
GST_END_TEST

GST_START_TEST(one_elements_compile_holds_up_no_other)
{
    use_driver("cpu");
    const Stream running("clconvertscale name=element", false);
    const Picture before = running.next();
    hold_builds(true);
    const Stream waiting("clconvertscale name=element rotation=5", false);
    const long builds = counters()["source-builds"];
    waiting.push();
    while (counters()["source-builds"] == builds)
        g_usleep(10000);
    expect_unchanged(running, before);
    const Stream starting("clconvertscale name=element", false);
    expect_unchanged(starting, before);
}
GST_END_TEST

GST_START_TEST(old_code_runs_until_the_new_is_compiled)
{
    const auto code = [](const char *value) {
        return std::string("float4 process(Input input, int2 position) { return (float4)(") + value + "); }";
    };
    use_driver("cpu");
    const Stream stream("clkernel name=element source=\"" + code("0.0f") + "\"", true, input_caps());
    const Picture before = stream.next();
    hold_builds(true);
    g_object_set(stream.part("element"), "source", code("1.0f").c_str(), nullptr);
    expect_unchanged(stream, before);
    hold_builds(false);
    fail_unless_equals_int(stream.first_change(before).components[0].plane.values[0], 235);
}
GST_END_TEST

GST_START_TEST(wall_goes_on_while_a_pad_waits_for_its_kernel)
{
    use_driver("cpu");
    const Stream stream("clcompositor name=element latency=100000000000 sink_0::width=192 sink_0::height=128 "
                        "sink_0::method=bilinear");
    // The aggregator looks at the next frame before it lets one go.
    stream.push();
    const Picture before = stream.next();
    hold_builds(true);
    const Owned<GstPad> pad(gst_element_get_static_pad(stream.part("element"), "sink_0"));
    set_properties(pad.get(), "method=lanczos");
    expect_unchanged(stream, before);
    hold_builds(false);
    expect_picture(stream.first_change(before), "method=lanczos add-borders=false");
}
GST_END_TEST

Suite *live_suite()
{
    Suite *suite = suite_create("live");
    TCase *tests = tcase_create("general");
    suite_add_tcase(suite, tests);
    tcase_add_loop_test(tests, old_settings_run_until_the_new_kernel_is_ready, 0, std::size(changes));
    tcase_add_loop_test(tests, overlay_appears_once_its_kernels_are_ready, 0, 2);
    tcase_add_test(tests, no_frame_goes_out_unmasked);
    tcase_add_test(tests, kernels_for_masks_are_built_behind_the_stream);
    tcase_add_test(tests, stream_that_is_not_live_waits);
    tcase_add_test(tests, one_elements_compile_holds_up_no_other);
    tcase_add_test(tests, old_code_runs_until_the_new_is_compiled);
    tcase_add_test(tests, wall_goes_on_while_a_pad_waits_for_its_kernel);
    return suite;
}

} // namespace

GST_CHECK_MAIN(live)
