// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/frame_format.hpp"
#include "metas/detections.hpp"

namespace gstcl {

// Where the picture of an input frame went in the output frame.
struct PlacedFrame {
    const FrameFormat &input;
    const FrameFormat &output;
    // The input's whole frame, which a crop meta may make larger than its caps say.
    Size frame;
    const std::vector<Placement> &placements;
    bool batch = false;
    // In a batch, the detections that its slots show.
    std::span<const Detection> slots = {};
    // A user's code made the pixels, so the element cannot say where they came from, and has not applied a crop meta.
    bool by_user = false;
    // The overlays are in the output's pixels, and must not be drawn again.
    bool blended = false;
};

// Copies the meta as it is, if its kind can be copied.
void copy_meta(GstMeta *meta, GstBuffer *input, GstBuffer *output);

// Gives the output those of the input's metas that still hold, moved with the picture, and the mapping meta.
// The log names `pad`.
void carry_metas(GstPad *pad, GstBuffer *input, GstBuffer *output, const PlacedFrame &placed);

// For one of several inputs of a frame: carries only the metas that have a place in the picture, apart from overlays.
void carry_boxes(GstPad *pad, GstBuffer *input, GstBuffer *output, const PlacedFrame &placed);

// Whether upstream may be told that downstream reads this meta.
bool can_carry(GType api);

// Takes from an allocation query the metas that would invite upstream to send frames that cannot be read.
void remove_layout_metas(GstQuery *answer);

} // namespace gstcl
