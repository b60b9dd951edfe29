// SPDX-License-Identifier: LGPL-2.1-or-later
// The kernels that are written for one geometry. Only large pictures get them, so these frames are larger than those of
// the other tests. Each job is a program of its own.
#include "check/expect.hpp"
#include "support/reference_layers.hpp"
#include "support/wall.hpp"

#include <mutex>

using namespace support;

namespace {

// The pixels are right with any kernel, so only the log tells which one has made them.
class PlanLog {
public:
    PlanLog()
    {
        gst_debug_remove_log_function(gst_debug_log_default);
        gst_debug_add_log_function(collect, this, nullptr);
        gst_debug_set_threshold_for_name("opencl", GST_LEVEL_DEBUG);
    }

    PlanLog(const PlanLog &) = delete;
    PlanLog &operator=(const PlanLog &) = delete;

    ~PlanLog()
    {
        gst_debug_unset_threshold_for_name("opencl");
        gst_debug_remove_log_function_by_data(this);
    }

    std::string latest()
    {
        const std::lock_guard lock(mutex_);
        return latest_;
    }

private:
    static void collect(GstDebugCategory *, GstDebugLevel, const gchar *, const gchar *, gint, GObject *,
                        GstDebugMessage *message, gpointer data)
    {
        auto *log = static_cast<PlanLog *>(data);
        const std::lock_guard lock(log->mutex_);
        if (const std::string text = gst_debug_message_get(message); text.starts_with("plan: "))
            log->latest_ = text;
    }

    std::mutex mutex_;
    std::string latest_;
};

const std::string constant_taps = "constant taps";
const std::string sliding_taps = "sliding taps";
const std::string cosited = ",colorimetry=bt709,chroma-site=mpeg2";
const std::string centred = ",colorimetry=bt709,chroma-site=jpeg";

bool runs_kernels(const char *kind)
{
    return g_strcmp0(g_getenv("GST_OPENCL_KERNELS"), kind) == 0;
}

bool leaves_bars_to_general_kernels(const Harness &harness)
{
    return harness.stat("kernels") == "desktop";
}

// Its rows stay aligned, so the blocks have their longest stores.
Downstream aligned_downstream()
{
    return {.pool = Layout{.extra_stride = 16, .extra_rows = 2, .plane_gap = 32, .allocate = memfd_memory},
            .may_be_copied = true};
}

void expect_blocks(const Job &job, const std::string &taps = constant_taps,
                   const Downstream &downstream = aligned_downstream())
{
    PlanLog log;
    const Harness harness(job.line, downstream);
    EXPECT_WITHIN(measure(harness, job), 1, describe(job));
    fail_unless(harness.warnings().empty(), "%s", harness.messages().c_str());
    if (!leaves_bars_to_general_kernels(harness) || job.line.find("letterbox") == std::string::npos)
        EXPECT_MENTION({log.latest()}, taps);
}

const std::string stretching = "clconvertscale add-borders=false ";

GST_START_TEST(three_to_two_from_packed_422)
{
    expect_blocks({stretching, video_caps("YUY2", 1920, 120, cosited), video_caps("NV12", 1280, 80, cosited)});
}
GST_END_TEST

// No row ends with a whole chunk, and the last blocks reach beyond the picture on both axes.
GST_START_TEST(a_wide_filter_on_a_mirrored_crop_with_ragged_edges)
{
    expect_blocks({stretching + "method=bilinear2 video-direction=180 crop-left=5 crop-top=1",
                   video_caps("NV12", 998, 238, centred), video_caps("I420", 331, 79, cosited)});
}
GST_END_TEST

GST_START_TEST(enlarged_to_rgb_between_bars_in_unaligned_rows)
{
    Job job = {"clconvertscale fit=letterbox border-color=0xff2080c0", video_caps("I420", 322, 182, square_pixels),
               video_caps("RGB", 671, 364, square_pixels)};
    job.layout = {.extra_stride = 3, .plane_gap = 1};
    expect_blocks(job, constant_taps, padded_downstream());
}
GST_END_TEST

GST_START_TEST(packed_ten_bits_with_a_dither)
{
    expect_blocks({"clconvert", video_caps("NV12_10LE40", 1284, 182), video_caps("NV12", 1284, 182)});
}
GST_END_TEST

GST_START_TEST(untiling_keeps_every_code)
{
    PlanLog log;
    const Job job = {"clconvert", video_caps("NV12_4L4", 1282, 182), video_caps("NV12", 1282, 182)};
    EXPECT_WITHIN(measure(job), 1e-6, describe(job));
    EXPECT_MENTION({log.latest()}, constant_taps);
}
GST_END_TEST

void expect_fast_kernels(const Job &job)
{
    const Harness harness(job.line, padded_downstream());
    EXPECT_WITHIN(measure(harness, job), 1, describe(job));
    fail_if(harness.stat("kernels") == "portable", "%s", describe(job).c_str());
}

// None of these ratios has blocks, and the general kernels alone could not do the jobs.
GST_START_TEST(tiles_and_bit_streams_are_unpacked_first)
{
    for (const char *format : {"NV12_4L4", "NV12_10LE40"})
        expect_fast_kernels(
            {stretching + "crop-left=3 dither=none", video_caps(format, 1284, 182), video_caps("NV12", 427, 61)});
}
GST_END_TEST

// The first job turns its output, and the second its input, because cells of 4:2:2 are not square.
GST_START_TEST(a_wide_filter_turns_in_a_pass_of_its_own)
{
    expect_fast_kernels({"clconvertscale video-direction=90r method=lanczos fit=letterbox",
                         video_caps("YUY2", 1284, 182, cosited + square_pixels),
                         video_caps("NV12", 71, 427, cosited + square_pixels)});
    expect_fast_kernels({stretching + "video-direction=90l method=bilinear2 crop-rect=<10.3,4.6,1200.2,170.5>",
                         video_caps("NV12", 1283, 181, cosited), video_caps("YUY2", 62, 427, cosited)});
}
GST_END_TEST

// The taps repeat after 6 samples of the source, which is in the middle of a byte.
GST_START_TEST(blocks_of_a_bit_stream_begin_at_whole_bytes)
{
    const Job job = {stretching + "video-direction=ul-lr method=lanczos", video_caps("NV12_10LE40", 906, 324),
                     video_caps("BGRA64_LE", 216, 604)};
    EXPECT_WITHIN(measure(job), 1, describe(job));
}
GST_END_TEST

// With anything but a matrix after it, a small GPU's wide filter makes one row at a time.
GST_START_TEST(a_wide_filter_before_a_tone_map)
{
    expect_fast_kernels({stretching + "method=bilinear2 dither=none",
                         video_caps("P010_10LE", 150, 94, ",colorimetry=bt2100-pq"),
                         video_caps("NV12", 71, 43, cosited)});
}
GST_END_TEST

GST_START_TEST(a_letterboxed_tensor)
{
    PlanLog log;
    const std::string line = "cltensor width=320 height=96 fit=letterbox mean=<0.5,0.4,0.3> std=<0.2,0.3,0.4>";
    const Harness harness(line);
    harness.set_caps(video_caps("NV12", 960, 240), "other/tensors");
    const Picture picture = noise_picture(video_info(video_caps("NV12", 960, 240)), 1);
    const Buffer tensor = harness.process(make_frame(picture));
    EXPECT_WITHIN(compare(tensor_values(tensor.get(), "float32"), reference_tensor(picture, 320, 96, line)), 1e-3,
                  line);
    if (!leaves_bars_to_general_kernels(harness))
        EXPECT_MENTION({log.latest()}, constant_taps);
}
GST_END_TEST

GST_START_TEST(a_moving_crop_compiles_nothing_until_it_stands_still)
{
    PlanLog log;
    const Harness harness("clconvertscale");
    const std::string input = video_caps("GRAY8", 1340, 180);
    harness.set_caps(input, video_caps("GRAY8", 1280, 180));
    const Picture picture = noise_picture(video_info(input), 1);
    const Buffer frame = make_frame(picture);
    const auto push = [&] { harness.process(Buffer(gst_buffer_ref(frame.get()))); };
    const auto programs = [&] { return harness.count("programs-built") + harness.count("programs-loaded"); };
    std::string crop;
    guint64 before = 0;
    for (int left = 0; left < 40; left++) {
        crop = "crop-left=" + std::to_string(left) + " crop-right=" + std::to_string(60 - left);
        harness.set(crop);
        push();
        // The general kernels have a variant for each alignment.
        before = left <= 4 ? programs() : before;
    }
    fail_unless_equals_uint64(programs(), before);
    fail_unless(log.latest().find(constant_taps) == std::string::npos);
    for (int i = 0; i < 30; i++)
        push();
    EXPECT_WITHIN(harness.measure(picture, crop), 1e-6, crop);
    EXPECT_MENTION({log.latest()}, constant_taps);
}
GST_END_TEST

GST_START_TEST(quarter_turns)
{
    expect_blocks({"clconvertscale video-direction=90r", video_caps("NV12", 646, 362, cosited),
                   video_caps("NV12", 362, 646, cosited)});
    expect_blocks({stretching + "video-direction=90l method=opencv-area", video_caps("YUY2", 644, 362),
                   video_caps("BGRx", 181, 322)});
}
GST_END_TEST

GST_START_TEST(any_ratio_up_to_two)
{
    expect_blocks({stretching, video_caps("YUY2", 1280, 180, cosited), video_caps("NV12", 742, 107, cosited)},
                  sliding_taps);
    expect_blocks(
        {stretching, video_caps("P010_10LE", 1280, 180, centred), video_caps("P010_10LE", 1018, 230, centred)},
        sliding_taps);
}
GST_END_TEST

GST_START_TEST(a_zoom_keeps_its_kernel)
{
    PlanLog log;
    const Harness harness(stretching, aligned_downstream());
    const std::string caps = video_caps("NV12", 1280, 180, cosited);
    harness.set_caps(caps, caps);
    const Picture picture = noise_picture(video_info(caps), 1);
    guint64 programs = 0;
    for (const std::string rect : {"0.25,0.5,1279.5,179", "100.3,10.7,901.4,131.1", "1201,170,79,10"}) {
        harness.set("crop-rect=<" + rect + ">");
        EXPECT_WITHIN(harness.measure(picture, stretching + "crop-rect=<" + rect + ">"), 1, rect);
        EXPECT_MENTION({log.latest()}, sliding_taps);
        const guint64 now = harness.count("programs-built") + harness.count("programs-loaded");
        fail_unless(programs == 0 || now == programs);
        programs = now;
    }
}
GST_END_TEST

// A large layer is blended two pixels at a time. One of these has alpha of its own, and the other only an opacity.
GST_START_TEST(large_layers)
{
    for (const char *format : {"BGRA", "NV12"}) {
        const std::string settings = "method=bilinear alpha=0.7";
        const Picture layer = noise_picture(video_info(video_caps(format, 1280, 180)), 1);
        Wall wall("clcompositor background=checker", video_caps("NV12", 1290, 186), padded_downstream().pool);
        wall.add(video_caps(format, 1280, 180), "xpos=6 ypos=2 " + settings);
        wall.push(0, make_frame(layer));
        const Picture actual = wall.pull_picture();
        Picture expected = reference_background(actual.info, "checker");
        reference_blend(expected, layer, {6, 2, 1280, 180}, settings);
        EXPECT_WITHIN(compare(actual, expected), 1, format);
    }
}
GST_END_TEST

Job random_job(Random &random, const std::vector<std::string> &inputs, const std::vector<std::string> &outputs)
{
    constexpr std::array<std::pair<int, int>, 9> ratios = {
        {{1, 1}, {1, 1}, {3, 2}, {2, 1}, {3, 1}, {4, 3}, {1, 2}, {2, 3}, {41, 23}}};
    const auto [in, out] = ratios[random.between(0, ratios.size() - 1)];
    const int across = random.between(900, 1000) / std::max(in, out);
    const int down = random.between(300, 330) / std::max(in, out);
    const int left = random.one_in(2) ? 0 : random.between(1, 20);
    const int top = random.one_in(2) ? 0 : random.between(1, 5);
    const bool is_plain = in == 41 || random.one_in(2);
    const std::string direction = is_plain ? "identity" : random.pick(directions);
    const bool turns = direction.starts_with("90") || direction.starts_with("u");
    const auto caps = [&](const std::string &format, int width, int height) {
        const bool is_yuv =
            gst_video_format_get_info(gst_video_format_from_string(format.c_str()))->flags & GST_VIDEO_FORMAT_FLAG_YUV;
        return video_caps(format, width, height, is_yuv ? random.pick({cosited, centred, ""}) : "");
    };
    const int width = in * across;
    const std::string input = random.pick(inputs);
    // At some odd widths, GStreamer's rows of these formats have no room for the last chroma sample.
    const int right = random.one_in(2) && !input.ends_with("10LE32") ? 0 : -(left + width) & 15;
    Job job = {stretching + "crop-left=" + std::to_string(left) + " crop-right=" + std::to_string(right) +
                   " crop-top=" + std::to_string(top) + " video-direction=" + direction +
                   " method=" + (is_plain ? "bilinear" : random.pick(all_methods())),
               caps(input, left + width + right, top + in * down),
               caps(random.pick(outputs), out * (turns ? down : across), out * (turns ? across : down))};
    job.layout.extra_stride = random.one_in(3) ? 2 * random.between(1, 8) : 0;
    return job;
}

// Not every one of these gets blocks. TEST_ROUNDS asks for more, and TEST_FIRST_ROUND for others.
GST_START_TEST(random_jobs)
{
    // A dither alone may move a sample by 127/128, and a wide filter's first pass rounds to 16 bits.
    constexpr double with_dither_and_wide_filter = 1.05;
    const char *rounds = g_getenv("TEST_ROUNDS");
    const char *first = g_getenv("TEST_FIRST_ROUND");
    const std::vector<std::string> common = {"NV12", "I420", "YUY2", "UYVY", "P010_10LE", "BGRx", "RGB", "RGBA"};
    const auto inputs = template_formats("clconvertscale", GST_PAD_SINK);
    const auto outputs = template_formats("clconvertscale", GST_PAD_SRC);
    for (int round = 0; round < (rounds ? std::stoi(rounds) : 3); round++) {
        Random random(round + (first ? std::stoi(first) : 0));
        const Job job = random_job(random, round % 2 == 0 ? common : inputs, round % 3 == 0 ? outputs : common);
        PlanLog log;
        EXPECT_WITHIN(measure(Harness(job.line, random.one_in(2) ? aligned_downstream() : padded_downstream()), job),
                      with_dither_and_wide_filter, describe(job));
        g_print("%s\n", log.latest().c_str());
    }
}
GST_END_TEST

Suite *blocks_suite()
{
    const auto [suite, tests] = new_suite("blocks");
    tcase_add_test(tests, large_layers);
    tcase_add_test(tests, random_jobs);
    if (runs_kernels("portable"))
        return suite;
    tcase_add_test(tests, three_to_two_from_packed_422);
    tcase_add_test(tests, a_wide_filter_on_a_mirrored_crop_with_ragged_edges);
    tcase_add_test(tests, enlarged_to_rgb_between_bars_in_unaligned_rows);
    tcase_add_test(tests, packed_ten_bits_with_a_dither);
    tcase_add_test(tests, untiling_keeps_every_code);
    tcase_add_test(tests, tiles_and_bit_streams_are_unpacked_first);
    tcase_add_test(tests, a_wide_filter_turns_in_a_pass_of_its_own);
    tcase_add_test(tests, a_letterboxed_tensor);
    tcase_add_test(tests, a_moving_crop_compiles_nothing_until_it_stands_still);
    if (runs_kernels("mobile")) {
        tcase_add_test(tests, quarter_turns);
        tcase_add_test(tests, blocks_of_a_bit_stream_begin_at_whole_bytes);
        tcase_add_test(tests, a_wide_filter_before_a_tone_map);
        tcase_add_test(tests, any_ratio_up_to_two);
        tcase_add_test(tests, a_zoom_keeps_its_kernel);
    }
    return suite;
}

} // namespace

GST_CHECK_MAIN(blocks)
