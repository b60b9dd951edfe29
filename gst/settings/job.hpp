// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/framing.hpp"
#include "caps/hdr_caps.hpp"
#include "metas/mask_rules.hpp"
#include "plan/scene.hpp"

namespace gstcl {

struct UserCode;
struct UserTask;

// What an element's settings ask for, once they have been checked and translated into the types that planning and
// drawing take.
struct Job {
    Framing framing;
    Options options;
    // Empty unless it overrides that of the input's caps.
    std::string input_colorimetry;
    // 0 unless it overrides the depth of the input's format.
    int input_bits = 0;
    // Says when SDR caps are preferred for an HDR input.
    ToneMapping tone_mapping = ToneMapping::None;
    MaskRules masks;
    bool draws_regions = false;
    DetectionFilter regions;
    // Set by clkernel alone: its code, and once that has been compiled, what is run on each frame.
    std::shared_ptr<const UserCode> user_code;
    std::shared_ptr<const UserTask> user_task;
    // Warnings about values that have no effect, or are likely to be a mistake.
    std::vector<std::string> warnings;
};

} // namespace gstcl
