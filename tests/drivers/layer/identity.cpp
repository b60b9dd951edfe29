// SPDX-License-Identifier: LGPL-2.1-or-later
// Shows PoCL's platform alone, under the personality's names, limits and extensions.
#include "layer.hpp"
#include "personality.hpp"

#include <cstdlib>
#include <cstring>

namespace test_driver {
namespace {

cl_platform_id real_platform;
cl_device_id real_device;

// The personality's first_device. Like every OpenCL object, it starts with a dispatch table.
struct {
    const cl_icd_dispatch *dispatch = &pocl;
} first_device_object;
const auto first_device = reinterpret_cast<cl_device_id>(&first_device_object);

struct Answer {
    size_t capacity;
    void *value;
    size_t *size;

    cl_int bytes(const void *data, size_t length) const
    {
        if (value && capacity < length)
            return CL_INVALID_VALUE;
        if (value)
            std::memcpy(value, data, length);
        if (size)
            *size = length;
        return CL_SUCCESS;
    }
    cl_int text(const std::string &string) const { return bytes(string.c_str(), string.size() + 1); }
    template <typename T>
    cl_int number(T data) const
    {
        return bytes(&data, sizeof data);
    }
};

std::string extensions()
{
    const std::string views = personality().image_pitch_alignment != 0 ? "cl_khr_image2d_from_buffer " : "";
    return "cl_khr_icd cl_khr_byte_addressable_store " + views + personality().extensions;
}

cl_int handle_types(const Answer &answer)
{
    if (!personality().handle_type_query)
        return CL_INVALID_VALUE;
    return answer.number<cl_uint>(personality().khr_import ? CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR
                                                           : CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR);
}

cl_device_type type_of(cl_device_id device)
{
    return device == first_device ? personality().first_device_type : personality().type;
}

void find_pocl()
{
    const char *other = std::getenv("TEST_DRIVER_PLATFORM");
    cl_platform_id platforms[16];
    cl_uint found = 0;
    pocl.clGetPlatformIDs(std::size(platforms), platforms, &found);
    for (cl_uint i = 0; i < found && i < std::size(platforms); i++) {
        char name[256] = "";
        pocl.clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, nullptr);
        if (std::strcmp(name, other ? other : "Portable Computing Language") == 0 &&
            pocl.clGetDeviceIDs(platforms[i], other ? CL_DEVICE_TYPE_ALL : CL_DEVICE_TYPE_CPU, 1, &real_device,
                                nullptr) == CL_SUCCESS)
            real_platform = platforms[i];
    }
}

cl_int get_platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *found)
{
    static std::once_flag once;
    std::call_once(once, find_pocl);
    if (found)
        *found = real_platform ? 1 : 0;
    if (platforms && capacity > 0)
        platforms[0] = real_platform;
    return real_platform ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t capacity, void *value, size_t *size)
{
    const Answer answer{capacity, value, size};
    switch (name) {
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return answer.text(personality().platform);
    case CL_PLATFORM_VERSION:
        return answer.text(personality().version);
    case CL_PLATFORM_EXTENSIONS:
        return answer.text(extensions());
    case CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
        return handle_types(answer);
    default:
        return pocl.clGetPlatformInfo(platform, name, capacity, value, size);
    }
}

cl_int get_device_ids(cl_platform_id, cl_device_type type, cl_uint capacity, cl_device_id *devices, cl_uint *found)
{
    cl_uint matches = 0;
    for (cl_device_id device : {personality().first_device ? first_device : nullptr, real_device}) {
        if (!device || !(type & (type_of(device) | (matches == 0 ? CL_DEVICE_TYPE_DEFAULT : 0))))
            continue;
        if (devices && matches < capacity)
            devices[matches] = device;
        matches++;
    }
    if (found)
        *found = matches;
    return matches > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity, void *value, size_t *size)
{
    const Personality &driver = personality();
    const Answer answer{capacity, value, size};
    switch (name) {
    case CL_DEVICE_NAME:
        return answer.text(device == first_device ? driver.first_device : driver.device);
    case CL_DEVICE_VENDOR:
        return answer.text(driver.platform);
    case CL_DEVICE_TYPE:
        return answer.number(type_of(device));
    case CL_DEVICE_VERSION:
        return answer.text(driver.version);
    case CL_DRIVER_VERSION:
        return answer.text(std::to_string(setting("TEST_DRIVER_VERSION", 1)) + ".0");
    case CL_DEVICE_EXTENSIONS:
        return answer.text(extensions());
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return answer.number<cl_bool>(driver.unified_memory || device == first_device);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer.number(driver.device_work_group);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return answer.number<size_t>(setting("TEST_DRIVER_PARAMETER_BYTES", 1024));
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
        return answer.number(driver.image_pitch_alignment);
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
        return answer.number(driver.image_base_alignment);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: {
        const size_t sizes[] = {driver.device_work_group, driver.device_work_group, driver.device_work_group};
        return answer.bytes(sizes, sizeof sizes);
    }
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
        return handle_types(answer);
    default:
        return pocl.clGetDeviceInfo(real_device, name, capacity, value, size);
    }
}

cl_int get_kernel_work_group_info(cl_kernel kernel, cl_device_id, cl_kernel_work_group_info name, size_t capacity,
                                  void *value, size_t *size)
{
    if (name == CL_KERNEL_WORK_GROUP_SIZE)
        return Answer{capacity, value, size}.number(personality().kernel_work_group);
    return pocl.clGetKernelWorkGroupInfo(kernel, real_device, name, capacity, value, size);
}

cl_context create_context(const cl_context_properties *properties, cl_uint, const cl_device_id *,
                          void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *result)
{
    count("contexts");
    return pocl.clCreateContext(properties, 1, &real_device, notify, data, result);
}

} // namespace

cl_device_id pocl_device(cl_device_id device)
{
    return device == first_device ? real_device : device;
}

void emulate_identity(cl_icd_dispatch &table)
{
    table.clGetPlatformIDs = get_platform_ids;
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceIDs = get_device_ids;
    table.clGetDeviceInfo = get_device_info;
    table.clGetKernelWorkGroupInfo = get_kernel_work_group_info;
    table.clCreateContext = create_context;
    table.clRetainDevice = table.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    table.clCreateCommandQueue = [](cl_context context, cl_device_id device, auto... rest) {
        return pocl.clCreateCommandQueue(context, pocl_device(device), rest...);
    };
    table.clGetProgramBuildInfo = [](cl_program program, cl_device_id device, auto... rest) {
        return pocl.clGetProgramBuildInfo(program, pocl_device(device), rest...);
    };
}

} // namespace test_driver
