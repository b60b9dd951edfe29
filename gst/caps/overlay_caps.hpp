// SPDX-License-Identifier: LGPL-2.1-or-later
// The caps feature by which an element says that its buffers may carry a GstVideoOverlayComposition.
#pragma once

#include "support/owned.hpp"

namespace gstcl {

// Whether any of the structures names the feature. Caps that allow any feature do not.
bool names_overlay_feature(const GstCaps *caps);

// For an element that can blend overlays. `transformed` is the result of transforming the caps of the pad of
// `direction`. This adds the caps with which the input has the feature and the output does not.
Owned<GstCaps> allowing_blending(Owned<GstCaps> transformed, GstPadDirection direction);

// Those of the structures that have the feature, or those that lack it. All of them if that would be none.
Owned<GstCaps> preferring_overlay_feature(const GstCaps *caps, bool wanted);

// Takes the feature out of the answer to a sink pad's caps query where a stock element upstream would mishandle it. An
// overlay element before that one then draws on the CPU, which gives the right picture.
Owned<GstCaps> without_unsafe_overlays(GstCaps *answer, GstPad *sink_pad);

// Whether an overlay element between a videocrop and this pad draws on the CPU. It would ignore a crop meta and draw in
// the wrong place, so none may be asked for.
bool overlay_would_miss_crop(GstPad *sink_pad);

// Tells upstream, in the answer to its allocation query, to attach its overlays instead of drawing them.
void ask_for_overlays(GstQuery *query);

} // namespace gstcl
