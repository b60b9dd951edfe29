// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/pixel_frames.hpp"

#include <utility>

namespace gstcl {
namespace {

const PixelFormat &working_format()
{
    return *video_format(GST_VIDEO_FORMAT_RGBA64_LE);
}

// The function reads and returns the input's signal, with its transfer function and primaries. If the output has
// another signal, that is converted afterwards.
Picture working_picture(const Picture &input, Size size)
{
    return {.format = working_format(),
            .size = size,
            .colorimetry = {GST_VIDEO_COLOR_RANGE_0_255, GST_VIDEO_COLOR_MATRIX_RGB, input.colorimetry.transfer,
                            input.colorimetry.primaries},
            .peak_luminance = input.peak_luminance};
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

void PixelFrames::add(Planner &planner, const UserProgram &program, const std::shared_ptr<const Scene> &scene,
                      const Planes &source, const Planes &target, const AddUserKernels &add_kernels)
{
    if (std::exchange(scene_, scene) != scene) {
        reading_ = conversion(scene->source, working_picture(scene->source, scene->source.size), *scene);
        writing_ = conversion(working_picture(scene->source, scene->target.size), scene->target, *scene);
    }
    const UserFrame input = {Planes::scratch(reading_->target), scene->source.size};
    const UserFrame output = {Planes::scratch(writing_->source), scene->target.size};
    UserFrames frames;
    frames[Side::Input] = input;
    frames[Side::Output] = output;
    frames[Side::PreviousInput] = previous_input_.size == input.size ? previous_input_ : input;
    frames[Side::PreviousOutput] = previous_output_.size == output.size ? previous_output_ : input;
    reader_.add(planner, reading_, source, input.planes);
    add_kernels(frames, false);
    writer_.add(planner, writing_, output.planes, target);
    planner.when_done([this, kept_input = program.planes_of(Side::PreviousInput) != 0 ? input : UserFrame(),
                       kept_output = program.planes_of(Side::PreviousOutput) != 0 ? output : UserFrame()] {
        previous_input_ = kept_input;
        previous_output_ = kept_output;
    });
}

} // namespace gstcl
