// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/submission.hpp"

#include "support/log.hpp"

#include <utility>

namespace gstcl {

Submission::Submission(Session &session)
    : session_(session), planner_(session.planning()), acquisition_(session.device()->importer(), session.queue())
{
}

const BoundFrame &Submission::bind(Binder &binder, GstBuffer *buffer, const std::vector<PlaneSpan> &spans,
                                   const MemoryPolicy &policy, HeldAs held)
{
    // Binding may touch the bytes, and DMA_BUF_IOCTL_SYNC would wait for the fences where no flush can interrupt it.
    const auto start = std::chrono::steady_clock::now();
    session_.await_fences(buffer, binder.access());
    waited_ += std::chrono::steady_clock::now() - start;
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

void Submission::finish()
{
    static constexpr Awaited kernels = {"the OpenCL device to finish a frame",
                                        "Its driver may still be compiling; if not, read the kernel's log."};
    enqueue();
    const auto wait = session_.watch(kernels);
    const auto start = std::chrono::steady_clock::now();
    acquisition_.finish();
    waited_ += std::chrono::steady_clock::now() - start;
    const Plan &plan = planner_.plan();
    const uint64_t kernel_time = session_.executor().collect(plan);
    session_.count([&](Stats &stats) {
        stats.input_path = worst_path(Access::Read);
        stats.output_path = worst_path(Access::Write);
        stats.frames++;
        if (stats.input_path == Path::Copy || stats.output_path == Path::Copy || copies_on_device_)
            stats.copied_frames++;
        stats.kernel_time += kernel_time;
        stats.wait_time += std::chrono::nanoseconds(waited_).count();
        // The painting kernels are as plain as the portable one.
        stats.kernels = plan.kernels.empty() ? to_string(KernelKind::Portable) : plan.kernels;
    });
}

void Submission::enqueue()
{
    if (std::exchange(enqueued_, true))
        return;
    for (const auto &add_work : last_work_)
        add_work(planner_);
    const auto wait = session_.watch(opencl_driver);
    acquire();
    GST_LOG_OBJECT(session_.owner(), "nodes:\n%s", to_string(planner_.plan()).c_str());
    session_.executor().enqueue(planner_.plan());
    for (const auto &[binder, frame] : bound_)
        if (binder.access() == Access::Write)
            binder.transfer(frame);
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
