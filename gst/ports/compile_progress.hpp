// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <mutex>

namespace gstcl {

// Tells the application, in progress messages, while kernels that an element needs are being compiled. The compiler's
// threads call it, and may outlast the element.
class CompileProgress {
public:
    explicit CompileProgress(GstObject *owner) : owner_(owner) {}

    // Call with true when a build begins to compile, and with false when that build is done.
    void count(bool begins);
    // Nothing is posted afterwards.
    void detach();

private:
    void post(GstProgressType type, const char *text) const;

    // Guards the rest, and is held while a message is posted.
    std::mutex mutex_;
    GstObject *owner_;
    int builds_ = 0;
};

} // namespace gstcl
