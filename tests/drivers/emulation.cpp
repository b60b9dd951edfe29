// SPDX-License-Identifier: LGPL-2.1-or-later
// The other tests trust a count of zero. These break each rule on purpose, and see that the layer notices.
#include "driver.hpp"

#include <CL/cl_ext.h>
#include <gst/check/gstcheck.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace drivers;

namespace {

constexpr size_t size = 65536;

// One mapped memfd, and a kernel that adds 1 to a buffer's first byte.
struct Bench {
    explicit Bench(const char *personality)
    {
        use_driver(personality);
        cl_device_id device = nullptr;
        fail_unless_equals_int(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr);
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue = clCreateCommandQueue(context, device, 0, nullptr);
        const char *source = "kernel void add(global uchar *bytes) { bytes[0]++; }";
        program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
        fail_unless_equals_int(clBuildProgram(program, 1, &device, "", nullptr, nullptr), CL_SUCCESS);
        kernel = clCreateKernel(program, "add", nullptr);

        fail_unless_equals_int(ftruncate(fd, size), 0);
        bytes = static_cast<guint8 *>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0));
        bytes[0] = 41;
    }

    ~Bench()
    {
        clReleaseKernel(kernel);
        clReleaseProgram(program);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
    }

    template <typename Function>
    Function extension(const char *name) const
    {
        return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform, name));
    }

    cl_mem import_khr() const
    {
        const cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, static_cast<cl_ulong>(fd), 0};
        return clCreateBufferWithProperties(context, properties, CL_MEM_READ_WRITE, size, nullptr, nullptr);
    }

    cl_mem import_arm(cl_import_properties_arm type, void *memory) const
    {
        const cl_import_properties_arm properties[] = {CL_IMPORT_TYPE_ARM, type, 0};
        return extension<decltype(&clImportMemoryARM)>("clImportMemoryARM")(context, CL_MEM_READ_WRITE, properties,
                                                                            memory, size, nullptr);
    }

    void hand_over(const char *call, cl_mem memory) const
    {
        extension<clEnqueueAcquireExternalMemObjectsKHR_fn>(call)(queue, 1, &memory, 0, nullptr, nullptr);
        clFinish(queue);
    }

    cl_int add(cl_mem memory, size_t work_group = 1) const
    {
        cl_event event = nullptr;
        clSetKernelArg(kernel, 0, sizeof memory, &memory);
        cl_int error = clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &work_group, &work_group, 0, nullptr, &event);
        if (error == CL_SUCCESS) {
            error = clWaitForEvents(1, &event);
            clReleaseEvent(event);
        }
        return error;
    }

    cl_platform_id platform = nullptr;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    int fd = memfd_create("dmabuf", MFD_CLOEXEC);
    guint8 *bytes;
};

GST_START_TEST(strict_driver_is_stale_without_acquire_and_release)
{
    const Bench bench("strict");
    cl_mem memory = bench.import_khr();
    bench.add(memory);
    fail_unless_equals_int(counters()["violations"], 1);

    bench.hand_over("clEnqueueAcquireExternalMemObjectsKHR", memory);
    bench.add(memory);
    fail_unless_equals_int(bench.bytes[0], 41);
    bench.hand_over("clEnqueueReleaseExternalMemObjectsKHR", memory);
    fail_unless_equals_int(bench.bytes[0], 42);
    fail_unless_equals_int(counters()["violations"], 1);

    bench.hand_over("clEnqueueReleaseExternalMemObjectsKHR", memory);
    fail_unless_equals_int(counters()["violations"], 2);
    clReleaseMemObject(memory);
}
GST_END_TEST

constexpr const char *closing_drivers[] = {"khr", "intel", "imx8mp-closing"};

GST_START_TEST(second_close_is_found)
{
    const Bench bench(closing_drivers[__i__]);
    clReleaseMemObject(bench.import_khr());
    close(bench.fd);
    fail_unless_equals_int(counters()["double-closed-fds"], 1);
}
GST_END_TEST

GST_START_TEST(leaks_are_found)
{
    {
        const Bench bench("imx8mp");
        cl_mem memory = bench.import_khr();
        bench.add(memory);
        fail_unless_equals_int(bench.bytes[0], 42);
        fail_unless_equals_int(counters()["live-objects"], 5);
        clReleaseMemObject(memory);
        fail_unless_equals_int(counters()["leaked-fds"], 1);
        close(bench.fd);
    }
    for (const char *counter : {"leaked-fds", "live-objects", "violations"})
        fail_unless_equals_int(counters()[counter], 0);
}
GST_END_TEST

GST_START_TEST(old_mali_allows_only_kernels)
{
    Bench bench("mali-g52");
    cl_mem memory = bench.import_arm(CL_IMPORT_TYPE_DMA_BUF_ARM, &bench.fd);
    bench.add(memory);
    fail_unless_equals_int(bench.bytes[0], 42);

    guint8 byte = 0;
    fail_unless_equals_int(clEnqueueReadBuffer(bench.queue, memory, CL_TRUE, 0, 1, &byte, 0, nullptr, nullptr),
                           CL_INVALID_OPERATION);
    fail_unless_equals_int(bench.add(memory, 512), CL_INVALID_WORK_GROUP_SIZE);
    fail_if(bench.import_khr());
    fail_unless_equals_int(counters()["violations"], 3);
    clReleaseMemObject(memory);
}
GST_END_TEST

GST_START_TEST(arm_host_import_takes_only_aligned_ordinary_memory)
{
    const Bench bench("mali-g610");
    alignas(64) static guint8 ordinary[size + 1] = {7};
    fail_if(bench.import_arm(CL_IMPORT_TYPE_HOST_ARM, ordinary + 1));
    fail_if(bench.import_arm(CL_IMPORT_TYPE_HOST_ARM, bench.bytes));
    fail_unless_equals_int(counters()["violations"], 2);

    cl_mem memory = bench.import_arm(CL_IMPORT_TYPE_HOST_ARM, ordinary);
    bench.add(memory);
    fail_unless_equals_int(ordinary[0], 8);
    clReleaseMemObject(memory);
}
GST_END_TEST

GST_START_TEST(unshared_driver_accepts_and_shares_nothing)
{
    Bench bench("unshared");
    cl_mem memory = bench.import_arm(CL_IMPORT_TYPE_DMA_BUF_ARM, &bench.fd);
    fail_unless_equals_int(bench.add(memory), CL_SUCCESS);
    fail_unless_equals_int(bench.bytes[0], 41);
    clReleaseMemObject(memory);
}
GST_END_TEST

GST_START_TEST(copies_are_counted)
{
    const Bench bench("discrete");
    cl_mem memory = clCreateBuffer(bench.context, CL_MEM_READ_WRITE, size, nullptr, nullptr);
    clEnqueueWriteBuffer(bench.queue, memory, CL_TRUE, 0, size, bench.bytes, 0, nullptr, nullptr);
    void *data = clEnqueueMapBuffer(bench.queue, memory, CL_TRUE, CL_MAP_READ, 0, size, 0, nullptr, nullptr, nullptr);
    clEnqueueUnmapMemObject(bench.queue, memory, data, 0, nullptr, nullptr);
    clFinish(bench.queue);
    fail_unless_equals_int(counters()["bytes-to-device"], size);
    fail_unless_equals_int(counters()["bytes-from-device"], size);
    fail_unless_equals_int(counters()["copies"], 2);
    clReleaseMemObject(memory);
}
GST_END_TEST

GST_START_TEST(faults_strike_once_at_the_named_use)
{
    setenv("TEST_DRIVER_SLOW_MS", "5", 1);
    const Bench bench("imx8mp");
    cl_mem memory = bench.import_khr();
    inject_fault("clEnqueueNDRangeKernel:2");
    fail_unless_equals_int(bench.add(memory), CL_SUCCESS);
    fail_unless_equals_int(bench.add(memory), CL_OUT_OF_RESOURCES);
    inject_fault("event");
    fail_unless_equals_int(bench.add(memory), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    fail_unless_equals_int(bench.add(memory), CL_SUCCESS);
    fail_unless_equals_int(bench.bytes[0], 43);
    clReleaseMemObject(memory);
}
GST_END_TEST

Suite *emulation_suite()
{
    Suite *suite = suite_create("emulation");
    TCase *tests = tcase_create("general");
    suite_add_tcase(suite, tests);
    tcase_add_test(tests, strict_driver_is_stale_without_acquire_and_release);
    tcase_add_loop_test(tests, second_close_is_found, 0, std::size(closing_drivers));
    tcase_add_test(tests, leaks_are_found);
    tcase_add_test(tests, old_mali_allows_only_kernels);
    tcase_add_test(tests, arm_host_import_takes_only_aligned_ordinary_memory);
    tcase_add_test(tests, unshared_driver_accepts_and_shares_nothing);
    tcase_add_test(tests, copies_are_counted);
    tcase_add_test(tests, faults_strike_once_at_the_named_use);
    return suite;
}

} // namespace

GST_CHECK_MAIN(emulation)
