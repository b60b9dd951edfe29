// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/examination.hpp"

#include "exec/host_pixels.hpp"
#include "exec/host_raw.hpp"
#include "exec/loaded_kernel.hpp"
#include "nodes/raw/stages.hpp"
#include "nodes/warp/warps.hpp"
#include "support/text.hpp"

namespace gstcl {
namespace {

template <typename Element>
cl::Buffer buffer_with(const cl::Context &context, std::vector<Element> elements)
{
    return {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, elements.size() * sizeof(Element), elements.data()};
}

std::string fault_in(const Examination &examination, const cl::Program &program, const cl::CommandQueue &queue,
                     const Rehearsal &rehearsal)
{
    const Step &step = *rehearsal.step;
    Tables tables;
    tables.reserve(1);
    const DraftedStep drafted(rehearsal.step, rehearsal.traits, tables);
    const HostPicture input = noise_for(step.source, rehearsal.source);
    HostPicture output = noise_for(step.target, rehearsal.target);
    const cl::Buffer source = buffer_with(examination.context, input.bytes);
    const cl::Buffer target = buffer_with(examination.context, output.bytes);
    const cl::Buffer halfway = buffer_with(examination.context, std::vector<uint8_t>(drafted.halfway_bytes() + 1));
    const cl::Buffer words = buffer_with(examination.context, tables.words());

    StepMemory memory = {planes_in(source(), rehearsal.source), planes_in(target(), rehearsal.target), halfway(),
                         words()};
    const cl::Buffer map = map_of(step) ? buffer_with(examination.context, map_of(step)->entries()) : cl::Buffer();
    memory.map = map();
    const cl::Buffer lut = step.lut() ? buffer_with(examination.context, step.lut()->entries) : cl::Buffer();
    memory.lut = lut();
    const cl::Buffer scene_gains = buffer_with(examination.context, initial_scene_gains());
    memory.scene_gains = scene_gains();
    SourceViews views;
    if (drafted.is_textured()) {
        // If these planes cannot be viewed, the real frames cannot either, and this kernel is never used.
        if (!examination.views || why_no_views(*examination.views, step.source, memory.source))
            return "";
        views = view_source(*examination.views, step.source, memory.source);
        memory.views = views.handles();
    }
    for (const Launch &launch : drafted.launches(memory))
        LoadedKernel(program, examination.subject.source.kernel_names().at(launch.spec.signature()), examination.device,
                     launch.transposed ? examination.choice.transposing_group() : examination.choice.group)
            .enqueue(queue, launch);
    queue.enqueueReadBuffer(target, CL_TRUE, 0, output.bytes.size(), output.bytes.data());

    // The texture unit's weights have 8 bits, and curves magnify errors. Warps and mosaics work in single precision.
    const bool is_mosaic = std::holds_alternative<BayerReader>(step.reader);
    const double tolerance = drafted.is_textured() || !step.has_only_matrices() ? 4.0 / 255
                             : step.is_warped() || is_mosaic                    ? 0.25 / 255
                                                                                : 0;
    const std::string difference =
        first_difference(step, is_mosaic ? demosaiced_on_host(step, input) : input, output, tolerance);
    return difference.empty() ? "" : concat(difference, " in ", to_string(step, drafted.passes()));
}

} // namespace

std::string Examination::operator()(const cl::Program &program) const
{
    const cl::CommandQueue queue(context, device);
    for (const Rehearsal &rehearsal : subject.rehearsals)
        if (std::string fault = fault_in(*this, program, queue, rehearsal); !fault.empty())
            return fault;
    return "";
}

} // namespace gstcl
