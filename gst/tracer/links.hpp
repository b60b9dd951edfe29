// SPDX-License-Identifier: LGPL-2.1-or-later
// What has crossed each video link. It is kept on the link's source pad, and any thread may call these functions.
#pragma once

#include <gst/gst.h>

#include <optional>
#include <string>

namespace gstcl {

struct LinkHistory {
    // The kind of memory of the last frame.
    std::string memory;
    guint64 frames = 0;
    guint64 dmabuf_frames = 0;
    GstClockTime last_frame_time = 0;
    // The last result of cpu_work_on() that was not null.
    const char *cpu_work = nullptr;
};

// Does nothing unless the pad is an element's own, and carries raw video.
void note_pushed_frame(GstPad *pad, GstBuffer *frame);
// Empty until a frame has crossed.
std::optional<LinkHistory> history_of(GstPad *pad);
void forget_links_from(GstElement *element);

} // namespace gstcl
