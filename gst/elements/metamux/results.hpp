// SPDX-License-Identifier: LGPL-2.1-or-later
// What a model has found in one frame, and how it gets back onto that frame.
#pragma once

#include "metas/mapping_meta.hpp"
#include "support/owned.hpp"

namespace gstcl {

// The size that caps give; 0 by 0 if they give none, as those of a tensor do not.
Size size_named_by(const GstCaps *caps);

// It keeps the detections of a buffer, but not the buffer, which can therefore go back to its pool at once.
class Results {
public:
    Results(GstBuffer *buffer, Size size_in_caps);

    // False if the buffer's mapping meta has lost its lens or map, as it does when it leaves the process.
    bool lead_back() const;
    // Returns the frame with the detections on it. It may be another buffer, but it has the same memory.
    Owned<GstBuffer> put_on(Owned<GstBuffer> frame, Size size_in_caps) const;

private:
    Owned<GstBuffer> detections_;
    std::optional<SourceMapping> mapping_;
    // The picture that the detections were found in. It is empty if that is not known.
    Rect picture_;
};

} // namespace gstcl
