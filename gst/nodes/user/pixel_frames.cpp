// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/pixel_frames.hpp"

namespace gstcl {
namespace {

const PixelFormat &working_format()
{
    return *video_format(GST_VIDEO_FORMAT_RGBA64_LE);
}

// It has the transfer function and the primaries of `like`, so only the matrix and the range are converted.
Picture working_picture(const Picture &like)
{
    return {working_format(),
            like.size,
            like.pixel_aspect,
            {GST_VIDEO_COLOR_RANGE_0_255, GST_VIDEO_COLOR_MATRIX_RGB, like.colorimetry.transfer,
             like.colorimetry.primaries}};
}

// Dither is wanted only if the output has fewer bits than the element's own input. The working picture's 16 bits do not
// count.
std::shared_ptr<const Scene> conversion(const Picture &from, const Picture &to, const Scene &whole_job)
{
    Scene scene = {from, to, {{whole(from.size), whole(to.size)}}, whole_job.interlaced, whole_job.options};
    scene.options.dither = scene.options.dither && to.format.depth() < whole_job.source.format.depth();
    return std::make_shared<const Scene>(std::move(scene));
}

} // namespace

void PixelFrames::Stored::clear()
{
    memory.clear();
    is_filled = false;
}

void PixelFrames::History::advance(const Device &device, Size size, bool keeps_previous)
{
    if (keeps_previous)
        std::swap(now, before);
    else
        before->clear();
    before->is_filled = before->is_filled && before->frame.size == size;
    now->is_filled = false;
    constexpr int row_align = 64;
    const FrameLayout layout = packed_layout(working_format(), size, row_align);
    now->memory.resize(device, layout.bytes);
    now->frame = {planes_in(now->memory.buffer(), layout), size};
}

PixelFrames::PixelFrames(Device &device, const cl::CommandQueue &queue, const Warn &warn,
                         const WhileWaiting &while_waiting)
    : device_(device), reader_(device, queue, warn, while_waiting), writer_(device, queue, warn, while_waiting)
{
}

UserFrames PixelFrames::prepare(const UserProgram &program, const std::shared_ptr<const Scene> &scene,
                                const DevicePlanes &source, const DevicePlanes &target)
{
    if (scene != scene_) {
        reader_.set_scene(conversion(scene->source, working_picture(scene->source), *scene));
        writer_.set_scene(conversion(working_picture(scene->target), scene->target, *scene));
        scene_ = scene;
    }
    input_.advance(device_, scene->source.size, program.planes_of(Side::PreviousInput) != 0);
    output_.advance(device_, scene->target.size, program.planes_of(Side::PreviousOutput) != 0);
    reader_.prepare(source, input_.now->frame.planes);
    writer_.prepare(output_.now->frame.planes, target);

    UserFrames frames;
    frames[Side::Input] = input_.now->frame;
    frames[Side::Output] = output_.now->frame;
    frames[Side::PreviousInput] = (input_.before->is_filled ? input_.before : input_.now)->frame;
    frames[Side::PreviousOutput] = (output_.before->is_filled ? output_.before : input_.now)->frame;
    return frames;
}

void PixelFrames::collect()
{
    reader_.collect();
    writer_.collect();
    input_.now->is_filled = output_.now->is_filled = true;
}

void PixelFrames::forget()
{
    for (History *history : {&input_, &output_}) {
        history->now->clear();
        history->before->clear();
    }
}

} // namespace gstcl
