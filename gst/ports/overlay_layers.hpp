// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/paint/layer_drawer.hpp"
#include "ports/session.hpp"

#include <deque>

namespace gstcl {

// Where an input's overlays go.
struct OverlayTarget {
    const Picture &input;
    const Picture &output;
    // From the coordinates of the input's caps to those of its frame.
    Affine to_frame;
    // Where the input's picture goes. Overlays move with it, and stay within it.
    Placement placement;
    double opacity = 1;
};

// Turns the overlay compositions of one pad's buffers into layers. Each rectangle goes to the device once, and is
// resampled again only if its size in the output changes. Only the streaming thread and state changes call it.
class OverlayLayers {
public:
    // Adds the buffer's overlays to the plan. A faulty overlay is left out with a warning. A live stream also leaves
    // one out until its kernels are ready.
    void paint(Session &session, Planner &planner, const Canvas &canvas, GstBuffer *input, const OverlayTarget &target);
    // Releases all device memory.
    void stop() { entries_.clear(); }

private:
    struct Entry {
        // The rectangle's sequence number, which changes whenever its pixels do.
        std::optional<guint> seqnum;
        cl::Buffer pixels;
        DevicePlanes planes;
        std::shared_ptr<const Layer> layer;
        LayerDrawer drawer;

        void upload(const Device &device, GstBuffer *buffer, const Picture &picture);
    };

    // A plan keeps pointers to the entries, and a deque does not move them when it grows.
    std::deque<Entry> entries_;
};

} // namespace gstcl
