// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "metas/detections.hpp"
#include "metas/movement.hpp"

namespace gstcl {

// What becomes of a detection that the target has already, because both buffers came from one frame that had it.
enum class Repeats { Keep, Skip };

// Gives `to` the regions of interest of `from`, and the entries and relations of its analytics metas, at their new
// places. What is not shown any more is left out, along with the classes and tracks that describe only it.
void move_detections(GstBuffer *from, GstBuffer *to, const Movement &movement, Repeats repeats = Repeats::Keep);

// Gives `to` the same as they are. For a batch of tensors, its first regions of interest are those of its `slots`.
void copy_detections(GstBuffer *from, GstBuffer *to, std::span<const Detection> slots = {});

// Whether move_detections() takes care of this kind of meta.
bool holds_detections(GType api);

} // namespace gstcl
