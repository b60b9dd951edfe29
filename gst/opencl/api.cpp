// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/api.hpp"

#include "support/error.hpp"

#include <dlfcn.h>

namespace gstcl {
namespace {

std::string status_name(cl_int status)
{
#define NAMED(name)                                                                                                    \
    case name:                                                                                                         \
        return #name
    switch (status) {
        NAMED(CL_DEVICE_NOT_FOUND);
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_COMPILER_NOT_AVAILABLE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_RESOURCES);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_BUILD_PROGRAM_FAILURE);
        NAMED(CL_MAP_FAILURE);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_INVALID_VALUE);
        NAMED(CL_INVALID_DEVICE);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_HOST_PTR);
        NAMED(CL_INVALID_MEM_OBJECT);
        NAMED(CL_INVALID_BINARY);
        NAMED(CL_INVALID_BUILD_OPTIONS);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
        NAMED(CL_INVALID_OPERATION);
        NAMED(CL_INVALID_BUFFER_SIZE);
        NAMED(CL_INVALID_PROPERTY);
        NAMED(CL_PLATFORM_NOT_FOUND_KHR);
    default:
        return concat("error ", status);
    }
#undef NAMED
}

} // namespace

std::string describe(const std::exception &failure)
{
    const auto *opencl = dynamic_cast<const cl::Error *>(&failure);
    if (!opencl)
        return failure.what();
    // opencl.hpp reports these calls under names that are not OpenCL's.
    std::string_view call = opencl->what();
    for (const auto &[own, real] : {std::pair("Retain Object", "clRetain"), std::pair("Release Object", "clRelease"),
                                    std::pair("clGetEventProfileInfo", "clGetEventProfilingInfo")})
        call = call == own ? real : call;
    return concat(call, " failed with ", status_name(opencl->err()));
}

void check(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        throw cl::Error(status, call);
}

cl::Buffer create_buffer(const cl::Context &context, const cl::Device &device, size_t size, cl_mem_flags flags,
                         void *host)
{
    if (const cl_ulong largest = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); size > largest)
        throw Error(Error::Kind::Memory, "A buffer of ", size, " bytes is beyond the limit of ",
                    device.getInfo<CL_DEVICE_NAME>().c_str(), ", ", largest, " bytes. Use a smaller size or format.");
    return {context, flags, size, host};
}

std::string opencl_library_path()
{
    Dl_info found = {};
    return dladdr(reinterpret_cast<void *>(&clGetPlatformIDs), &found) != 0 && found.dli_fname ? found.dli_fname : "";
}

// A global search could find the function in another libOpenCL than the one whose objects it would be given.
void *opencl_library_function(const char *name)
{
    void *library = dlopen(opencl_library_path().c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return nullptr;
    void *function = dlsym(library, name);
    dlclose(library);
    return function;
}

} // namespace gstcl
