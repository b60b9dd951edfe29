// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/session.hpp"

#include "memory/binder.hpp"
#include "ports/bus.hpp"
#include "ports/device_context.hpp"
#include "support/fork_guard.hpp"
#include "support/log.hpp"

namespace gstcl {
namespace {

// Keeps a long stream whose warnings all differ from using ever more memory.
constexpr size_t most_remembered_warnings = 256;

// A pipeline that is still prerolling does not count as paused, because a consumer that holds frames makes it hang in
// just that state.
bool is_in_paused_pipeline(GstObject *object)
{
    GstObject *top = GST_OBJECT_CAST(gst_object_ref(object));
    while (GstObject *parent = gst_object_get_parent(top))
        gst_object_unref(std::exchange(top, parent));
    GST_OBJECT_LOCK(top);
    const bool paused =
        GST_IS_ELEMENT(top) && GST_STATE(top) == GST_STATE_PAUSED && GST_STATE_PENDING(top) == GST_STATE_VOID_PENDING;
    GST_OBJECT_UNLOCK(top);
    gst_object_unref(top);
    return paused;
}

} // namespace

Owned<GstStructure> Stats::to_structure() const
{
    Owned<GstStructure> structure(gst_structure_new_empty("application/x-opencl-stats"));
    const auto text = [&](const char *name, const char *value) {
        gst_structure_set(structure.get(), name, G_TYPE_STRING, value, nullptr);
    };
    const auto number = [&](const char *name, guint64 value) {
        gst_structure_set(structure.get(), name, G_TYPE_UINT64, value, nullptr);
    };
    text("device", device.c_str());
    text("input-path", to_string(input_path));
    text("output-path", to_string(output_path));
    number("frames", frames);
    number("copied-frames", copied_frames);
    number("imports", imports);
    number("programs-built", rendering.programs_built);
    number("programs-loaded", rendering.programs_loaded);
    number("kernel-time", rendering.kernel_nanoseconds);
    number("dropped-frames", dropped_frames);
    text("kernels", rendering.kernels.c_str());
    return structure;
}

Session::Resources::Resources(std::shared_ptr<Device> opened, const Warn &warn, const WhileWaiting &while_waiting)
    : device(std::move(opened)), queue(device->context(), device->handle(), CL_QUEUE_PROFILING_ENABLE),
      renderer(*device, queue, warn, while_waiting), painter(*device, queue, warn, while_waiting),
      deinterlacer(*device, queue, warn, while_waiting)
{
}

void Session::open(const std::string &selector)
{
    refuse_forked_child();
    close();
    const auto watchdog = new_watchdog();
    const Watchdog::Wait wait(*watchdog, opencl_driver);
    auto [device, warning] = open_device_for(GST_ELEMENT(owner_), selector);
    if (!warning.empty())
        post_warning(owner_, Error::Kind::Device, warning);
    open(std::move(device));
    selector_ = selector;
}

void Session::ensure_open(const std::string &selector)
{
    if (!is_open() || selector != selector_)
        open(selector);
}

void Session::open(std::shared_ptr<Device> device)
{
    auto resources = std::make_unique<Resources>(std::move(device), device_warner(), while_waiting());
    GST_INFO_OBJECT(owner_, "device: %s", resources->device->description().name.c_str());
    const std::lock_guard lock(mutex_);
    stats_ = {resources->device->description().name};
    resources_.swap(resources);
}

void Session::close()
{
    // It is declared before the lock, so the driver is called after the lock has been released.
    std::unique_ptr<Resources> closing;
    const std::lock_guard lock(mutex_);
    closing.swap(resources_);
}

void Session::start()
{
    refuse_forked_child();
    set_flushing(false);
    watchdog_ = new_watchdog();
}

void Session::stop()
{
    watchdog_.reset();
    forget_earlier_frames();
    const std::lock_guard lock(mutex_);
    warned_.clear();
}

bool Session::is_open() const
{
    const std::lock_guard lock(mutex_);
    return resources_ != nullptr;
}

void Session::set_flushing(bool flushing)
{
    const std::lock_guard lock(mutex_);
    flushing_ = flushing;
    if (resources_ && flushing)
        resources_->fences.interrupt();
    else if (resources_)
        resources_->fences.resume();
}

bool Session::is_flushing() const
{
    const std::lock_guard lock(mutex_);
    return flushing_;
}

void Session::warn_once(Error::Kind kind, const std::string &text, const char *topic)
{
    std::unique_lock lock(mutex_);
    if (warned_.size() == most_remembered_warnings)
        warned_.clear();
    const bool is_new = warned_.insert(topic ? topic : text).second;
    lock.unlock();
    if (is_new)
        post_warning(owner_, kind, text);
}

Stats Session::stats() const
{
    const std::lock_guard lock(mutex_);
    return stats_;
}

UserRunner &Session::user_runner()
{
    std::optional<UserRunner> &runner = resources_->user_runner;
    return runner ? *runner : runner.emplace(*device(), queue(), device_warner(), while_waiting());
}

Renderer::Counts Session::total_counts() const
{
    Renderer::Counts total;
    total.add(resources_->renderer.counts(), {});
    total.add(resources_->painter.counts(), {});
    total.add(resources_->deinterlacer.counts(), {});
    if (const auto &runner = resources_->user_runner)
        total.add(runner->counts(), {});
    return total;
}

void Session::warn_of_other_device(const std::string &selector)
{
    if (selector != selector_)
        warn_once(Error::Kind::Settings,
                  "cl-device was changed while playing. It takes effect once the element has been stopped.");
}

// Each layer has a renderer of its own, and they would all give the same warning, so it is posted only once.
Warn Session::device_warner()
{
    return [this](const std::string &text) { warn_once(Error::Kind::Device, text); };
}

WhileWaiting Session::while_waiting()
{
    return [this](const std::string &awaited, std::chrono::steady_clock::duration so_far) {
        if (is_flushing())
            throw Interrupted();
        if (so_far >= long_wait)
            warn_of_wait({awaited.c_str(), "The stream goes on when it has finished."});
    };
}

void Session::forget_earlier_frames()
{
    if (resources_)
        resources_->renderer.restart();
    if (resources_ && resources_->user_runner)
        resources_->user_runner->restart();
}

void Session::await_fences(GstBuffer *buffer, Access access)
{
    for (const int fd : dmabuf_fds(buffer)) {
        FenceWaiter::Result result;
        while ((result = resources_->fences.wait(fd, access, long_wait)) == FenceWaiter::Result::TimedOut)
            warn_of_wait({access == Access::Read ? "the fence of an input dma-buf" : "the fence of an output dma-buf",
                          "Check the device that last used it."});
        if (result == FenceWaiter::Result::Interrupted)
            throw Interrupted();
    }
}

std::unique_ptr<Watchdog> Session::new_watchdog()
{
    return std::make_unique<Watchdog>([this](const Awaited &awaited) { warn_of_wait(awaited); });
}

void Session::warn_of_wait(const Awaited &awaited)
{
    if (!awaited.normal_while_paused || !is_in_paused_pipeline(owner_))
        warn_once(Error::Kind::Busy, concat("Still waiting for ", awaited.what, " after ", long_wait.count(),
                                            " seconds. ", awaited.remedy));
}

} // namespace gstcl
