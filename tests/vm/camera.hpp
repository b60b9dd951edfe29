// SPDX-License-Identifier: LGPL-2.1-or-later
// A pipeline from vivid's moving picture through one element, which records what enters and leaves that element.
#pragma once

#include "support/harness.hpp"
#include "vm/jobs.hpp"
#include "vm/kernel.hpp"

#include <deque>
#include <mutex>

namespace guest {

// A property of v4l2src.
constexpr const char *moving_picture =
    "extra-controls=c,test_pattern=4,horizontal_movement=5,vertical_movement=5,osd_text_mode=2,colorspace=1";
constexpr const char *kmssink = "kmssink driver-name=virtio_gpu force-modesetting=true";

// A buffer as it crossed a pad.
struct Snapshot {
    support::Picture picture() const { return support::read_picture(copy.get(), support::video_info(caps.get())); }

    support::Buffer copy;
    support::Caps caps;
    Inodes dma_bufs;
    std::string exporter;
    std::string pool_type;
};

Snapshot snapshot(GstPad *pad, GstBuffer *buffer);

struct Frame {
    Snapshot input;
    Snapshot output;
};

struct Route {
    Job job;
    std::string properties;
    // Like a display or an encoder, it reads GstVideoMeta.
    std::string sink = "fakevideosink";
    std::string before_element;
    bool multi_planar = false;
    // What stands in the place of the camera, if anything. It must end after the right number of frames.
    std::string source;
};

class Camera {
public:
    // Plays to the end of the stream after `frames`, and records them all. With none it goes on, and records on
    // request.
    Camera(const Route &route, int frames);
    Camera(const Camera &) = delete;
    Camera &operator=(const Camera &) = delete;
    ~Camera();

    Frame next_frame();
    void wait_for_end();

    GstElement *pipeline() const { return pipeline_.get(); }
    // "camera", "size" (its caps filter), "element" or "sink".
    GstElement *part(const char *name) const;
    guint64 count(const char *field) const;
    std::string stat(const char *field) const;
    const std::vector<std::string> &warnings() const { return warnings_; }

private:
    GstPadProbeReturn on_input(GstPad *pad, GstBuffer *buffer);
    GstPadProbeReturn on_output(GstPad *pad, GstBuffer *buffer);
    // Waits a moment for a message. Throws on an error.
    void read_bus();
    support::Owned<GstStructure> stats() const;

    support::Owned<GstElement> pipeline_;
    std::vector<std::string> warnings_;
    bool ended_ = false;

    std::mutex mutex_; // guards what follows
    int wanted_;
    Snapshot input_;
    std::deque<Frame> frames_;
};

// On a busy host, the emulated CPU takes long enough to load a kernel to be warned of.
bool tells_of_a_slow_driver(GstMessage *message);
void use_driver(const Driver &driver);
// Fails the test if the output is more than a level from the reference.
void expect_converted(const Frame &frame);

} // namespace guest
