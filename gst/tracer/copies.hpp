// SPDX-License-Identifier: LGPL-2.1-or-later
// Tells, from a frame that another plugin's element pushes, whether that element used the CPU on its pixels.
#pragma once

#include <gst/gst.h>

#include <string_view>

namespace gstcl {

bool carries_video(GstPad *pad);
bool is_our_element(GstElement *element);

// "dmabuf", "opencl", "system", or else the allocator's own name for the memory of the buffer's first plane.
std::string_view memory_kind_of(GstBuffer *frame);

// A value of the records' field `how`, or null if the element has not touched the pixels, as far as can be seen. Call
// it for each frame on each video link, because it remembers which element was the first to push each memory.
const char *cpu_work_on(GstBuffer *frame, GstElement *element, GstPad *source_pad);

} // namespace gstcl
