// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/planner.hpp"

#include <utility>

namespace gstcl {
namespace {

Variant best_of(const Variants &variants)
{
    std::optional<Variant> specialised = variants.specialised ? variants.specialised() : std::nullopt;
    return specialised ? std::move(*specialised) : variants.general();
}

} // namespace

void Planner::add(const Variants &variants)
{
    std::optional<Variant> variant = context_.pick ? context_.pick(variants, urgency_) : best_of(variants);
    if (!variant) {
        is_complete_ = false;
        return;
    }
    std::ranges::move(variant->nodes, std::back_inserter(plan_.nodes));
    name_kernels(variant->kernels);
}

bool Planner::add_unless_late(const std::function<void()> &add_work)
{
    if (urgency_ != Urgency::Now || !context_.is_in_a_hurry || !context_.is_in_a_hurry()) {
        add_work();
        return true;
    }
    const size_t nodes = plan_.nodes.size();
    const size_t functions = plan_.when_done.size();
    urgency_ = Urgency::Soon;
    add_work();
    urgency_ = Urgency::Now;
    if (std::exchange(is_complete_, true))
        return true;
    plan_.nodes.resize(nodes);
    plan_.when_done.resize(functions);
    return false;
}

// The first kind stands for the frame, except that the portable kernel is always named, since it is so much slower.
void Planner::name_kernels(std::string_view kind)
{
    if (plan_.kernels.empty() || kind == to_string(KernelKind::Portable))
        plan_.kernels = kind;
}

} // namespace gstcl
