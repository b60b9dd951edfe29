// SPDX-License-Identifier: LGPL-2.1-or-later
// An emulation of GStreamer's VA decoders and encoders on an Intel GPU, on either side of a Harness. They negotiate as
// those of the GStreamer that the tests are built for: by DMA_DRM caps from 1.24, and before that by ordinary formats
// with the modifier on each memory.
#pragma once

#include "drivers/tiles/gmm.hpp"
#include "support/harness.hpp"

namespace tiles {

// A dma-buf in the driver's layout, which GStreamer refuses to map. It is poison but for the picture.
support::Buffer make_surface(Tiles tiles, const support::Picture &picture);
support::Picture read_surface(Tiles tiles, GstBuffer *surface, const GstVideoInfo &info);
// Sets what a surface says of its modifier, as the elements before 1.24 do.
void mark_surface(GstBuffer *surface, uint64_t modifier);

// The caps under which such surfaces are sent, given the plain ones.
std::string surface_caps(uint64_t modifier, const std::string &plain_caps);

class MockVaDecoder {
public:
    // Negotiates with the harness's element. The caps are plain ones.
    MockVaDecoder(const support::Harness &harness, Tiles tiles, const std::string &caps);

    // Otherwise it has had to copy each frame into ordinary memory.
    bool sends_surfaces() const { return sends_surfaces_; }
    support::Buffer decode(const support::Picture &picture) const;

private:
    Tiles tiles_;
    bool sends_surfaces_ = false;
};

class MockVaEncoder {
public:
    // Becomes the harness's downstream, for frames of these plain caps.
    MockVaEncoder(const support::Harness &harness, Tiles tiles, const std::string &caps);

    // The picture that the hardware would see in a frame.
    support::Picture encode(GstBuffer *frame);
    // The frames that were not in its own surfaces.
    int copied_frames() const { return copied_frames_; }

private:
    const support::Harness &harness_;
    Tiles tiles_;
    int copied_frames_ = 0;
};

} // namespace tiles
