// SPDX-License-Identifier: LGPL-2.1-or-later
// A live wall of both cameras, on the screen.
#include "drivers/driver.hpp"
#include "support/reference_layers.hpp"
#include "vm/camera.hpp"
#include "vm/suites.hpp"

#include <gst/base/gstaggregator.h>

#include <atomic>

using namespace faults;
using namespace support;

namespace guest {
namespace {

constexpr size_t wall_frames = 10;

// They overlap, and leave some of the background.
constexpr std::array<Rectangle, 2> camera_places = {{{0, 0, 80, 45}, {57, 31, 66, 37}}};

struct WallFrame {
    std::array<Snapshot, 2> inputs;
    Snapshot output;
};

class TwoCameras {
public:
    TwoCameras()
    {
        // The warm-up has compiled the kernels for this method.
        std::string line = "clcompositor name=wall emit-signals=true sink_0::method=bilinear sink_1::method=bilinear";
        for (const int i : {0, 1})
            for (const auto &[name, value] : {std::pair("xpos", camera_places[i].x),
                                              {"ypos", camera_places[i].y},
                                              {"width", camera_places[i].width},
                                              {"height", camera_places[i].height}})
                line += " sink_" + std::to_string(i) + "::" + name + "=" + std::to_string(value);
        // At a rate that the emulated CPU cannot keep, the wall would spend its time on repeating old frames.
        line += std::string(" ! ") + for_screen + ",framerate=1/1 ! " + kmssink + " sync=false";
        for (const int i : {0, 1})
            line += " v4l2src device=/dev/video" + std::to_string(2 * i) + " " + moving_picture + " ! " +
                    input_caps(i == 0 ? yuy2_for_screen : nv12_for_screen) + " ! wall.sink_" + std::to_string(i);
        pipeline_.reset(gst_parse_launch(line.c_str(), nullptr));
        g_signal_connect(wall(), "samples-selected", G_CALLBACK(on_inputs), this);
        gst_pad_add_probe(GST_AGGREGATOR_SRC_PAD(wall()), GST_PAD_PROBE_TYPE_BUFFER, on_output, this, nullptr);
        gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
    }
    TwoCameras(const TwoCameras &) = delete;
    TwoCameras &operator=(const TwoCameras &) = delete;
    ~TwoCameras() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

    // Stops once that many outputs have had a new frame from both cameras, and gives those.
    const std::vector<WallFrame> &record(size_t count)
    {
        const auto kinds = static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
        while (recorded_ < count) {
            const Owned<GstMessage> message(
                gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), 20 * GST_MSECOND, kinds));
            if (message && !tells_of_a_slow_driver(message.get()) &&
                (message->type == GST_MESSAGE_ERROR || message->src == GST_OBJECT(wall())))
                ck_abort_msg("%s", gst_structure_to_string(gst_message_get_structure(message.get())));
        }
        gst_element_set_state(pipeline_.get(), GST_STATE_READY);
        return frames_;
    }

    GstElement *wall() const { return child_named(pipeline_.get(), "wall"); }
    // Of all frames, recorded or not.
    const Inodes &dma_bufs() const { return dma_bufs_; }

private:
    static void on_inputs(GstAggregator *wall, GstSegment *, guint64, guint64, guint64, GstStructure *,
                          TwoCameras *self)
    {
        self->current_ = {};
        for (const int i : {0, 1}) {
            const Owned<GstPad> pad(gst_element_get_static_pad(GST_ELEMENT(wall), i == 0 ? "sink_0" : "sink_1"));
            if (const Owned<GstSample> sample{gst_aggregator_peek_next_sample(wall, GST_AGGREGATOR_PAD(pad.get()))}) {
                self->current_.inputs[i] = snapshot(pad.get(), gst_sample_get_buffer(sample.get()));
                self->dma_bufs_.merge(Inodes(self->current_.inputs[i].dma_bufs));
            }
        }
    }

    static GstPadProbeReturn on_output(GstPad *pad, GstPadProbeInfo *info, gpointer data)
    {
        auto &self = *static_cast<TwoCameras *>(data);
        self.current_.output = snapshot(pad, GST_PAD_PROBE_INFO_BUFFER(info));
        self.dma_bufs_.merge(Inodes(self.current_.output.dma_bufs));
        if (self.is_new(0) && self.is_new(1) && self.has_joined("sink_0") && self.has_joined("sink_1")) {
            self.frames_.push_back(std::move(self.current_));
            self.recorded_++;
        }
        return GST_PAD_PROBE_OK;
    }

    // A live wall goes on without a pad until that pad's kernels are ready.
    bool has_joined(const char *name) const
    {
        g_autoptr(GstStructure) stats = nullptr;
        g_object_get(Owned<GstPad>(gst_element_get_static_pad(wall(), name)).get(), "stats", &stats, nullptr);
        return g_strcmp0(gst_structure_get_string(stats, "input-path"), "none") != 0;
    }

    bool is_new(int camera) const
    {
        const Buffer &frame = current_.inputs[camera].copy;
        return frame && (frames_.empty() || frame->pts != frames_.back().inputs[camera].copy->pts);
    }

    Owned<GstElement> pipeline_;
    std::atomic<size_t> recorded_ = 0;
    // These are the streaming thread's until it has stopped.
    WallFrame current_;
    std::vector<WallFrame> frames_;
    Inodes dma_bufs_;
};

GST_START_TEST(a_wall_of_two_cameras)
{
    const Driver &driver = all_drivers[__i__];
    use_driver(driver);
    {
        TwoCameras cameras;
        for (const WallFrame &frame : cameras.record(wall_frames)) {
            const Picture output = frame.output.picture();
            Picture expected = reference_background(output.info, "checker");
            for (const size_t i : {0, 1}) {
                reference_blend(expected, frame.inputs[i].picture(), camera_places[i], "method=bilinear");
                // The second camera is the multi-planar one.
                ck_assert_uint_eq(frame.inputs[i].dma_bufs.size(), i + 1);
            }
            expect_pixels(output, expected);
            ck_assert_str_eq(frame.output.pool_type.c_str(), "GstKMSBufferPool");
        }

        g_autoptr(GstStructure) stats = nullptr;
        g_object_get(cameras.wall(), "stats", &stats, nullptr);
        guint64 frames = 0, copied = 0, imports = 0;
        ck_assert(gst_structure_get(stats, "frames", G_TYPE_UINT64, &frames, "copied-frames", G_TYPE_UINT64, &copied,
                                    "imports", G_TYPE_UINT64, &imports, nullptr));
        g_print("  %s: clcompositor ! kmssink\n    %" G_GUINT64_FORMAT " frames, %zu dma-bufs, %" G_GUINT64_FORMAT
                " imports\n",
                driver.personality, frames, cameras.dma_bufs().size(), imports);
        for (const char *side : {"input-path", "output-path"})
            ck_assert_str_eq(gst_structure_get_string(stats, side), driver.path);
        ck_assert_uint_eq(copied, 0);
        ck_assert_uint_le(imports, cameras.dma_bufs().size());
        // Each frame has four dma-bufs, so some of them have come round.
        ck_assert_uint_lt(imports, 3 * wall_frames);
        ck_assert_int_eq(drivers::counters()["copies"], 0);
    }
    expect_clean_driver();
}
GST_END_TEST

} // namespace

void add_two_camera_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_wall_of_two_cameras, 0, two_imports);
}

} // namespace guest
