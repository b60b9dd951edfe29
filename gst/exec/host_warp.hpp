// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/step.hpp"

#include <functional>

namespace gstcl {

// Gives a component's sample, counted in its own grid.
using ReadSample = std::function<double(int component, int x, int y)>;

// What the first slot of a warped step gives its writer for a sample of the output's full grid or chroma grid. Empty
// where single precision may rightly decide otherwise: on an edge of the source, and at a tie.
std::optional<Colour> warped_on_host(const Step &step, bool chroma, int x, int y, const ReadSample &read);

} // namespace gstcl
