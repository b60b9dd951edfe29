// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/loaded_kernel.hpp"
#include "exec/step_program.hpp"
#include "opencl/image_views.hpp"

namespace gstcl {

struct ReadyLaunch {
    Launch launch;
    std::shared_ptr<LoadedKernel> kernel;
};

// The kernels that one renderer has used, by their specs' signatures.
class KernelStore {
public:
    KernelStore(Device &device, WhileWaiting while_waiting);

    // Null if no program that was added has this launch's kernel.
    std::shared_ptr<LoadedKernel> find(const Launch &launch, const KernelChoice &choice);

    // Builds or loads a program. If a program of fast kernels does not compile or fails its examination, this returns
    // why and adds nothing. There is no fallback for a portable program, so this throws if one does not build.
    std::string add(StepProgram program, bool is_fast, const KernelChoice &choice,
                    const std::optional<ImageViews> &views);
    // The same for a program that draws no step, and has an examination of its own.
    std::string add(const ProgramSource &source, bool is_fast, std::function<std::string(const cl::Program &)> examine);

    uint64_t programs_built() const { return programs_built_; }
    uint64_t programs_loaded() const { return programs_loaded_; }

private:
    struct Entry {
        cl::Program program;
        std::string name;
        // Made at its first use.
        std::shared_ptr<LoadedKernel> kernel;
    };

    Device &device_;
    WhileWaiting while_waiting_;
    std::map<std::string, Entry> entries_;
    uint64_t programs_built_ = 0;
    uint64_t programs_loaded_ = 0;
};

} // namespace gstcl
