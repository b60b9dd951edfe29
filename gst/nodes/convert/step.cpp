// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/step.hpp"

#include <algorithm>

namespace gstcl {

int components_of(const PixelFormat &format)
{
    return (1 << format.components.size()) - 1;
}

int subsampled_components(const PixelFormat &format)
{
    return format.x_shift() > 0 ? chroma_components : 0;
}

Grid grid_of(const Picture &picture, bool chroma, bool vertical)
{
    if (!chroma)
        return {};
    return vertical ? Grid{1 << picture.format.y_shift(), picture.cosited_y}
                    : Grid{1 << picture.format.x_shift(), picture.cosited_x};
}

int Step::inputs(bool out_chroma) const
{
    const int subsampled = subsampled_components(target.format);
    int needed = out_chroma ? subsampled : components_of(target.format) & ~subsampled;
    for (auto operation = operations.rbegin(); operation != operations.rend(); ++operation)
        needed = std::visit([needed](const auto &kind) { return kind.inputs_for(needed); }, *operation);
    return needed & components_of(sampled.format);
}

int Step::inputs(GridPair pair) const
{
    const int subsampled = subsampled_components(sampled.format);
    return inputs(pair.out_chroma) & (pair.in_chroma ? subsampled : ~subsampled);
}

AxisGrids Step::axis(const Placement &placement, GridPair pair, Direction direction) const
{
    const auto span = [](const Rect &rect, bool vertical) {
        return vertical ? Span{rect.y, rect.height} : Span{rect.x, rect.width};
    };
    const bool down = direction == Direction::Down;
    const bool vertical = down != placement.orientation.transposed;
    const Inset &inset = placement.inset;
    return {{.region = span(placement.region, vertical),
             .picture = span(placement.picture, down),
             .inset = vertical ? std::array{inset.top, inset.bottom} : std::array{inset.left, inset.right},
             .input_length = span(whole(sampled.size), vertical).length,
             .output_length = span(whole(target.size), down).length,
             .mirrored = down ? placement.orientation.mirrored_down : placement.orientation.mirrored_across,
             .fields = fields && down,
             .paired = !vertical,
             .other_axis_grows = span(placement.picture, !down).length > span(placement.region, !vertical).length},
            grid_of(sampled, pair.in_chroma, vertical),
            grid_of(target, pair.out_chroma, down)};
}

Taps Step::taps(const Placement &placement, GridPair pair, Direction direction) const
{
    if (inputs(pair) == 0 || placement.picture.empty())
        return {};
    const auto [along, in, out] = axis(placement, pair, direction);
    return make_taps(along, in, out, filtering);
}

PairTaps Step::pair_taps(const Placement &placement, GridPair pair, Direction direction) const
{
    const auto [along, in, out] = axis(placement, pair, direction);
    return make_pair_taps(along, in, out, filtering, fraction_bits());
}

// A rounded position makes an error in the sample, and the colour matrix may multiply that by six. The result must stay
// below half a level, so a deep output needs more bits.
int Step::fraction_bits() const
{
    return !std::holds_alternative<TensorWriter>(writer) && !has_spare_bits && target.format.depth() > 14 ? 19 : 17;
}

Colour Step::operate(Colour colour) const
{
    for (const Operation &operation : operations)
        colour = std::visit([&colour](const auto &kind) { return kind.apply(colour); }, operation);
    return colour;
}

bool Step::has_only_matrices() const
{
    return std::ranges::all_of(
        operations, [](const Operation &operation) { return std::holds_alternative<MatrixOperation>(operation); });
}

std::shared_ptr<const Lut> Step::lut() const
{
    for (const Operation &operation : operations)
        if (const auto *look_up = std::get_if<LutOperation>(&operation))
            return look_up->lut;
    return nullptr;
}

} // namespace gstcl
