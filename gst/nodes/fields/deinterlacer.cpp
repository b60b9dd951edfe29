// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/fields/deinterlacer.hpp"

#include "exec/kernel_time.hpp"
#include "nodes/fields/field_examination.hpp"

#include <utility>

namespace gstcl {

DevicePlanes Deinterlacer::OwnFrame::reserve(const Device &device, const Picture &picture)
{
    const FrameLayout layout = packed_layout(picture.format, picture.size, own_row_align);
    if (buffer.reserve(device, layout.bytes))
        serial = 0;
    return planes_in(buffer.handle(), layout);
}

Deinterlacer::Deinterlacer(Device &device, const cl::CommandQueue &queue, Warn warn, WhileWaiting while_waiting)
    : device_(device), queue_(queue), warn_(std::move(warn)), choice_(choose_kernels(device.description())),
      kernels_(device, std::move(while_waiting))
{
}

DevicePlanes Deinterlacer::prepare(const FieldTask &task, const std::optional<DevicePlanes> &target)
{
    FieldPass pass = {task.progressive, task.method.value_or(DeinterlaceMethod::Linear), task.is_top,
                      task.are_separate};
    if (task.method)
        pass.target = target ? *target : progressive_.reserve(device_, *task.progressive);
    if (const std::string fault = make_launches(task, pass); !fault.empty()) {
        warn_(concat("Deinterlacing with the portable kernel, which is slower. Send us the output of "
                     "gst-opencl-doctor. On ",
                     device_.description().name, " the ", to_string(choice_.kind), " kernels ", fault));
        choice_.kind = KernelKind::Portable;
        make_launches(task, pass);
    }
    counts_.programs_built = kernels_.programs_built();
    counts_.programs_loaded = kernels_.programs_loaded();
    counts_.kernels =
        to_string(std::ranges::all_of(launches_, is_fast_field_launch) ? choice_.kind : KernelKind::Portable);
    return task.method ? pass.target : pass.fields[yadif_fields];
}

std::string Deinterlacer::make_launches(const FieldTask &task, FieldPass &pass)
{
    launches_.clear();
    unpacking_.clear();
    const bool unpacks = needs_unpacking(task.stored->format);
    for (size_t i = 0; i < pass.fields.size(); i++)
        pass.fields[i] = unpacks ? unpacked(task, task.fields[i]) : task.fields[i].planes;
    if (task.method)
        std::ranges::move(field_launches(pass, traits()), std::back_inserter(launches_));
    const auto is_loaded = [this](const Launch &launch) { return !!kernels_.find(launch, choice_); };
    return std::ranges::all_of(launches_, is_loaded) ? "" : add_program(task.stored->format);
}

// A buffer serves several frames, and is unpacked for the first.
DevicePlanes Deinterlacer::unpacked(const FieldTask &task, const FieldTask::Source &source)
{
    OwnFrame &frame = unpacked_[source.held.berth];
    const PixelFormat &format = task.progressive->format;
    const DevicePlanes planes = frame.reserve(device_, {format, task.stored->size});
    if (frame.serial != source.held.serial && unpacking_.emplace(source.held.berth, source.held.serial).second) {
        frame.serial = 0;
        launches_.push_back(
            unpacking_launch(task.stored->format, format, task.stored->size, source.planes, planes, device_.is_cpu()));
    }
    return planes;
}

std::string Deinterlacer::add_program(const PixelFormat &stored)
{
    const ProgramSource source = deinterlacing_program(stored, traits());
    return kernels_.add(
        source, choice_.kind != KernelKind::Portable,
        FieldExamination{device_.context(), device_.handle(), choice_, traits(), deinterlaced_format(stored), source});
}

void Deinterlacer::enqueue()
{
    running_.clear();
    for (const Launch &launch : launches_)
        running_.push_back(kernels_.find(launch, choice_)->enqueue(queue_, launch));
}

void Deinterlacer::collect()
{
    counts_.kernel_nanoseconds += collect_kernel_time(std::exchange(running_, {}));
    for (const auto &[berth, serial] : unpacking_)
        unpacked_[berth].serial = serial;
}

} // namespace gstcl
