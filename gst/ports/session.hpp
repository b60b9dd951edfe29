// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "dmabuf/fence.hpp"
#include "exec/executor.hpp"
#include "exec/kernel_picker.hpp"
#include "memory/policy.hpp"
#include "nodes/user/program.hpp"
#include "ports/compile_progress.hpp"
#include "ports/watchdog.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"

#include <set>

namespace gstcl {

// The contents of the property `stats`.
struct Stats {
    std::string device;
    Path input_path = Path::None;
    Path output_path = Path::None;
    uint64_t frames = 0;
    uint64_t copied_frames = 0;
    uint64_t dropped_frames = 0;
    uint64_t imports = 0;
    uint64_t programs_built = 0;
    uint64_t programs_loaded = 0;
    // These three are in nanoseconds.
    uint64_t compile_time = 0;
    uint64_t kernel_time = 0;
    uint64_t wait_time = 0;
    // The kind of kernel that made the last frame.
    std::string kernels = "none";

    Owned<GstStructure> to_structure() const;
};

constexpr Awaited opencl_driver = {"the OpenCL driver", "Check it with gst-opencl-doctor, and read the kernel's log."};

// What an element has once, however many pads it has: its queue and kernels on the device, its waits, its warnings and
// its stats.
class Session {
public:
    // Messages and the log name `owner`, which must outlive the session.
    explicit Session(GstObject *owner) : owner_(owner) {}
    Session(const Session &) = delete;
    Session &operator=(const Session &) = delete;
    ~Session() { close(); }

    // State changes call these, while no data flows. Opening resets the stats.
    // An element opens with a value of cl-device, which looks for a GstContext first. The library opens with a device.
    void open(const std::string &selector);
    void open(std::shared_ptr<Device> device);
    // Does nothing if the session is already open with this value of cl-device.
    void ensure_open(const std::string &selector);
    void close();
    void start();
    void stop();

    // Any thread may call these.
    GstObject *owner() const { return owner_; }
    bool is_open() const;
    // Null unless the session is open.
    std::shared_ptr<Device> device_if_open() const
    {
        const std::lock_guard lock(mutex_);
        return resources_ ? resources_->device : nullptr;
    }
    // While the session is flushing, its waits end by throwing Interrupted.
    void set_flushing(bool flushing);
    bool is_flushing() const;
    // Posts the warning, unless one on the same topic has been posted since the session started. By default the topic
    // is the text itself.
    void warn_once(Error::Kind kind, const std::string &text, const char *topic = nullptr);
    Stats stats() const;
    template <typename Change>
    void count(Change change)
    {
        const std::lock_guard lock(mutex_);
        change(stats_);
    }

    // The streaming thread calls these, between start() and stop().
    const std::shared_ptr<Device> &device() const { return resources_->device; }
    const cl::CommandQueue &queue() const { return resources_->queue; }
    const Planner::Context &planning() const { return resources_->planning; }
    Executor &executor() { return resources_->executor; }
    // Whether the kernels are ready for the work that the function adds to a plan, which is never run. Those that are
    // not ready are built in the background.
    bool has_kernels(Urgency urgency, const std::function<void(Planner &)> &add_work);
    // Whether a kernel that the stream needs is still being built.
    bool is_building() { return resources_->picker.is_building(); }
    // Throws Postponed if the code is not compiled yet and not needed now.
    std::shared_ptr<const UserProgram> compile(const std::shared_ptr<const UserCode> &code, Urgency urgency);
    // Whether the element is in a pipeline, behind a live source. Upstream is asked once after each call of the next.
    bool is_live();
    void forget_upstream() { is_live_.reset(); }
    // A live stream that has begun must not wait for a compiler if it can help it.
    bool is_in_a_hurry() { return has_begun_ && is_live(); }
    void count_as_begun() { has_begun_ = true; }
    // Warns if cl-device no longer has the value that the session was opened with.
    void warn_of_other_device(const std::string &selector);
    void await_fences(GstBuffer *buffer, Access access);
    // Keep the result alive during a call that may block, so that a long wait is warned of. `awaited` must outlive it.
    [[nodiscard]] Watchdog::Wait watch(const Awaited &awaited) { return {*watchdog_, awaited}; }

private:
    struct Resources {
        Resources(Session &session, std::shared_ptr<Device> opened, const std::shared_ptr<BuildCounts> &counts);
        Resources(const Resources &) = delete;
        Resources &operator=(const Resources &) = delete;
        ~Resources() { progress->detach(); }

        std::shared_ptr<Device> device;
        cl::CommandQueue queue;
        FenceWaiter fences;
        std::shared_ptr<CompileProgress> progress;
        KernelChoice choice;
        KernelPicker picker;
        Executor executor;
        // Made when `precision=fast` first asks for it.
        std::optional<ImageViews> views;
        Planner::Context planning;
    };

    std::unique_ptr<Watchdog> new_watchdog();
    void warn_of_wait(const Awaited &awaited);

    GstObject *const owner_;
    std::string selector_;
    std::unique_ptr<Watchdog> watchdog_;
    std::optional<bool> is_live_;
    bool has_begun_ = false;

    // Guards the rest. Only state changes replace the resources, so the streaming thread uses them unlocked.
    mutable std::mutex mutex_;
    std::unique_ptr<Resources> resources_;
    bool flushing_ = false;
    Stats stats_;
    std::shared_ptr<BuildCounts> builds_ = std::make_shared<BuildCounts>();
    // Set once a user's code has been compiled. The stats then count its versions, and not the plugin's own programs.
    std::shared_ptr<BuildCounts> user_builds_;
    std::set<std::string> warned_;
};

} // namespace gstcl
