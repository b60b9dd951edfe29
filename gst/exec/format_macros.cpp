// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/format_macros.hpp"

#include "nodes/convert/step.hpp"
#include "support/text.hpp"

namespace gstcl {
namespace {

int components_in(const PixelFormat &format, size_t plane)
{
    int mask = 0;
    for (size_t c = 0; c < format.components.size(); c++)
        mask |= static_cast<size_t>(format.components[c].plane) == plane ? 1 << c : 0;
    return mask;
}

// The bits of the padding byte in formats such as BGRx, which the kernels set.
uint32_t unused_bits(const PixelFormat &format)
{
    if (format.components.size() != 3 || format.planes != 1 || format.depth() != 8 ||
        format.components[0].group_bits != 32)
        return 0;
    uint32_t unused = ~0u;
    for (const Component &component : format.components)
        unused &= ~(0xffu << component.bits[0]);
    return unused;
}

} // namespace

std::vector<Macro> format_macros(const PixelFormat &format)
{
    const std::vector<Component> &components = format.components;
    const auto each_component = [&](auto value) {
        return choice("c", components.size(), [&](size_t c) { return value(components[c]); });
    };
    const auto each_plane = [&](auto value) { return choice("p", format.planes, value); };
    const auto group_bit = [](const Component &c) {
        return choice("k", c.bits.size(), [&](size_t k) { return c.bits[k]; });
    };
    const Tiling tiling = format.tiling.value_or(Tiling{});
    return {
        {"COMPONENTS", concat(components_of(format))},
        {"CHROMA", concat(subsampled_components(format))},
        {"PLANES", concat(format.planes)},
        {"X_SHIFT", concat(format.x_shift())},
        {"Y_SHIFT", concat(format.y_shift())},
        {"SWAP_MASK", concat(format.swap_mask)},
        {"MSB_FIRST", concat(format.msb_first)},
        {"LOW_BITS_LAST", concat(format.low_bits_last)},
        {"PALETTE", concat(format.palette)},
        {"UNUSED_BITS", concat(unused_bits(format), "u")},
        {"X_SHIFT_OF(c)", each_component([](const Component &c) { return c.x_shift; })},
        {"PLANE(c)", each_component([](const Component &c) { return c.plane; })},
        {"DEPTH(c)", each_component([](const Component &c) { return c.depth; })},
        {"BIT(c)", each_component([](const Component &c) { return c.bits[0]; })},
        {"CELL_BYTES(c)", each_component([](const Component &c) { return c.group_bits / 8; })},
        {"GROUP_BITS(c)", each_component([](const Component &c) { return c.group_bits; })},
        {"GROUP_SAMPLES(c)", each_component([](const Component &c) { return c.bits.size(); })},
        {"GROUP_BIT(c, k)", each_component(group_bit)},
        {"IN_PLANE(p)", each_plane([&](size_t p) { return components_in(format, p); })},
        {"TILED", concat(format.tiling.has_value())},
        {"TILE_ORDER", concat(static_cast<int>(tiling.order))},
        {"TILE_BYTES(p)", each_plane([&](size_t p) { return tiling.row_bytes[p]; })},
        {"TILE_ROWS(p)", each_plane([&](size_t p) { return tiling.rows[p]; })},
    };
}

} // namespace gstcl
