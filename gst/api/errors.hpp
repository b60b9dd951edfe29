// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "ports/bus.hpp"
#include "support/fork_guard.hpp"

// This includes opencl.hpp, which chooses the version of OpenCL, and so has to come before the public header.
#include "opencl/api.hpp"

#include <gst/opencl/gstopencl.h>

namespace gstcl {

// Every public call that can fail goes through this, so that an exception becomes a GError and a result of zero.
template <typename Body>
auto with_gerror(GError **error, Body body) noexcept -> decltype(body())
{
    try {
        refuse_forked_child();
        return body();
    } catch (const Interrupted &) {
        g_set_error_literal(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY, "The queue is flushing.");
    } catch (const std::exception &failure) {
        g_propagate_error(error, to_gerror(failure).release());
    }
    return {};
}

} // namespace gstcl
