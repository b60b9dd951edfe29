// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/programs.hpp"

#include "support/error.hpp"
#include "support/log.hpp"

namespace gstcl {
namespace {

// One Mali driver compiles only now.
void create_all_kernels(cl::Program &program)
{
    std::vector<cl::Kernel> kernels;
    program.createKernels(&kernels);
}

} // namespace

Programs::Programs(const cl::Context &context, const cl::Device &device, const DeviceDescription &description)
    : context_(context), device_(device), description_(description), cache_(BinaryCache::default_folder())
{
}

Programs::Result Programs::get(const std::string &source, const std::string &options)
{
    // Mali names its build in the device's version; its driver version is just "2.0".
    const std::string key = BinaryCache::key_of(
        {source, options, description_.platform_version, description_.name, description_.version, description_.driver});
    std::unique_lock map_lock(mutex_);
    Entry &entry = entries_[key];
    map_lock.unlock();

    const std::lock_guard lock(entry.mutex);
    if (entry.program())
        return {entry.program, Origin::Memory};
    // The key does not cover files that the source includes.
    const bool cacheable = !g_regex_match_simple("#\\s*include", source.c_str(), G_REGEX_RAW, GRegexMatchFlags{}) &&
                           options.find("-include") == std::string::npos;
    if (cacheable)
        entry.program = load(key, options);
    if (entry.program())
        return {entry.program, Origin::Disk};
    entry.program = compile(source, options);
    if (cacheable)
        save(key, entry.program);
    return {entry.program, Origin::Compiler};
}

cl::Program Programs::load(const std::string &key, const std::string &options) const
{
    const auto binary = cache_.load(key);
    if (!binary)
        return {};
    try {
        cl::Program program(context_, {device_}, {*binary});
        check(clBuildProgram(program(), 0, nullptr, options.c_str(), nullptr, nullptr), "clBuildProgram");
        create_all_kernels(program);
        GST_INFO("loaded program %.12s", key.c_str());
        return program;
    } catch (const cl::Error &failure) {
        GST_WARNING("building anew, as the driver refuses the cached program: %s", describe(failure).c_str());
        return {};
    }
}

cl::Program Programs::compile(const std::string &source, const std::string &options) const
{
    cl::Program program(context_, source);
    const cl_int status = clBuildProgram(program(), 0, nullptr, options.c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS)
        throw Error(Error::Kind::Device, "The kernel does not compile on ", description_.name, " with the options '",
                    options, "': ", describe(cl::Error(status, "clBuildProgram")),
                    ". If it is your own, correct it or build-options; if not, report this "
                    "with the output of gst-opencl-doctor.\n",
                    program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
    check(status, "clBuildProgram");
    GST_INFO("built a program of %zu bytes", source.size());
    return program;
}

void Programs::save(const std::string &key, cl::Program &program) const
{
    if (!cache_.is_writable())
        return;
    try {
        create_all_kernels(program);
        const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
        if (!binaries.empty() && !binaries.front().empty())
            cache_.store(key, binaries.front());
    } catch (const cl::Error &failure) {
        GST_WARNING("not caching the program: %s", describe(failure).c_str());
    }
}

} // namespace gstcl
