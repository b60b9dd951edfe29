// SPDX-License-Identifier: LGPL-2.1-or-later
// How clcompositor chooses its caps, which is as compositor does.
#pragma once

#include "caps/caps_styles.hpp"

#include <gst/video/gstvideoaggregator.h>

namespace gstcl {

// Progressive or interleaved frames, without overlays.
Owned<GstCaps> compositor_source_template();

// All that a sink pad takes, beginning with the formats that need no conversion.
Owned<GstCaps> compositor_sink_caps(GstPad *sink_pad, GstPad *source_pad, const GstCaps *filter);

// Picks from what downstream takes: the inputs' main format, their highest rate, and a size that holds all their
// pictures. Empty if none is usable. At the start it throws for a picture that no frame could hold.
Owned<GstCaps> choose_compositor_caps(GstVideoAggregator *element, const GstCaps *candidates, CapsStyle style,
                                      bool zero_size_is_unscaled);

} // namespace gstcl
