// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/session.hpp"

#include "memory/binder.hpp"
#include "ports/bus.hpp"
#include "ports/device_context.hpp"
#include "support/fork_guard.hpp"
#include "support/log.hpp"

#include <gst/base/gstbasesrc.h>

namespace gstcl {
namespace {

// Keeps a long stream whose warnings all differ from using ever more memory.
constexpr size_t most_remembered_warnings = 256;

Owned<GstObject> top_level_of(GstObject *object)
{
    Owned<GstObject> top(GST_OBJECT_CAST(gst_object_ref(object)));
    while (GstObject *parent = gst_object_get_parent(top.get()))
        top.reset(parent);
    return top;
}

// A pipeline that is still prerolling does not count as paused, because a consumer that holds frames makes it hang in
// just that state.
bool is_in_paused_pipeline(GstObject *object)
{
    const Owned<GstObject> owned = top_level_of(object);
    GstObject *top = owned.get();
    GST_OBJECT_LOCK(top);
    const bool paused =
        GST_IS_ELEMENT(top) && GST_STATE(top) == GST_STATE_PAUSED && GST_STATE_PENDING(top) == GST_STATE_VOID_PENDING;
    GST_OBJECT_UNLOCK(top);
    return paused;
}

bool holds_live_source(GstBin *bin)
{
    const auto compare = [](gconstpointer item, gconstpointer) {
        gpointer element = g_value_get_object(static_cast<const GValue *>(item));
        return GST_IS_BASE_SRC(element) && gst_base_src_is_live(GST_BASE_SRC(element)) ? 0 : 1;
    };
    g_autoptr(GstIterator) elements = gst_bin_iterate_recurse(bin);
    g_auto(GValue) found = G_VALUE_INIT;
    return gst_iterator_find_custom(elements, compare, &found, nullptr);
}

// GstHarness claims to be live, but has no pipeline, and a test wants each change to show in the very next frame.
bool has_live_source(GstObject *object)
{
    const Owned<GstObject> top = top_level_of(object);
    if (!GST_IS_ELEMENT(object) || !GST_IS_PIPELINE(top.get()))
        return false;
    const auto is_not_live = [](GstElement *, GstPad *pad, gpointer pipeline) -> gboolean {
        const Owned<GstQuery> query(gst_query_new_latency());
        // v4l2src does not answer while it sends its caps, nor ever if its frame rate varies.
        if (!gst_pad_peer_query(pad, query.get()))
            return !holds_live_source(GST_BIN(pipeline));
        gboolean is_live = FALSE;
        gst_query_parse_latency(query.get(), &is_live, nullptr, nullptr);
        return !is_live;
    };
    GstElement *element = GST_ELEMENT_CAST(object);
    return element->numsinkpads > 0 && !gst_element_foreach_sink_pad(element, is_not_live, top.get());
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
    number("programs-built", programs_built);
    number("programs-loaded", programs_loaded);
    number("compile-time", compile_time);
    number("kernel-time", kernel_time);
    number("wait-time", wait_time);
    number("dropped-frames", dropped_frames);
    text("kernels", kernels.c_str());
    return structure;
}

Session::Resources::Resources(Session &session, std::shared_ptr<Device> opened,
                              const std::shared_ptr<BuildCounts> &counts)
    : device(std::move(opened)), queue(device->context(), device->handle(), CL_QUEUE_PROFILING_ENABLE),
      progress(std::make_shared<CompileProgress>(session.owner_)), choice(choose_kernels(device->description())),
      picker(*device, choice,
             {.warn = [&session](const std::string &text) { session.warn_once(Error::Kind::Device, text); },
              .on_long_build =
                  [&session] {
                      post_warning(session.owner_, Error::Kind::Busy,
                                   concat("Still waiting for the OpenCL compiler after ", long_wait.count(),
                                          " seconds. gst-opencl-doctor --precompile builds kernels ahead of time."));
                  },
              .on_compiling = std::bind_front(&CompileProgress::count, progress),
              .while_waiting =
                  [&session] {
                      if (session.is_flushing())
                          throw Interrupted();
                  },
              .is_live = [&session] { return session.is_live(); },
              .counts = counts}),
      executor(device->context(), device->handle(), queue, choice,
               [this](const KernelSpec &spec) { return picker.program_of(spec); }),
      planning{.traits = {.kind = choice.kind, .is_cpu = device->is_cpu(), .small_blocks = choice.small_blocks},
               .pick = std::bind_front(&KernelPicker::pick, &picker),
               .views = [this]() -> const ImageViews & {
                   return views ? *views : views.emplace(device->context(), device->handle());
               },
               .is_in_a_hurry = [&session] { return session.is_in_a_hurry(); }}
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
    const auto builds = std::make_shared<BuildCounts>();
    auto resources = std::make_unique<Resources>(*this, std::move(device), builds);
    GST_INFO_OBJECT(owner_, "device: %s", resources->device->description().name.c_str());
    const std::lock_guard lock(mutex_);
    stats_ = {resources->device->description().name};
    builds_ = builds;
    user_builds_.reset();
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
    is_live_.reset();
    has_begun_ = false;
    if (resources_)
        resources_->executor.release_unused();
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
    Stats stats = stats_;
    const BuildCounts &counted = user_builds_ ? *user_builds_ : *builds_;
    stats.programs_built = counted.compiled;
    stats.programs_loaded = counted.loaded;
    stats.compile_time = builds_->nanoseconds + (user_builds_ ? user_builds_->nanoseconds.load() : 0);
    return stats;
}

bool Session::has_kernels(Urgency urgency, const std::function<void(Planner &)> &add_work)
{
    Planner planner(planning(), urgency);
    add_work(planner);
    return planner.is_complete();
}

std::shared_ptr<const UserProgram> Session::compile(const std::shared_ptr<const UserCode> &code, Urgency urgency)
{
    if (const std::lock_guard lock(mutex_); !user_builds_)
        user_builds_ = std::make_shared<BuildCounts>();
    return std::make_shared<const UserProgram>(code, device()->handle(), [&](ProgramSource source) {
        // A version of the code is two programs. The one that the compiler is asked about stands for both.
        const auto counts = source.describe ? user_builds_ : builds_;
        std::optional<BuiltProgram> built = resources_->picker.program_of(std::move(source), urgency, counts);
        if (!built)
            throw Postponed();
        return std::move(*built);
    });
}

bool Session::is_live()
{
    if (!is_live_)
        is_live_ = has_live_source(owner_);
    return *is_live_;
}

void Session::warn_of_other_device(const std::string &selector)
{
    if (selector != selector_)
        warn_once(Error::Kind::Settings,
                  "cl-device was changed while playing. It takes effect once the element has been stopped.");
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
