// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs on the host, and fills the program cache for the guest.
#include "drivers/driver.hpp"
#include "support/harness.hpp"
#include "support/overlays.hpp"
#include "vm/jobs.hpp"

#include <gst/check/gstcheck.h>

using namespace guest;
using namespace support;

namespace {

void run(const Job &job, bool with_overlay = false)
{
    const Harness harness(job.element);
    // The camera's colorimetry decides whether a kernel has a matrix.
    harness.set_caps(input_caps(job) + (job.input == bayer_for_screen.input ? "" : ",colorimetry=bt709"), job.output);
    // Enough noise for a frame of any of the formats.
    const Picture noise = noise_picture(video_info(input_caps(yuy2_for_screen)), 1);
    const auto process = [&](bool has_overlay) {
        Buffer frame = make_frame(noise, {.video_meta = false, .allocate = memfd_memory});
        gst_buffer_add_video_region_of_interest_meta(frame.get(), "thing", 8, 8, 32, 32);
        if (has_overlay)
            add_overlay(frame.get(), new_overlay(overlay_noise(60, 20, 1, true), {10, 10, 60, 20}, true));
        harness.process(std::move(frame));
    };
    process(with_overlay);
    if (!g_object_class_find_property(G_OBJECT_GET_CLASS(harness.element()), "masks"))
        return;
    // Behind a live camera, the elements build the kernels for these changes unasked.
    harness.set("masks=<<0,0,32,32>> draw-regions=true");
    process(false);
    harness.set("mask-style=pixelate crop-left=1 crop-top=1");
    process(false);
}

GST_START_TEST(programs_are_cached)
{
    if (const char *personality = all_drivers[__i__].personality)
        drivers::use_driver(personality);
    // A wall needs no programs but those of its inputs and the one that blends.
    run(yuy2_for_screen, __i__ < two_imports);
    if (__i__ < two_imports_and_host)
        run(nv12_for_screen);
    if (__i__ < two_imports)
        for (const Job &job : {yuy2_for_encoder, nv12_for_encoder, yuy2_to_tensor, yuy2_undistorted, yuy2_inverted})
            run(job);
    if (__i__ < two_imports)
        run({"cldeinterlace mode=interlaced fields=top deinterlace-method=linear", yuy2, for_screen});
    if (__i__ == 0)
        for (const Job &job : {bayer_for_screen, yuy2_for_window, yuy2_turned})
            run(job);
    if (__i__ == 1)
        run(i420_for_screen);
}
GST_END_TEST

} // namespace

static Suite *warm_up_suite()
{
    Suite *suite = suite_create("warm-up");
    TCase *tests = tcase_create("warm-up");
    tcase_add_loop_test(tests, programs_are_cached, 0, std::size(all_drivers));
    suite_add_tcase(suite, tests);
    return suite;
}

GST_CHECK_MAIN(warm_up)
