// SPDX-License-Identifier: LGPL-2.1-or-later
// Small frames through one element, renegotiated at random, while fds and memory are watched. It needs no other plugin.
#include "check/faults/checks.hpp"
#include "support/harness.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

using namespace support;

namespace {

constexpr int longest_run = 500, most_growth_kib = 4096;

gint64 frames = 1'000'000;
int seconds = 0, seed = 1;
gboolean ignore_memory = FALSE;

const GOptionEntry options[] = {
    {"frames", 0, 0, G_OPTION_ARG_INT64, &frames, "Stop after this many frames (1000000)", "N"},
    {"seconds", 0, 0, G_OPTION_ARG_INT, &seconds, "Stop after this time, if that comes first", "N"},
    {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Choose other sizes, formats and pictures (1)", "N"},
    {"ignore-memory", 0, 0, G_OPTION_ARG_NONE, &ignore_memory, "For sanitizers, which keep what is freed"},
    {},
};

struct Reading {
    int fds;
    long resident_kib;
};

void require(bool condition, const std::string &failure)
{
    if (!condition)
        throw std::runtime_error(failure);
}

// GstHarness keeps every event until it is asked for.
void discard_events(const Harness &harness)
{
    while (Owned<GstEvent>(gst_harness_try_pull_event(harness.get())) ||
           Owned<GstEvent>(gst_harness_try_pull_upstream_event(harness.get()))) {
    }
}

// Negotiates anew and converts two pictures by turns, so that a stale output shows.
void run_one_negotiation(const Harness &harness, GRand *random, int length)
{
    const auto pick = [&](int count) { return g_rand_int_range(random, 0, count); };
    const auto random_size = [&] { return std::pair{16 + pick(64), 16 + pick(48)}; };
    const auto [width, height] = random_size();
    const int crop = pick(4);
    // An unscaled picture has a kernel of its own, which chance alone would hardly ever choose.
    const auto [out_width, out_height] = pick(3) == 0 ? std::pair(width - crop, height) : random_size();
    const std::string input = video_caps(pick(2) ? "NV12" : "YUY2", width, height);
    std::string properties = "crop-left=" + std::to_string(crop);
    properties += std::string(" fit=") + std::array{"stretch", "letterbox", "crop"}[pick(3)];
    harness.set(properties);
    harness.set_caps(input, video_caps(pick(2) ? "BGRx" : "NV12", out_width, out_height));
    const Layout layout{.extra_stride = 4 * pick(3), .allocate = pick(2) ? memfd_memory : system_memory};

    std::vector<Buffer> inputs;
    std::vector<Picture> outputs;
    for (int n = 0; n < length; n++) {
        if (n < 2)
            inputs.push_back(make_frame(noise_picture(video_info(input), g_rand_int(random)), layout));
        const Buffer output = harness.process(Buffer(gst_buffer_ref(inputs[n % 2].get())));
        if (n < 2)
            outputs.push_back(
                reference_convert(read_picture(inputs[n].get(), video_info(input)), harness.output_info(), properties));
        const Difference difference = compare(read_picture(output.get(), outputs[n % 2].info), outputs[n % 2]);
        if (!difference.within(1))
            throw std::runtime_error(input + " " + properties + ": " + difference.where);
    }
    discard_events(harness);
    require(harness.errors().empty(), harness.messages());
}

// Imports and pools come and go, so the least of many readings is what cannot be given back.
Reading least(std::vector<Reading>::const_iterator first, std::vector<Reading>::const_iterator last)
{
    Reading low = *first;
    for (; first != last; ++first)
        low = {std::min(low.fds, first->fds), std::min(low.resident_kib, first->resident_kib)};
    return low;
}

void soak()
{
    const Harness harness("clconvertscale disable-passthrough=true");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GTimer) timer = g_timer_new();
    // PoCL's compiler keeps the memory of its first work, so every kernel must have been used before the readings
    // begin.
    constexpr int first_frames = 100;
    for (int i = 0; i < first_frames; i++)
        run_one_negotiation(harness, random, 1);
    std::vector<Reading> readings;
    gint64 done = 0;
    while (done < frames && (seconds == 0 || g_timer_elapsed(timer, nullptr) < seconds)) {
        const int length = std::min<gint64>(frames - done, g_rand_int_range(random, 1, longest_run));
        run_one_negotiation(harness, random, length);
        done += length;
        readings.push_back({faults::open_fds(), static_cast<long>(faults::resident_bytes() / 1024)});
    }
    require(readings.size() >= 8, "the run is too short to show a trend");
    require(harness.count("frames") == static_cast<guint64>(first_frames + done),
            "the element's count of frames is wrong");

    // In the first quarter the pools and caches are still filling.
    const size_t quarter = readings.size() / 4;
    const Reading early = least(readings.begin() + quarter, readings.begin() + 2 * quarter);
    const Reading late = least(readings.end() - quarter, readings.end());
    g_print("%s: %" G_GINT64_FORMAT " frames, %zu negotiations, %.0f s\n", harness.stat("device").c_str(), done,
            readings.size(), g_timer_elapsed(timer, nullptr));
    g_print("second quarter: %d fds, %ld KiB resident\nlast quarter:   %d fds, %ld KiB resident\n", early.fds,
            early.resident_kib, late.fds, late.resident_kib);
    require(late.fds <= early.fds, "fds are leaking");
    require(ignore_memory || late.resident_kib <= early.resident_kib + most_growth_kib, "memory is growing");
}

} // namespace

int main(int argc, char **argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new("- soak clconvertscale");
    g_option_context_add_main_entries(context, options, nullptr);
    g_option_context_add_group(context, gst_init_get_option_group());
    g_autoptr(GError) error = nullptr;
    try {
        if (!g_option_context_parse(context, &argc, &argv, &error))
            throw std::runtime_error(error->message);
        soak();
    } catch (const std::exception &failure) {
        g_printerr("soak: %s\n", failure.what());
        return 1;
    }
    return 0;
}
