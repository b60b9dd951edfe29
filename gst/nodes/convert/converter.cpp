// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/converter.hpp"

#include "nodes/convert/conversion_test.hpp"
#include "support/log.hpp"

#include <utility>

namespace gstcl {

void Converter::add(Planner &planner, const std::shared_ptr<const Scene> &scene, const Planes &source,
                    const Planes &target)
{
    if (std::exchange(scene_, scene) != scene) {
        specialised_.reset();
        general_.reset();
        portable_.reset();
        lasting_.start_scene();
        halves_ = planner.traits().kind != KernelKind::Portable ? split_into_halves(*scene) : std::nullopt;
        between_halves_ = halves_ ? Planes::scratch(halves_->front()->target) : Planes();
    }
    DeviceTraits traits = planner.traits();
    traits.image_views = can_view(planner, source);
    // What is built in case of a change must serve any geometry.
    const auto blocks =
        planner.urgency() != Urgency::InCase ? blocks_.next_frame(scene, traits, source, target) : nullptr;
    if (!blocks && halves_) {
        half_converters_.resize(2);
        half_converters_.front().add(planner, halves_->front(), source, between_halves_);
        return half_converters_.back().add(planner, halves_->back(), between_halves_, target);
    }
    Variants variants = {.general = [&] { return variant_of(general_, traits, source, target); }};
    if (traits.kind != KernelKind::Portable)
        variants.portable = [&] { return variant_of(portable_, traits.portable(), source, target); };
    if (blocks)
        variants.specialised = [&] { return variant_of(specialised_, traits, source, target, blocks); };
    planner.add(variants);
}

bool Converter::can_view(const Planner &planner, const Planes &source)
{
    // A CPU has no texture unit to gain by.
    if (scene_->options.precision != Precision::Fast || planner.traits().kind == KernelKind::Cpu || !planner.views())
        return false;
    const char *refusal = why_no_views(*planner.views(), scene_->source, source);
    if (std::exchange(refusal_of_views_, refusal) != refusal && refusal)
        GST_INFO("precision=fast does without the texture unit, because %s", refusal);
    return !refusal;
}

Variant Converter::variant_of(std::optional<Conversion> &conversion, const DeviceTraits &traits, const Planes &source,
                              const Planes &target, const std::shared_ptr<const BlockGrids> &blocks)
{
    if (!conversion || conversion->traits() != traits || conversion->blocks() != blocks) {
        conversion.emplace(*scene_, traits, lasting_, blocks);
        const GstDebugLevel level = std::exchange(has_logged_, true) ? GST_LEVEL_DEBUG : GST_LEVEL_INFO;
        GST_CAT_LEVEL_LOG(GST_CAT_DEFAULT, level, nullptr, "plan: %s", conversion->to_string().c_str());
    }
    return {conversion->nodes(source, target), conversion->kernels(), [this, traits, blocks, &source, &target] {
                return conversion_test(scene_, traits, source.placeholder(), target.placeholder(), blocks);
            }};
}

} // namespace gstcl
