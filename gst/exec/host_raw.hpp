// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/host_pixels.hpp"

namespace gstcl {

// What a step's Bayer reader should give for a first frame, as a picture in the step's sampled format.
HostPicture demosaiced_on_host(const Step &step, const HostPicture &mosaic);

} // namespace gstcl
