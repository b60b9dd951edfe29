// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/video_caps.hpp"
#include "memory/frame_format.hpp"

namespace gstcl {

// What tells one element from another. It has no state, and by default is that of a video-to-video element.
class Job {
public:
    explicit constexpr Job(Freedom freedom = {}) : freedom_(freedom) {}

    // Throws for a value that cannot be honoured. `previous` is null when the element has just started.
    virtual Settings read_settings(const Properties &properties, const Settings *previous) const = 0;

    virtual Owned<GstCaps> transform_caps(GstPadDirection direction, const GstCaps *caps,
                                          const Properties &properties) const
    {
        return transform_video_caps(direction, caps, freedom_, read_shape(properties));
    }

    virtual Owned<GstCaps> fixate_output(const GstCaps *candidates, const OutputWish &wish, const Properties &) const
    {
        return fixate_video_caps(candidates, wish);
    }

    virtual FrameFormat parse_output(const GstCaps *caps, const Properties &) const { return parse_frame_format(caps); }

protected:
    ~Job() = default;

private:
    Freedom freedom_;
};

} // namespace gstcl
