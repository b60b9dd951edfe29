// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/step_program.hpp"

#include "exec/rehearsals.hpp"
#include "support/rounding.hpp"

namespace gstcl {
namespace {

// A layout whose rows have exactly this alignment and no greater one, so that it selects the kernel for that alignment.
// Floats are always aligned to their own size.
FrameLayout layout_with(const Picture &picture, int alignment)
{
    if (picture.format.sample_type == SampleType::Float32)
        alignment = std::max<int>(alignment, sizeof(float));
    FrameLayout layout = {.size = picture.size};
    for (int plane = 0; plane < picture.format.planes; plane++) {
        const int stride = round_up(row_bytes(picture.format, plane, picture.size.width), 2 * alignment) + alignment;
        layout.planes[plane] = {layout.bytes, stride};
        layout.bytes += static_cast<uint64_t>(stride) * plane_rows(picture.format, plane, picture.size.height);
    }
    return layout;
}

void rehearse(StepProgram &program, const std::shared_ptr<const Step> &step, bool is_fast, const DeviceTraits &traits,
              std::initializer_list<int> alignments)
{
    Tables tables;
    const DraftedStep drafted(step, traits, tables);
    if (drafted.is_fast() != is_fast)
        return;
    for (const int alignment : alignments) {
        Rehearsal rehearsal = {step, traits, layout_with(step->source, alignment),
                               layout_with(step->target, alignment)};
        bool adds_kernel = false;
        for (const Launch &launch :
             drafted.launches({planes_in(nullptr, rehearsal.source), planes_in(nullptr, rehearsal.target)}))
            adds_kernel = program.source.add(launch.spec) || adds_kernel;
        if (adds_kernel)
            program.rehearsals.push_back(std::move(rehearsal));
    }
}

} // namespace

StepProgram program_for(const Scene &scene, size_t step, const std::vector<Launch> &launches, bool is_fast,
                        const DeviceTraits &traits, int view_alignment)
{
    StepProgram program;
    const size_t step_count = steps_of(scene).size();
    for (const Scene &small : rehearsals_of(scene)) {
        std::vector<Step> steps = steps_of(small);
        for (size_t i = 0; i < steps.size(); i++) {
            // How many steps a mosaic takes depends on the size and the crop, so they all share one program.
            if (!scene.source.format.bayer && (i != step || steps.size() != step_count))
                continue;
            const auto shared = std::make_shared<const Step>(std::move(steps[i]));
            rehearse(program, shared, is_fast, {traits.kind, traits.is_cpu, false}, {1, 4, 16});
            if (view_alignment != 0)
                rehearse(program, shared, is_fast, {traits.kind, traits.is_cpu, true}, {view_alignment});
        }
    }
    // This adds nothing unless the scene is of a kind that no rehearsal foresees.
    for (const Launch &launch : launches)
        program.source.add(launch.spec);
    return program;
}

} // namespace gstcl
