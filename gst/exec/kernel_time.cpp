// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/kernel_time.hpp"

#include "support/log.hpp"

namespace gstcl {
namespace {

// A statistic that the driver does not have is no reason to stop.
cl_ulong duration_of(const cl::Event &event)
try {
    return event.getProfilingInfo<CL_PROFILING_COMMAND_END>() - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
} catch (const cl::Error &failure) {
    if (failure.err() != CL_PROFILING_INFO_NOT_AVAILABLE)
        throw;
    GST_DEBUG("kernel-time misses a kernel, whose times the driver does not have");
    return 0;
}

} // namespace

uint64_t collect_kernel_time(const std::vector<cl::Event> &kernels)
{
    uint64_t nanoseconds = 0;
    for (const cl::Event &done : kernels) {
        // clFinish succeeds even after a kernel has failed, and NVIDIA's may return before the event says that it is
        // over.
        const cl_int status = done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        if (status < 0)
            throw cl::Error(status, "The kernel of clEnqueueNDRangeKernel");
        if (status != CL_COMPLETE)
            done.wait();
        nanoseconds += duration_of(done);
    }
    return nanoseconds;
}

} // namespace gstcl
