// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/declarations.hpp"

#include "support/error.hpp"

#include <locale>
#include <sstream>

namespace gstcl {
namespace {

// The specification spells types one way, but drivers differ in their spaces, and some keep the word "unsigned".
std::string plain_type(std::string type)
{
    if (type.starts_with("unsigned "))
        type.replace(0, std::string_view("unsigned ").size(), "u");
    std::erase_if(type, [](char letter) { return letter == ' ' || letter == '*' || letter == '\0'; });
    return type;
}

std::string describe_argument(const cl::Kernel &kernel, cl_uint index)
try {
    const bool is_const = (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
    return concat(" ", kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index).c_str(), " ",
                  plain_type(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index)), " ",
                  kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index), " ", is_const ? 1 : 0);
} catch (const cl::Error &failure) {
    throw Error(Error::Kind::Device,
                "The driver does not name a kernel's arguments, as OpenCL 1.2 requires: ", gstcl::describe(failure),
                ". Report this with the output of gst-opencl-doctor.");
}

} // namespace

// Each kernel has a line: its name, its local bytes, its required group, and four words for each argument.
std::string write_declarations(const cl::Program &program, const cl::Device &device)
{
    // NVIDIA's driver counts some local memory for every kernel.
    const cl_ulong overhead = cl::Kernel(program, empty_kernel_name).getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
    std::vector<cl::Kernel> kernels;
    cl::Program(program).createKernels(&kernels);
    std::string written;
    for (const cl::Kernel &kernel : kernels) {
        written += concat(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>().c_str(), " ",
                          std::max(kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device), overhead) - overhead, " ",
                          join(kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device), " "));
        for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); i++)
            written += describe_argument(kernel, i);
        written += '\n';
    }
    return written;
}

std::map<std::string, KernelDeclaration> read_declarations(const std::string &written)
{
    std::map<std::string, KernelDeclaration> kernels;
    std::istringstream lines(written);
    for (std::string line, name; std::getline(lines, line);) {
        std::istringstream words(line);
        words.imbue(std::locale::classic());
        words >> name;
        auto &[arguments, local_bytes, group] = kernels[name];
        words >> local_bytes >> group[0] >> group[1] >> group[2];
        for (ArgumentDeclaration next; words >> next.name >> next.type >> next.space >> next.is_const;)
            arguments.push_back(next);
    }
    return kernels;
}

} // namespace gstcl
