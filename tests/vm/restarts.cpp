// SPDX-License-Identifier: LGPL-2.1-or-later
// An import pins the camera's buffer, so a forgotten one shows in the kernel's list of dma-bufs.
#include "vm/camera.hpp"
#include "vm/suites.hpp"

using namespace faults;
using namespace support;

namespace guest {
namespace {

void set_state(GstElement *element, GstState state)
{
    ck_assert_int_ne(gst_element_set_state(element, state), GST_STATE_CHANGE_FAILURE);
}

// By turns: in mid-stream, with the camera alone stopped, and with the whole pipeline stopped.
void change_size(const Camera &camera, int restart, int width, int height)
{
    GstElement *stopped = restart % 3 == 0 ? nullptr : restart % 3 == 1 ? camera.part("camera") : camera.pipeline();
    if (stopped)
        set_state(stopped, restart % 2 ? GST_STATE_NULL : GST_STATE_READY);
    gst_util_set_object_arg(G_OBJECT(camera.part("size")), "caps", input_caps(yuy2_for_screen, width, height).c_str());
    if (stopped)
        set_state(stopped, GST_STATE_PLAYING);
}

// Checks the first two frames of this width, and gives the dma-bufs that they came in.
Inodes expect_frames_of_width(Camera &camera, int width)
{
    Inodes dma_bufs;
    for (int checked = 0; checked < 2;) {
        Frame frame = camera.next_frame();
        if (video_info(frame.input.caps.get()).width != width)
            continue;
        expect_converted(frame);
        ck_assert_uint_eq(frame.input.dma_bufs.size(), 1);
        dma_bufs.merge(frame.input.dma_bufs);
        checked++;
    }
    return dma_bufs;
}

GST_START_TEST(fifty_camera_restarts_leave_no_dma_buf)
{
    use_driver(all_drivers[0]);
    const auto at_start = live_dma_bufs();
    {
        Camera camera({.job = yuy2_for_screen, .properties = "require-zero-copy=true"}, 0);
        Inodes previous = expect_frames_of_width(camera, camera_width);
        ck_assert_uint_gt(live_dma_bufs().size(), at_start.size());
        for (int restart = 0; restart < 50; restart++) {
            const int scale = restart % 2 ? 1 : 2;
            change_size(camera, restart, scale * camera_width, scale * camera_height);
            const Inodes current = expect_frames_of_width(camera, scale * camera_width);
            ck_assert_msg(wait_until_freed(previous).empty(), "restart %d left the camera's old buffers", restart);
            previous = current;
            if (restart % 10 == 9)
                g_print("    %d restarts, %zu dma-bufs\n", restart + 1, live_dma_bufs().size());
        }
    }
    ck_assert_uint_eq(wait_until_only(at_start).size(), 0);
    expect_clean_driver();
}
GST_END_TEST

} // namespace

void add_restart_tests(TCase *tests)
{
    tcase_add_test(tests, fifty_camera_restarts_leave_no_dma_buf);
}

} // namespace guest
