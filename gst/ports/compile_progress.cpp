// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/compile_progress.hpp"

namespace gstcl {

void CompileProgress::count(bool begins)
{
    const std::lock_guard lock(mutex_);
    builds_ += begins ? 1 : -1;
    if (begins && builds_ == 1)
        post(GST_PROGRESS_TYPE_START, "Compiling OpenCL kernels");
    else if (builds_ == 0)
        post(GST_PROGRESS_TYPE_COMPLETE, "The OpenCL kernels are compiled");
}

void CompileProgress::detach()
{
    const std::lock_guard lock(mutex_);
    if (builds_ > 0)
        post(GST_PROGRESS_TYPE_CANCELED, "The element has stopped waiting for the OpenCL compiler");
    owner_ = nullptr;
}

void CompileProgress::post(GstProgressType type, const char *text) const
{
    if (GST_IS_ELEMENT(owner_))
        gst_element_post_message(GST_ELEMENT_CAST(owner_), gst_message_new_progress(owner_, type, "compile", text));
}

} // namespace gstcl
