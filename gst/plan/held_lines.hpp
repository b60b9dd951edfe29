// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/filter.hpp"

namespace gstcl {

// The same sums, with each output row's taps reordered so that an input line stays in one place for as long as it is
// needed, and a place that a row does not need keeps its line. The kernel reads a line only when its place changes.
// Paired taps move together.
Taps hold_lines(const Taps &taps, bool paired);

} // namespace gstcl
