// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "render/arguments.hpp"

namespace gstcl {

// Appends each slot's taps to the tables, as kernels/taps.cl reads them, and tells the settings where they are.
void append_taps(Arguments &arguments, const Pass &pass, const Tuning &tuning);

} // namespace gstcl
