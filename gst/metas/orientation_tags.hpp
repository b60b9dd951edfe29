// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/owned.hpp"

#include <gst/video/video.h>

namespace gstcl {

// Follows the image-orientation tags of one stream, and keeps those that go downstream true.
// A stream's own tag wins over a global one, and each list replaces the earlier one of its scope.
// `upright` says that the element turns the picture by the tag, so that nobody should turn it again.
class OrientationTags {
public:
    // Forgets the tags, unless the event only repeats the start of the same stream.
    void start_stream(GstEvent *stream_start);
    // May replace the event with the one to send on.
    void take(Owned<GstEvent> &tag_event, bool upright);
    // Sends again any tag event that went downstream while `upright` had the other value.
    void correct(GstPad *source_pad, bool upright);

    GstVideoOrientationMethod orientation() const;

private:
    struct Scope {
        // Null unless the latest list has an orientation.
        Owned<GstEvent> event;
        GstVideoOrientationMethod orientation = GST_VIDEO_ORIENTATION_IDENTITY;
        bool sent_upright = false;
    };

    std::string stream_id_;
    Scope stream_;
    Scope global_;
};

} // namespace gstcl
