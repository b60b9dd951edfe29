// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/plan.hpp"

#include "support/text.hpp"

namespace gstcl {

std::array<size_t, 3> items_of(int across, int down, int slots)
{
    return {static_cast<size_t>(across), static_cast<size_t>(down), static_cast<size_t>(slots)};
}

std::string to_string(const Plan &plan)
{
    std::string text;
    for (const Node &node : plan.nodes)
        text += concat(node.spec.kernel_name(), " ", join(node.items, "x"), node.is_edge ? " at the edge" : "", "\n");
    return text;
}

} // namespace gstcl
