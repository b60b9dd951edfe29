// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "dmabuf/fence.hpp"
#include "memory/policy.hpp"
#include "nodes/fields/deinterlacer.hpp"
#include "nodes/paint/painter.hpp"
#include "nodes/user/runner.hpp"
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
    Renderer::Counts rendering;

    Owned<GstStructure> to_structure() const;
};

constexpr Awaited opencl_driver = {"the OpenCL driver", "Check it with gst-opencl-doctor, and read the kernel's log."};

// What an element has once, however many pads it has: its queue on the device, its waits, its warnings and its stats.
class Session {
public:
    // Messages and the log name `owner`, which must outlive the session.
    explicit Session(GstObject *owner) : owner_(owner) {}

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
    Renderer &renderer() { return resources_->renderer; }
    Painter &painter() { return resources_->painter; }
    Deinterlacer &deinterlacer() { return resources_->deinterlacer; }
    UserRunner &user_runner();
    // The sums of the counts of those four. `kernels` is left at its default.
    Renderer::Counts total_counts() const;
    // Warns if cl-device no longer has the value that the session was opened with.
    void warn_of_other_device(const std::string &selector);
    // For a wait that polls, such as that for a compiler.
    WhileWaiting while_waiting();
    // Resets what is carried from frame to frame, such as the white balance and a user's state. Call it after a flush.
    void forget_earlier_frames();
    void await_fences(GstBuffer *buffer, Access access);
    // Keep the result alive during a call that may block, so that a long wait is warned of. `awaited` must outlive it.
    [[nodiscard]] Watchdog::Wait watch(const Awaited &awaited) { return {*watchdog_, awaited}; }

private:
    struct Resources {
        Resources(std::shared_ptr<Device> opened, const Warn &warn, const WhileWaiting &while_waiting);

        std::shared_ptr<Device> device;
        cl::CommandQueue queue;
        FenceWaiter fences;
        Renderer renderer;
        Painter painter;
        Deinterlacer deinterlacer;
        // Made at its first use.
        std::optional<UserRunner> user_runner;
    };

    Warn device_warner();
    std::unique_ptr<Watchdog> new_watchdog();
    void warn_of_wait(const Awaited &awaited);

    GstObject *const owner_;
    std::string selector_;
    std::unique_ptr<Watchdog> watchdog_;

    // Guards the rest. Only state changes replace the resources, so the streaming thread uses them unlocked.
    mutable std::mutex mutex_;
    std::unique_ptr<Resources> resources_;
    bool flushing_ = false;
    Stats stats_;
    std::set<std::string> warned_;
};

} // namespace gstcl
