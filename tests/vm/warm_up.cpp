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
    harness.set_caps(input_caps(job), job.output);
    // Enough noise for a frame of any of the formats.
    const Picture noise = noise_picture(video_info(input_caps(yuy2_for_screen)), 1);
    Buffer frame = make_frame(noise, {.video_meta = false, .allocate = memfd_memory});
    if (with_overlay)
        add_overlay(frame.get(), new_overlay(overlay_noise(60, 20, 1, true), {10, 10, 60, 20}, true));
    harness.process(std::move(frame));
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
        run(bayer_for_screen);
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
