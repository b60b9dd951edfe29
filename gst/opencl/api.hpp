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

// The file of the libOpenCL that this process loaded, and a function of it or null.
std::string opencl_library_path();
void *opencl_library_function(const char *name);

} // namespace gstcl
