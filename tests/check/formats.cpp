// SPDX-License-Identifier: LGPL-2.1-or-later
// Every format that the element lists, against the reference.
//
//   TEST_SHARD=1/2            runs the first of two halves
//   TEST_FORMAT_PAIRS=all     runs every pair, scaled and unscaled, in place of the covering set
//   TEST_FORMAT_PAIRS=NV12    runs every pair that has this format on either side
#include "check/expect.hpp"

#include <algorithm>
#include <cstdio>

using namespace support;

namespace {

using Formats = std::vector<std::string>;

struct Pair {
    std::string input, output;
    bool scaled;
};

bool lists(const Formats &formats, const std::string &format)
{
    return std::find(formats.begin(), formats.end(), format) != formats.end();
}

// Reads each input once and writes each output at least once. Scaled and unscaled pairs alternate.
void cover(const Formats &inputs, const Formats &outputs, std::vector<Pair> &pairs)
{
    // Neighbours in GstVideoFormat are alike, so pair formats that lie far apart.
    for (size_t i = 0; i < inputs.size() && !outputs.empty(); i++)
        pairs.push_back({inputs[i], outputs[(i + outputs.size() / 3) % outputs.size()], i % 2 == 1});
}

std::vector<Pair> chosen_pairs()
{
    Formats inputs = template_formats("clconvertscale", GST_PAD_SINK);
    Formats outputs = template_formats("clconvertscale", GST_PAD_SRC);
    std::vector<Pair> pairs;
    if (const char *wanted = g_getenv("TEST_FORMAT_PAIRS")) {
        for (const std::string &input : inputs)
            for (const std::string &output : outputs)
                for (const bool scaled : {false, true})
                    if (g_str_equal(wanted, "all") || input == wanted || output == wanted)
                        pairs.push_back({input, output, scaled});
        return pairs;
    }

    // The formats of 1.22 pair among themselves, so that the compiler's cache serves every version of GStreamer.
    const auto take_newer = [](Formats &formats) {
        const auto first = std::find_if(formats.begin(), formats.end(), [](const std::string &format) {
            return gst_video_format_from_string(format.c_str()) > gst_video_format_from_string("NV12_10BE_8L128");
        });
        Formats newer(first, formats.end());
        formats.erase(first, formats.end());
        return newer;
    };
    const Formats newer_inputs = take_newer(inputs), newer_outputs = take_newer(outputs);
    cover(inputs, outputs, pairs);
    cover(newer_inputs, newer_outputs, pairs);
    return pairs;
}

GST_START_TEST(most_stock_formats_are_listed)
{
    const Formats inputs = template_formats("clconvertscale", GST_PAD_SINK);
    const Formats outputs = template_formats("clconvertscale", GST_PAD_SRC);
    g_print("reads %zu formats, writes %zu\n", inputs.size(), outputs.size());
    fail_unless(inputs.size() >= 100 && outputs.size() >= 85);
    for (const char *format : {"NV12_4L4", "NV12_32L32", "NV12_16L32S", "NV12_64Z32", "NV12_8L128", "NV12_10LE40",
                               "NV12_10LE32", "NV12_10BE_8L128", "v210", "Y210", "Y410"})
        fail_unless(lists(inputs, format), "%s is not read", format);

    Formats read, written;
    for (const Pair &pair : chosen_pairs()) {
        read.push_back(pair.input);
        written.push_back(pair.output);
    }
    for (const std::string &format : inputs)
        fail_unless(lists(read, format), "no pair reads %s", format.c_str());
    for (const std::string &format : outputs)
        fail_unless(lists(written, format), "no pair writes %s", format.c_str());
}
GST_END_TEST

GST_START_TEST(pairs_match_the_reference)
{
    unsigned shard = 1, shards = 1;
    if (const char *text = g_getenv("TEST_SHARD"))
        fail_unless(std::sscanf(text, "%u/%u", &shard, &shards) == 2 && shard >= 1 && shard <= shards);

    const std::vector<Pair> pairs = chosen_pairs();
    const Harness harness("clconvertscale disable-passthrough=true dither=none", padded_downstream());
    std::map<int, double> worst_by_depth;
    unsigned failures = 0;
    for (size_t i = pairs.size() * (shard - 1) / shards; i < pairs.size() * shard / shards; i++) {
        const auto &[input, output, scaled] = pairs[i];
        // The even size spans several tiles of a tiled format, and has aligned rows in the others. The odd one ends
        // inside a group of pixels.
        const bool is_tiled = GST_VIDEO_FORMAT_INFO_IS_TILED(video_info(video_caps(input, 2, 2)).finfo);
        const std::pair tiles(input.ends_with("64Z32") ? 262 : 70, input.ends_with("128") ? 134 : 70);
        for (const auto &[width, height] : {is_tiled ? tiles : std::pair(144, 14), std::pair(37, 19)}) {
            const Job job{.line = "clconvertscale",
                          .input = video_caps(input, width, height),
                          .output = scaled ? video_caps(output, width == 37 ? 61 : 80, width == 37 ? 25 : 9)
                                           : video_caps(output, width, height),
                          .layout = {.extra_stride = width == 37 ? 4 : 0},
                          .seed = static_cast<unsigned>(i)};
            const Difference difference = measure(harness, job);
            double &worst = worst_by_depth[video_info(job.output).finfo->depth[0]];
            worst = std::max(worst, difference.worst);
            if (!difference.within(1)) {
                g_print("%s: %s\n", describe(job).c_str(), difference.where.c_str());
                failures++;
            }
        }
    }
    for (const auto &[depth, worst] : worst_by_depth)
        g_print("%d-bit outputs: at most %.3f levels from the unrounded reference\n", depth, worst);
    fail_if(worst_by_depth.empty());
    fail_unless_equals_int(failures, 0);
}
GST_END_TEST

// The matrix magnifies the error of each position most on the way from limited-range chroma to 16-bit RGB.
GST_START_TEST(positions_are_fine_enough_for_16_bits)
{
    const Harness harness("clconvertscale");
    const Job job{
        .line = "clconvertscale", .input = video_caps("YUY2", 202, 61), .output = video_caps("ARGB64", 149, 47)};
    const Difference difference = measure(harness, job);
    fail_unless(difference.within(1), "%s", difference.where.c_str());
}
GST_END_TEST

Suite *formats_suite()
{
    const auto [suite, tests] = new_suite("formats");
    tcase_add_test(tests, most_stock_formats_are_listed);
    tcase_add_test(tests, pairs_match_the_reference);
    tcase_add_test(tests, positions_are_fine_enough_for_16_bits);
    return suite;
}

} // namespace

GST_CHECK_MAIN(formats)
