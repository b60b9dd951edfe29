// SPDX-License-Identifier: LGPL-2.1-or-later
// In the cache on disk, a program is its verdict's letter, its notes, a NUL, and unless it has failed, its binary.
#include "opencl/program_builder.hpp"

#include "support/log.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// One Mali driver compiles only when a kernel is created. Its binary is not complete before that.
std::vector<cl::Kernel> create_all_kernels(cl::Program &program)
{
    std::vector<cl::Kernel> kernels;
    program.createKernels(&kernels);
    return kernels;
}

} // namespace

bool ProgramSource::includes_files() const
{
    return g_regex_match_simple("#\\s*include", text.c_str(), G_REGEX_RAW, GRegexMatchFlags{}) ||
           options.find("-include") != std::string::npos;
}

std::string cache_key(const DeviceDescription &device, std::string_view first, std::string_view second)
{
    // Mali names its build in the device's version; its driver version is just "2.0".
    return BinaryCache::key_of({first, second, device.platform_version, device.name, device.version, device.driver});
}

ProgramBuilder::ProgramBuilder(cl::Context context, cl::Device device, DeviceDescription description)
    : context_(std::move(context)), device_(std::move(device)), description_(std::move(description)),
      disk_(BinaryCache::default_folder())
{
}

std::string ProgramBuilder::key_of(const ProgramSource &source) const
{
    return cache_key(description_, source.text, source.options);
}

std::optional<BuiltProgram> ProgramBuilder::load(const ProgramSource &source) const
try {
    const std::string key = key_of(source);
    const Binary stored = disk_.load(key).value_or(Binary());
    const auto notes_end = std::ranges::find(stored, 0);
    if (notes_end == stored.end() || notes_end == stored.begin())
        return std::nullopt;
    BuiltProgram program = {{}, static_cast<BuiltProgram::Verdict>(stored.front()), {stored.begin() + 1, notes_end}};
    if (!program.has_failed()) {
        program.handle = cl::Program(context_, {device_}, {Binary(notes_end + 1, stored.end())});
        check(clBuildProgram(program.handle(), 0, nullptr, source.options.c_str(), nullptr, nullptr), "clBuildProgram");
        create_all_kernels(program.handle);
    }
    GST_INFO("loaded program %.12s", key.c_str());
    return program;
} catch (const cl::Error &failure) {
    GST_WARNING("building anew, as the driver refuses the cached program: %s", describe(failure).c_str());
    return std::nullopt;
}

BuiltProgram ProgramBuilder::compile(const ProgramSource &source) const
{
    cl::Program program(context_, source.text);
    const cl_int status = clBuildProgram(program(), 0, nullptr, source.options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS)
        return {{},
                BuiltProgram::Verdict::NotCompiled,
                concat(describe(cl::Error(status, "clBuildProgram")), ".\n",
                       program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_).c_str())};
    check(status, "clBuildProgram");
    try {
        create_all_kernels(program);
    } catch (const cl::Error &failure) {
        // A shortage of memory says nothing of the program.
        if (failure.err() == CL_OUT_OF_HOST_MEMORY || failure.err() == CL_OUT_OF_RESOURCES)
            throw;
        return {{}, BuiltProgram::Verdict::NotCompiled, describe(failure)};
    }
    GST_INFO("built a program of %zu bytes", source.text.size());
    return {program, BuiltProgram::Verdict::Untested, source.describe ? source.describe(program) : ""};
}

void ProgramBuilder::store(const ProgramSource &source, const BuiltProgram &program) const
try {
    if (source.includes_files() || !disk_.is_writable())
        return;
    const std::string head = concat(static_cast<char>(program.verdict), program.notes);
    Binary stored(head.c_str(), head.c_str() + head.size() + 1);
    if (!program.has_failed()) {
        const auto binaries = program.handle.getInfo<CL_PROGRAM_BINARIES>();
        if (binaries.empty() || binaries.front().empty())
            return;
        stored.insert(stored.end(), binaries.front().begin(), binaries.front().end());
    }
    disk_.store(key_of(source), stored);
} catch (const std::exception &failure) {
    GST_WARNING("not caching the program: %s", describe(failure).c_str());
}

bool ProgramBuilder::requires_a_group(cl::Program program) const
{
    return std::ranges::any_of(create_all_kernels(program), [this](const cl::Kernel &kernel) {
        return kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device_)[0] != 0;
    });
}

} // namespace gstcl
