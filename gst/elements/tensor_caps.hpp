// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/video_caps.hpp"
#include "memory/frame_format.hpp"

namespace gstcl {

// The properties of cltensor that show in its caps. What is empty or 0 comes from downstream.
struct TensorShape {
    Size size;
    std::optional<bool> planar;
    std::optional<SampleType> type;
    ChannelOrder order = ChannelOrder::Rgb;
    int slots = 1;
};

Owned<GstCaps> tensor_template_caps();

// The caps are not narrowed by the properties: a contradiction would then fail the link, which names no cause.
Owned<GstCaps> transform_tensor_caps(GstPadDirection direction, const GstCaps *caps);
Owned<GstCaps> fixate_tensor_caps(const GstCaps *candidates, const TensorShape &shape, Size input);

// Throws if the caps contradict the properties.
FrameFormat parse_tensor_format(const GstCaps *caps, const TensorShape &shape);

} // namespace gstcl
