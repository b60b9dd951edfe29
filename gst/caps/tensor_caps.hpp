// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/frame_format.hpp"
#include "support/owned.hpp"

namespace gstcl {

// The properties of cltensor that show in its caps. What is empty or 0 comes from downstream.
struct TensorRequest {
    Size size;
    std::optional<bool> planar;
    std::optional<SampleType> type;
    ChannelOrder order = ChannelOrder::Rgb;
    int slots = 1;

    bool operator==(const TensorRequest &) const = default;
};

Owned<GstCaps> tensor_template_caps();

// All caps that the other pad could have, given these on the pad of `direction`.
Owned<GstCaps> transform_tensor_caps(GstPadDirection direction, const GstCaps *caps, const TensorRequest &request);
Owned<GstCaps> fixate_tensor_caps(const GstCaps *candidates, const TensorRequest &request, Size input);

// Which property downstream's caps contradict; empty if none does.
std::string explain_tensor_mismatch(const GstCaps *downstream, const TensorRequest &request);

// Throws if the caps contradict the properties.
FrameFormat parse_tensor_format(const GstCaps *caps, const TensorRequest &request);

} // namespace gstcl
