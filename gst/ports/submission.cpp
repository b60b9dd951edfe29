// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/submission.hpp"

#include <utility>

namespace gstcl {

Submission::Submission(Session &session)
    : session_(session), acquisition_(session.device()->importer(), session.queue())
{
}

const BoundFrame &Submission::bind(Binder &binder, GstBuffer *buffer, const std::vector<PlaneSpan> &spans,
                                   const MemoryPolicy &policy, HeldAs held)
{
    // Binding may touch the bytes, and DMA_BUF_IOCTL_SYNC would wait for the fences where no flush can interrupt it.
    session_.await_fences(buffer, binder.access());
    const auto wait = session_.watch(opencl_driver);
    BoundFrame &frame = bound_.emplace_back(binder).frame;
    const uint64_t earlier_imports = binder.imports();
    binder.bind(frame, buffer, spans, policy, acquisition_, held);
    session_.count([&](Stats &stats) { stats.imports += binder.imports() - earlier_imports; });
    if (binder.access() == Access::Read)
        binder.transfer(frame);
    return frame;
}

void Submission::acquire()
{
    if (!std::exchange(acquired_, true))
        acquisition_.acquire();
}

DevicePlanes Submission::deinterlace(const FieldTask &task, const std::optional<DevicePlanes> &target)
{
    const DevicePlanes frame = session_.deinterlacer().prepare(task, target);
    workers_.emplace_back(&session_.deinterlacer());
    return frame;
}

void Submission::draw(std::shared_ptr<const Scene> scene, const DevicePlanes &source, const DevicePlanes &target)
{
    Renderer &renderer = session_.renderer();
    renderer.set_scene(std::move(scene));
    renderer.prepare(source, target);
    workers_.emplace_back(&renderer);
}

void Submission::run(const std::shared_ptr<const UserTask> &task, const std::shared_ptr<const Scene> &scene,
                     const DevicePlanes &source, const std::optional<DevicePlanes> &target, bool require_zero_copy)
{
    UserRunner &runner = session_.user_runner();
    runner.prepare(task, scene, source, target);
    if (const std::string reason = runner.copy_reason(); !reason.empty()) {
        const std::string remedy = " Choose a size or a producer whose planes are aligned.";
        if (require_zero_copy)
            throw Error(Error::Kind::Settings, reason, " require-zero-copy forbids that.", remedy);
        session_.warn_once(Error::Kind::Buffer, reason + remedy, "a copied plane");
        copies_on_device_ = true;
    }
    workers_.emplace_back(&runner);
}

Painter &Submission::paint(const Picture &picture, const DevicePlanes &target)
{
    session_.painter().begin(picture, target);
    workers_.emplace_back(&session_.painter());
    return session_.painter();
}

void Submission::finish()
{
    static constexpr Awaited kernels = {"the OpenCL device to finish a frame",
                                        "Its driver may still be compiling; if not, read the kernel's log."};
    enqueue();
    const auto wait = session_.watch(kernels);
    acquisition_.finish();
    const std::string kind = collect();
    session_.count([&](Stats &stats) {
        stats.input_path = worst_path(Access::Read);
        stats.output_path = worst_path(Access::Write);
        stats.frames++;
        if (stats.input_path == Path::Copy || stats.output_path == Path::Copy || copies_on_device_)
            stats.copied_frames++;
        stats.rendering = session_.total_counts();
        stats.rendering.kernels = kind;
    });
}

void Submission::enqueue()
{
    const auto wait = session_.watch(opencl_driver);
    acquire();
    for (const Worker &worker : workers_)
        std::visit([](auto *each) { each->enqueue(); }, worker);
    for (const auto &[binder, frame] : bound_)
        if (binder.access() == Access::Write)
            binder.transfer(frame);
}

std::string Submission::collect()
{
    std::string kind;
    for (const Worker &worker : workers_) {
        std::visit([](auto *each) { each->collect(); }, worker);
        // A painter that follows other work only adds marks to the picture.
        if (kind.empty() || !std::holds_alternative<Painter *>(worker))
            kind = std::visit([](auto *each) { return each->counts().kernels; }, worker);
    }
    return kind;
}

Path Submission::worst_path(Access access) const
{
    Path worst = Path::None;
    for (const auto &[binder, frame] : bound_)
        if (binder.access() == access)
            worst = std::max(worst, frame.path());
    return worst;
}

} // namespace gstcl
