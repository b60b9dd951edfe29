// SPDX-License-Identifier: LGPL-2.1-or-later
#include "driver_meter.hpp"

#include <dlfcn.h>

#include <mutex>

namespace benchmark {
namespace {

thread_local DriverUse use;
std::once_flag context_seen;
ContextCreation context_creation;

template <auto Function, typename... Arguments>
auto call_driver(const char *name, Arguments... arguments)
{
    static const auto real = reinterpret_cast<decltype(Function)>(dlsym(RTLD_NEXT, name));
    const auto start = Clock::now();
    const auto result = real(arguments...);
    use.time += Clock::now() - start;
    return result;
}

} // namespace

DriverUse this_threads_driver_use()
{
    return use;
}

ContextCreation first_context()
{
    return context_creation;
}

} // namespace benchmark

using namespace benchmark;

#define CALL_DRIVER(function, ...) call_driver<function>(#function, __VA_ARGS__)

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *error)
{
    cl_context context = CALL_DRIVER(clCreateContext, properties, count, devices, notify, data, error);
    if (context)
        std::call_once(context_seen, [&] { context_creation = {devices[0], Clock::now()}; });
    return context;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    use.allocations++;
    return CALL_DRIVER(clCreateBuffer, context, flags, size, host, error);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event, cl_int *error)
{
    use.maps++;
    return CALL_DRIVER(clEnqueueMapBuffer, queue, buffer, blocking, flags, offset, size, waits, wait_list, event,
                       error);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *host, cl_uint waits,
                               const cl_event *wait_list, cl_event *event)
{
    return CALL_DRIVER(clEnqueueUnmapMemObject, queue, buffer, host, waits, wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           void *host, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    use.transfers++;
    return CALL_DRIVER(clEnqueueReadBuffer, queue, buffer, blocking, offset, size, host, waits, wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                            const void *host, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    use.transfers++;
    return CALL_DRIVER(clEnqueueWriteBuffer, queue, buffer, blocking, offset, size, host, waits, wait_list, event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint waits, const cl_event *wait_list,
                              cl_event *event)
{
    return CALL_DRIVER(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global, local, waits, wait_list,
                       event);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    return CALL_DRIVER(clWaitForEvents, count, events);
}

cl_int clFlush(cl_command_queue queue)
{
    return CALL_DRIVER(clFlush, queue);
}

cl_int clFinish(cl_command_queue queue)
{
    return CALL_DRIVER(clFinish, queue);
}
