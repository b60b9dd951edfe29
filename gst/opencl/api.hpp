// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

// Some boards' libOpenCL is the vendor's own, so nothing newer than 1.2 may be linked.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <exception>
#include <string>

namespace gstcl {

// The text of any exception; that of an OpenCL error names the call and its result.
std::string describe(const std::exception &failure);

void check(cl_int status, const char *call);

// A buffer that only the device uses. Throws, with both sizes, if the device allows none so large.
cl::Buffer create_buffer(const cl::Context &context, const cl::Device &device, size_t size, cl_mem_flags flags,
                         void *host);

// The path of the libOpenCL that this process has loaded, and one of that library's functions by name (null if it has
// none).
std::string opencl_library_path();
void *opencl_library_function(const char *name);

} // namespace gstcl
