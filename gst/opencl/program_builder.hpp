// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/api.hpp"
#include "opencl/binary_cache.hpp"
#include "opencl/device_choice.hpp"

#include <functional>

namespace gstcl {

struct ProgramSource {
    std::string text;
    // Without -w, some drivers print warnings to the application's stderr.
    std::string options = "-cl-std=CL1.2 -w";
    // Asks a newly compiled program what one that was loaded from its binary cannot tell. It runs on another thread,
    // perhaps after the caller has gone, so it must own what it uses.
    std::function<std::string(const cl::Program &)> describe;

    // No key covers the files that a text includes, so such a program is never cached.
    bool includes_files() const;
};

// NOLINTNEXTLINE(bugprone-exception-escape): opencl.hpp throws only if it is to release a broken handle.
struct BuiltProgram {
    // The values are those in the cache's files.
    enum class Verdict : char { Untested = 'u', Passed = 'p', NotCompiled = 'c', WrongPixels = 'w' };

    cl::Program handle;
    Verdict verdict = Verdict::Untested;
    // The compiler's log or the self-test's finding if the program has failed, and else what describe() said.
    std::string notes;

    bool has_failed() const { return verdict == Verdict::NotCompiled || verdict == Verdict::WrongPixels; }
};

// Compiles programs for one device, and reads and writes them in the cache on disk. Any thread may call.
class ProgramBuilder {
public:
    ProgramBuilder(cl::Context context, cl::Device device, DeviceDescription description);

    std::string key_of(const ProgramSource &source) const;
    std::optional<BuiltProgram> load(const ProgramSource &source) const;
    // A source that the compiler rejects gives a result that says so. Any other failure throws.
    BuiltProgram compile(const ProgramSource &source) const;
    // A failure is only logged, since the stream does not need the cache.
    void store(const ProgramSource &source, const BuiltProgram &program) const;
    // Whether any of its kernels has a reqd_work_group_size.
    bool requires_a_group(cl::Program program) const;

private:
    cl::Context context_;
    cl::Device device_;
    DeviceDescription description_;
    BinaryCache disk_;
};

// A key of the cache on disk for something that depends on these texts and on the driver's exact version.
std::string cache_key(const DeviceDescription &device, std::string_view first, std::string_view second);

} // namespace gstcl
