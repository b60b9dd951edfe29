// SPDX-License-Identifier: LGPL-2.1-or-later
// Programs, kernel launches and their events.
#include "buffers.hpp"
#include "control.hpp"
#include "personality.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <set>

namespace test_driver {
namespace {

struct Program {
    bool from_source = false;
    bool has_kernel = false;
};

auto &programs = *new std::map<void *, Program>;
auto &buffer_arguments = *new std::map<void *, std::map<cl_uint, cl_mem>>;
auto &failed_events = *new std::set<void *>;
std::atomic<bool> holds_builds = false;

bool has_failed(cl_event event)
{
    const auto guard = lock();
    return failed_events.contains(event);
}

cl_program create_program_with_source(cl_context context, cl_uint strings, const char **text, const size_t *lengths,
                                      cl_int *result)
{
    std::string source = personality().source_prefix;
    for (cl_uint i = 0; i < strings; i++)
        source += lengths && lengths[i] > 0 ? std::string(text[i], lengths[i]) : text[i];
    const char *whole = source.c_str();
    cl_program program = pocl.clCreateProgramWithSource(context, 1, &whole, nullptr, result);
    const auto guard = lock();
    programs[program].from_source = true;
    return program;
}

cl_program create_program_with_binary(cl_context context, cl_uint, const cl_device_id *devices, const size_t *lengths,
                                      const unsigned char **binaries, cl_int *status, cl_int *result)
{
    cl_device_id device = pocl_device(devices[0]);
    return pocl.clCreateProgramWithBinary(context, 1, &device, lengths, binaries, status, result);
}

cl_int build_program(cl_program program, cl_uint, const cl_device_id *, const char *options,
                     void (*notify)(cl_program, void *), void *data)
{
    bool from_source = false;
    {
        const auto guard = lock();
        from_source = programs[program].from_source;
        count(from_source ? "source-builds" : "binary-builds");
    }
    if (from_source)
        holds_builds.wait(true);
    usleep(setting("TEST_DRIVER_BUILD_MS", 0) * 1000);
    const cl_int error = pocl.clBuildProgram(program, 0, nullptr, options, notify, data);
    count("finished-builds");
    return error;
}

cl_int get_program_info(cl_program program, cl_program_info name, size_t capacity, void *value, size_t *size)
{
    if (name == CL_PROGRAM_BINARIES && personality().compiles_with_kernel) {
        const auto guard = lock();
        if (!programs[program].has_kernel)
            violation("a binary is saved before its kernels exist, so it holds no machine code");
    }
    return pocl.clGetProgramInfo(program, name, capacity, value, size);
}

void kernel_created(cl_program program)
{
    const auto guard = lock();
    programs[program].has_kernel = true;
}

bool is_refused(const std::string &kernel_names)
{
    return personality().refused_kernel && kernel_names.find(personality().refused_kernel) != std::string::npos;
}

bool is_dead(cl_kernel kernel)
{
    const char *dead = std::getenv("TEST_DRIVER_DEAD_KERNEL");
    char name[256] = "";
    return dead && !pocl.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr) &&
           std::strstr(name, dead);
}

cl_kernel create_kernel(cl_program program, const char *name, cl_int *result)
{
    if (is_refused(name)) {
        *result = CL_INVALID_PROGRAM_EXECUTABLE;
        return nullptr;
    }
    kernel_created(program);
    return pocl.clCreateKernel(program, name, result);
}

cl_int create_kernels(cl_program program, cl_uint capacity, cl_kernel *kernels, cl_uint *found)
{
    char names[1024] = "";
    if (!pocl.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, nullptr) && is_refused(names))
        return CL_INVALID_PROGRAM_EXECUTABLE;
    cl_uint created = 0;
    const cl_int error = pocl.clCreateKernelsInProgram(program, capacity, kernels, &created);
    for (cl_uint i = 0; !error && kernels && i < created; i++) {
        kernel_created(program);
        object_created(kernels[i], "kernels");
    }
    if (found)
        *found = created;
    return error;
}

cl_int set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const auto guard = lock();
    if (value && size == sizeof(cl_mem) && buffers.contains(*static_cast<const cl_mem *>(value)))
        buffer_arguments[kernel][index] = *static_cast<const cl_mem *>(value);
    else
        buffer_arguments[kernel].erase(index);
    return pocl.clSetKernelArg(kernel, index, size, value);
}

// The kernel does not run. Only its event tells: clFinish() succeeds, as the specification allows.
cl_int launch_in_vain(cl_command_queue queue, cl_event *event)
{
    if (!event)
        return CL_OUT_OF_RESOURCES;
    const cl_int error = pocl.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
    if (!error)
        failed_events.insert(*event);
    return error;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
              const size_t *local, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    size_t work_group = 1;
    for (cl_uint i = 0; local && i < dimensions; i++)
        work_group *= local[i];
    if (work_group > personality().kernel_work_group)
        return violation("a work-group of " + std::to_string(work_group) + " is beyond the kernel's limit",
                         CL_INVALID_WORK_GROUP_SIZE);
    std::map<cl_uint, cl_mem> arguments;
    {
        const auto guard = lock();
        fds_close_pending();
        arguments = buffer_arguments[kernel];
        for (const auto &[index, memory] : arguments)
            if (const cl_int error = prepare_for_kernel(queue, memory))
                return error;
        count("launches");
        if (must_fail("event"))
            return launch_in_vain(queue, event);
    }
    for (const auto &[index, memory] : arguments)
        if (const cl_int error = fill_view(queue, memory))
            return error;
    if (is_dead(kernel))
        return pocl.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    if (long delay = setting("TEST_DRIVER_SLOW_MS", 0); delay > 0) {
        const auto sleep = [](void *milliseconds) { usleep(*static_cast<long *>(milliseconds) * 1000); };
        pocl.clEnqueueNativeKernel(queue, sleep, &delay, sizeof delay, 0, nullptr, nullptr, 0, nullptr, nullptr);
    }
    const cl_int error =
        pocl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, event);
    return error ? violation("PoCL refuses a launch with error " + std::to_string(error), error) : CL_SUCCESS;
}

cl_int wait_for_events(cl_uint length, const cl_event *events)
{
    const cl_int error = pocl.clWaitForEvents(length, events);
    for (cl_uint i = 0; !error && i < length; i++)
        if (has_failed(events[i]))
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return error;
}

cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value, size_t *size)
{
    const cl_int error = pocl.clGetEventInfo(event, name, capacity, value, size);
    if (!error && value && name == CL_EVENT_COMMAND_EXECUTION_STATUS && has_failed(event))
        *static_cast<cl_int *>(value) = CL_OUT_OF_RESOURCES;
    return error;
}

} // namespace

void forget_execution_object(void *object)
{
    const auto guard = lock();
    programs.erase(object);
    buffer_arguments.erase(object);
    failed_events.erase(object);
}

void emulate_execution(cl_icd_dispatch &table)
{
    table.clCreateProgramWithSource = create_program_with_source;
    table.clCreateProgramWithBinary = create_program_with_binary;
    table.clBuildProgram = build_program;
    table.clGetProgramInfo = get_program_info;
    table.clCreateKernel = create_kernel;
    table.clCreateKernelsInProgram = create_kernels;
    table.clSetKernelArg = set_kernel_arg;
    table.clEnqueueNDRangeKernel = launch;
    table.clWaitForEvents = wait_for_events;
    table.clGetEventInfo = get_event_info;
    table.clGetEventProfilingInfo = [](cl_event event, auto... rest) {
        return has_failed(event) ? CL_PROFILING_INFO_NOT_AVAILABLE : pocl.clGetEventProfilingInfo(event, rest...);
    };
}

} // namespace test_driver

void test_driver_hold_builds(bool hold)
{
    test_driver::holds_builds = hold;
    test_driver::holds_builds.notify_all();
}
