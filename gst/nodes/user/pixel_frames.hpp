// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/renderer.hpp"
#include "nodes/user/frames.hpp"

namespace gstcl {

// What surrounds a pixel function. The converters' kernels make a picture of 16-bit R'G'B'A from the input, and the
// output from a second one that the function fills. So the function runs once for each pixel, its program is the same
// for all formats, and keeping a picture for the next frame costs no copy.
class PixelFrames {
public:
    PixelFrames(Device &device, const cl::CommandQueue &queue, const Warn &warn, const WhileWaiting &while_waiting);

    UserFrames prepare(const UserProgram &program, const std::shared_ptr<const Scene> &scene,
                       const DevicePlanes &source, const DevicePlanes &target);
    void enqueue_before() { reader_.enqueue(); }
    void enqueue_after() { writer_.enqueue(); }
    // Call once the queue has finished.
    void collect();
    // The next frame has none before it.
    void forget();

    uint64_t kernel_nanoseconds() const
    {
        return reader_.counts().kernel_nanoseconds + writer_.counts().kernel_nanoseconds;
    }
    const std::string &kernels() const { return writer_.counts().kernels; }

private:
    struct Stored {
        void clear();

        SizedBuffer memory;
        UserFrame frame;
        bool is_filled = false;
    };

    struct History {
        void advance(const Device &device, Size size, bool keeps_previous);

        std::unique_ptr<Stored> now = std::make_unique<Stored>();
        std::unique_ptr<Stored> before = std::make_unique<Stored>();
    };

    Device &device_;
    Renderer reader_;
    Renderer writer_;
    // What the two renderers' scenes were made from.
    std::shared_ptr<const Scene> scene_;
    History input_;
    History output_;
};

// The bytes of a pixel in such a picture.
constexpr int working_pixel_bytes = 8;

} // namespace gstcl
