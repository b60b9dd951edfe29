// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/plan.hpp"
#include "render/tuning.hpp"

namespace gstcl {

// Where a user's parameters begin in the tables; see kernels/user_input.cl.
constexpr int user_parameters_at = 20;

// Whether a frame at these planes can take the reader that loads vectors.
bool suits_regular_reader(const Pass &pass, const DevicePlanes &planes, const Tuning &tuning);

// The stages of a pass, behind the definitions that specialise them. It depends on no size, stride, crop or colour.
std::string program_source(const Pass &pass, const Options &options, const Tuning &tuning, bool regular_reader);

const char *kernel_name(const Pass &pass, const Options &options);

} // namespace gstcl
