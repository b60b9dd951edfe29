// SPDX-License-Identifier: LGPL-2.1-or-later
// What caps and queries do not tell of the elements before and after a pad. It is found by following the pipeline's
// links, through queues, tees and bins.
#pragma once

#include "support/owned.hpp"

#include <string>
#include <vector>

namespace gstcl {

// A V4L2 encoder, converter or sink.
struct V4l2Consumer {
    std::string name;
    // Its property that chooses the kind of memory: output-io-mode, or io-mode for v4l2sink.
    std::string mode_property;
    // The element's own fd of its device.
    int device = -1;
    // It takes nothing but dma-bufs, and reads them in its driver's layout whatever their GstVideoMeta says.
    bool imports = false;
    // It has been given caps of the same format and size as the pad's.
    bool gets_our_frames = false;
};

// The nearest such element on each branch that follows the pad.
std::vector<V4l2Consumer> v4l2_consumers_after(GstPad *source_pad);

// Whether the stream divides after the pad, as in a tee, which passes on none of the pools that its branches offer.
bool divides_after(GstPad *source_pad);

// Whether a device other than the GPU may write into the buffers that the pad offers upstream.
bool may_be_filled_by_a_device(GstPad *sink_pad);

// The factories' names of the elements that lead to this pad, through bins, as far as the way has no fork.
std::vector<std::string> factories_before(GstPad *sink_pad);

} // namespace gstcl
