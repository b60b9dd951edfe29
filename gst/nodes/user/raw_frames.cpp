// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/raw_frames.hpp"

#include "image/frame_layout.hpp"
#include "kernel_sources.h"
#include "nodes/user/numbers.hpp"
#include "support/rounding.hpp"

#include <utility>

namespace gstcl {
namespace {

std::vector<int> planes_in_mask(unsigned mask)
{
    std::vector<int> planes;
    for (int plane = 0; plane < max_planes; plane++)
        if ((mask >> plane & 1) != 0)
            planes.push_back(plane);
    return planes;
}

// From the plane's first sample to its last.
int span_of(const Picture &picture, const DevicePlanes &planes, int plane)
{
    FrameLayout layout = {.size = picture.size, .bytes = max_frame_bytes};
    layout.planes[plane].stride = planes[plane].stride;
    return static_cast<int>(checked_plane_bytes(picture.format, layout, plane));
}

// A caller would make a pointer to ushort or uchar4, say, that is not aligned for its type.
bool has_misaligned_plane(const UserProgram &program, const DevicePlanes &source, const DevicePlanes &target)
{
    for (const Signature &signature : program.signatures) {
        for (const UserArgument &argument : signature.arguments) {
            const int offset = (argument.side == Side::Output ? target : source)[argument.plane].offset;
            if (argument.role != Role::Plane || offset == 0)
                continue;
            if (const auto type = NumberType::named(argument.type); type && offset % type->size() != 0)
                return true;
        }
    }
    return false;
}

// Null if the driver refuses, as it does for an offset that is not aligned to its liking.
cl::Buffer sub_buffer_of(const DevicePlane &plane, size_t bytes)
{
    const cl_buffer_region region = {static_cast<size_t>(plane.offset), bytes};
    return cl::Buffer(clCreateSubBuffer(plane.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
}

} // namespace

RawFrames::RawFrames(Device &device, const cl::CommandQueue &queue, WhileWaiting while_waiting)
    : device_(device), queue_(queue), while_waiting_(std::move(while_waiting))
{
}

UserFrames RawFrames::prepare(const UserProgram &program, const Scene &scene, const DevicePlanes &source,
                              const DevicePlanes &target)
{
    copy_reason_.clear();
    frame_buffers_.clear();
    before_.clear();
    after_.clear();
    UserFrames frames;
    frames[Side::Input] = {source, scene.source.size};
    frames[Side::Output] = {target, program.writes_output() ? scene.target.size : scene.source.size};
    const unsigned previous_planes = program.planes_of(Side::PreviousInput);
    as_written_ = !program.with_callers() || has_misaligned_plane(program, source, target);
    if (as_written_) {
        give_own_buffers(Side::Input, scene.source, program.planes_of(Side::Input) | previous_planes,
                         frames[Side::Input].planes);
        give_own_buffers(Side::Output, scene.target, program.planes_of(Side::Output), frames[Side::Output].planes);
    }
    frames[Side::PreviousInput] = keep_input(scene.source, previous_planes, frames[Side::Input]);
    if (!copier_() && !(before_.empty() && after_.empty())) {
        copier_ = cl::Kernel(device_.programs().get({std::string(kernels::user_copy.text)}, while_waiting_).program,
                             "gstcl_copy");
        copier_limits_ = GroupLimits::of(copier_, device_.handle());
    }
    return frames;
}

void RawFrames::give_own_buffers(Side side, const Picture &picture, unsigned used, DevicePlanes &planes)
{
    // If any plane needs a sub-buffer, even one at offset 0 gets one, because a kernel may not write both to a buffer
    // and to a part of it.
    const std::vector<int> numbers = planes_in_mask(used);
    if (std::ranges::all_of(numbers, [&](int p) { return planes[p].offset == 0; }))
        return;
    const size_t alignment = std::max<size_t>(device_.handle().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8, 1);
    for (const int p : numbers) {
        const DevicePlane plane = planes[p];
        const int span = span_of(picture, planes, p);
        const bool is_aligned = plane.offset % alignment == 0;
        if (const cl::Buffer part = is_aligned ? sub_buffer_of(plane, span) : cl::Buffer(); part()) {
            planes[p] = {frame_buffers_.emplace_back(part)(), 0, plane.stride};
            continue;
        }
        SizedBuffer &stand_in = (side == Side::Input ? input_stand_ins_ : output_stand_ins_)[p];
        stand_in.resize(device_, span);
        planes[p] = {stand_in.buffer(), 0, plane.stride};
        if (side == Side::Input)
            before_.push_back({plane, planes[p], span});
        else
            after_.push_back({planes[p], plane, row_bytes(picture.format, p, picture.size.width),
                              plane_rows(picture.format, p, picture.size.height)});
        copy_reason_ = concat("A kernel with local memory or with pointers to wide types needs planes that begin at "
                              "multiples of ",
                              alignment, " bytes. ", side == Side::Input ? "in" : "out", p,
                              is_aligned ? " does, but the driver makes no sub-buffer of it" : " does not",
                              ", so the device has to copy it.");
    }
}

// Returns the previous input, and adds the copies that make this input the next frame's.
UserFrame RawFrames::keep_input(const Picture &picture, unsigned used, const UserFrame &input)
{
    const bool has_previous = previous_.format == picture.format.name && previous_.frame.size == picture.size &&
                              (used & ~previous_.planes) == 0;
    const UserFrame previous = has_previous && used != 0 ? previous_.frame : input;
    keeping_ = {picture.format.name, input, used};
    for (const int p : planes_in_mask(used)) {
        const int span = span_of(picture, input.planes, p);
        if (kept_[p].size < static_cast<size_t>(span)) {
            // The kernels have yet to read the buffer that is too small.
            frame_buffers_.push_back(kept_[p].buffer);
            previous_ = {};
            kept_[p].resize(device_, span);
        }
        keeping_.frame.planes[p] = {kept_[p].buffer(), 0, input.planes[p].stride};
        after_.push_back({input.planes[p], keeping_.frame.planes[p], span});
    }
    return previous;
}

void RawFrames::enqueue_before(std::vector<cl::Event> &running)
{
    enqueue(before_, running);
}

void RawFrames::enqueue_after(std::vector<cl::Event> &running)
{
    previous_ = {};
    enqueue(after_, running);
    // The queue holds its own references until it has finished. Keeping ours would keep the frame's memory alive.
    frame_buffers_.clear();
}

void RawFrames::enqueue(const std::vector<Copy> &copies, std::vector<cl::Event> &running)
{
    // As in kernels/user/copy.cl.
    constexpr size_t bytes_per_item = 16;
    for (const auto &[from, to, row_bytes, rows] : copies) {
        copier_.setArg(0, sizeof(cl_mem), &from.buffer);
        copier_.setArg(1, from.offset);
        copier_.setArg(2, sizeof(cl_mem), &to.buffer);
        copier_.setArg(3, to.offset);
        copier_.setArg(4, from.stride);
        copier_.setArg(5, row_bytes);
        const Items items = {divide_up<size_t>(row_bytes, bytes_per_item), static_cast<size_t>(rows)};
        running.push_back(enqueue_kernel(queue_, copier_, covering_work_size(items, {64, 1}, copier_limits_)));
    }
}

void RawFrames::collect()
{
    previous_ = keeping_;
}

void RawFrames::forget()
{
    previous_ = {};
    frame_buffers_.clear();
    for (Buffers *buffers : {&kept_, &input_stand_ins_, &output_stand_ins_})
        std::ranges::for_each(*buffers, &SizedBuffer::clear);
}

} // namespace gstcl
