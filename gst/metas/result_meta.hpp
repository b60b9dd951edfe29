// SPDX-License-Identifier: LGPL-2.1-or-later
// GstOpenCLResultMeta, which takes what a user's kernel has found to the application.
#pragma once

#include "support/owned.hpp"

#include <span>

namespace gstcl {

void register_result_meta();

// The frame is copied only if somebody else has a reference to it, and even then its memory is not.
Owned<GstBuffer> with_result_meta(Owned<GstBuffer> frame, std::span<const guint8> result, GstObject *element);

} // namespace gstcl
