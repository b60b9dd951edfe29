// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/fields/deinterlacer.hpp"

#include "nodes/fields/field_tests.hpp"

namespace gstcl {

Planes Deinterlacer::add(Planner &planner, const FieldTask &task, const std::optional<Planes> &target)
{
    FieldPass pass = {task.progressive, task.method.value_or(DeinterlaceMethod::Linear), task.is_top,
                      task.are_separate};
    if (needs_unpacking(task.stored->format))
        pass.fields = add_unpacking(planner, task);
    else
        std::ranges::transform(task.fields, pass.fields.begin(), &FieldTask::Source::planes);
    if (!task.method)
        return pass.fields[yadif_fields];

    pass.target = target ? *target : Planes::scratch(*task.progressive);
    const auto variant_for = [&pass](const DeviceTraits &traits) {
        Variant variant = {field_nodes(pass, traits)};
        variant.kernels =
            to_string(std::ranges::all_of(variant.nodes, is_fast_field_node) ? traits.kind : KernelKind::Portable);
        variant.self_test = [&pass, traits] { return deinterlacing_test(pass, traits); };
        return variant;
    };
    Variants variants = {.general = [&] { return variant_for(planner.traits()); }};
    if (planner.traits().kind != KernelKind::Portable)
        variants.portable = [&] { return variant_for(planner.traits().portable()); };
    planner.add(variants);
    return pass.target;
}

EachField<Planes> Deinterlacer::add_unpacking(Planner &planner, const FieldTask &task)
{
    if (!unpacking_ || !is_same_picture(unpacking_->source, *task.stored))
        unpacking_ = std::make_shared<const Scene>(repacking(*task.stored, task.progressive->format));
    std::map<size_t, Unpacked> after = unpacked_;
    EachField<Planes> planes;
    for (size_t i = 0; i < planes.size(); i++) {
        const FieldTask::Source &source = task.fields[i];
        const auto [at, is_new] = after.try_emplace(source.held.index);
        Unpacked &frame = at->second;
        if (is_new || frame.serial != source.held.serial) {
            frame = {source.held.serial, Planes::scratch(unpacking_->target)};
            unpacker_.add(planner, unpacking_, source.planes, frame.planes);
        }
        planes[i] = frame.planes;
    }
    planner.when_done([this, after = std::move(after)] { unpacked_ = after; });
    return planes;
}

} // namespace gstcl
