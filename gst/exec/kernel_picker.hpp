// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/kernel_choice.hpp"
#include "opencl/device.hpp"
#include "plan/planner.hpp"
#include "support/reporting.hpp"

#include <unordered_map>

namespace gstcl {

// One element's use of the device's KernelCache. It picks the variant that does each piece of work, orders the kernels
// that are missing, and waits for them where it must. It serves one thread.
//
// A stream that is not live waits for the best variant, so that every run gives the same bytes. A live one takes the
// best that is ready.
class KernelPicker {
public:
    struct Owner {
        Warn warn;
        // Told once of each build that the stream needs and that has taken long.
        std::function<void()> on_long_build;
        // As in KernelCache::Order, for the builds that the stream needs.
        std::function<void(bool)> on_compiling;
        // Called several times a second during a wait. It throws to end the wait.
        std::function<void()> while_waiting;
        std::function<bool()> is_live;
        std::shared_ptr<BuildCounts> counts;
    };

    KernelPicker(Device &device, const KernelChoice &choice, Owner owner);

    // See Planner::Pick. Throws if every variant has failed.
    std::optional<Variant> pick(const Variants &variants, Urgency urgency);
    // For a spec of a variant that was picked.
    cl::Program program_of(const KernelSpec &spec);
    // For a program that is no part of a variant, such as a user's. Returns nothing if it is not ready and not needed
    // now. Throws a BuildFailure if it does not compile.
    std::optional<BuiltProgram> program_of(ProgramSource source, Urgency urgency, std::shared_ptr<BuildCounts> counts);
    // Whether a build that the stream needs is still running.
    bool is_building();

private:
    struct Build {
        bool is_done() const { return done.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

        std::shared_future<void> done;
        Urgency urgency = Urgency::Now;
        std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
        bool was_reported = false;
    };

    struct Known {
        std::shared_ptr<Program> program;
        // The latest order in which this was the first program that was not ready.
        std::optional<Build> build;
    };

    // What a variant's kernels can do.
    struct Standing {
        Program::State state = Program::State::Ready;
        // The first kernel that has failed, or else the first that is not ready.
        Known *cause = nullptr;
        // Set if the device cannot take a kernel's arguments.
        std::string misfit;
    };

    Known &known(const KernelSpec &spec);
    Standing standing_of(const Variant &variant);
    // Orders what is missing, and waits if it is needed now.
    Standing obtain(const Variant &variant, Urgency urgency, bool has_fallback);
    void order(Known &first, Urgency urgency, const std::function<KernelCache::Order()> &make_order);
    void report_if_long(Build &build) const;
    void warn_of_failure(const Standing &failed, const char *kind, const char *instead) const;

    Device &device_;
    const KernelChoice choice_;
    const Owner owner_;
    const size_t parameter_limit_;
    const size_t pointer_bytes_;
    // By the spec's signature, or for a program without one by its key.
    std::unordered_map<std::string, Known> known_;
};

} // namespace gstcl
