// SPDX-License-Identifier: LGPL-2.1-or-later
// What each gst-check program does before its first test. The linker's --wrap puts this in front of GStreamer's own
// gst_check_run_suite().
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <gst/gst.h>

#include <memory>
#include <type_traits>

namespace {

// Unless the user names a device or a driver, the tests run on PoCL alone. Loading it and its compiler takes longer
// than most tests do, so that is done once, before they are forked. The other drivers would each load a compiler too.
bool load_pocl()
{
    const char *vendors = g_getenv("OCL_ICD_VENDORS");
    if (g_getenv("GST_OPENCL_DEVICE") || (vendors && !g_str_equal(vendors, "pocl.icd")))
        return false;
    return dlopen("libpocl.so.2", RTLD_NOW) && g_setenv("OCL_ICD_VENDORS", "pocl.icd", TRUE);
}

// PoCL takes half a second to read its library of built-in functions, and forgets it when its last context goes. A
// context that outlasts the elements saves that time for each of them. It would not survive a fork.
cl_context new_pocl_context()
{
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS)
        return nullptr;
    return clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
}

// GStreamer 1.22 leaks the factory of an active tracer. LeakSanitizer ignores what this still points to.
GstPluginFeature *volatile leak_tracers_factory = nullptr;

} // namespace

extern "C" int __real_gst_check_run_suite(struct Suite *suite, const char *name, const char *file);

extern "C" int __wrap_gst_check_run_suite(struct Suite *suite, const char *name, const char *file)
{
    if (g_strcmp0(g_getenv("GST_TRACERS"), "leaks") == 0)
        leak_tracers_factory = gst_registry_lookup_feature(gst_registry_get(), "leaks");

    const bool forks = g_strcmp0(g_getenv("CK_FORK"), "no") != 0;
    const std::unique_ptr<std::remove_pointer_t<cl_context>, cl_int (*)(cl_context)> context(
        load_pocl() && !forks ? new_pocl_context() : nullptr, clReleaseContext);
    return __real_gst_check_run_suite(suite, name, file);
}
