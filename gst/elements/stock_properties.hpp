// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/settings.hpp"

namespace gstcl {

// All properties of the three converters: the picture's, and those of videoconvertscale.
void install_converter_properties(GObjectClass *klass);
Settings read_converter_properties(const Properties &properties);

} // namespace gstcl
