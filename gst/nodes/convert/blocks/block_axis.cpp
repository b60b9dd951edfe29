// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/block_axis.hpp"

#include "support/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gstcl {
namespace {

// The pixels after which every component begins a new group of samples, at the start of a byte.
int group_pixels(const PixelFormat &format, bool vertical, bool fields)
{
    int pixels = 1;
    for (const Component &c : format.components) {
        const int samples = static_cast<int>(c.bits.size()) * 8 / std::gcd(8, c.group_bits);
        pixels = std::lcm(pixels, vertical ? 1 << c.y_shift : samples << c.x_shift);
    }
    return fields && vertical ? 2 * pixels : pixels;
}

// The taps of a block in the middle of a longer picture with the same ratio, where no edge disturbs them.
std::vector<BlockTaps> taps_of_inner_block(const AxisGrids &grids, const BlockAxis &blocks, const Filtering &filtering)
{
    // More than the reach of any filter that fits into a block, and a multiple of every subsampling.
    constexpr int margin = 128;
    const int advance = std::abs(blocks.advance);
    const int before = divide_up(margin, advance);
    Axis axis = grids.axis;
    axis.region = {blocks.origin % margin, (2 * before + 1) * advance};
    axis.picture = {0, (2 * before + 1) * blocks.block_length};
    const Taps all = make_taps(axis, grids.in, grids.out, filtering);

    const int origin = (axis.region.start + (before + (axis.mirrored ? 1 : 0)) * advance) / grids.in.pixels_per_sample;
    const int count = blocks.block_length / grids.out.pixels_per_sample;
    std::vector<BlockTaps> taps(count);
    for (int i = 0; i < count; i++) {
        int at = all.firsts[before * count + i] - origin;
        for (const float weight : all.weights_of(before * count + i)) {
            // A sinc is 0 at whole distances, but for its rounding.
            if (std::abs(weight) > 1e-9f)
                taps[i].push_back({at, weight});
            at += all.step;
        }
    }
    return taps;
}

} // namespace

int BlockAxis::blocks() const
{
    return divide_up(length, block_length);
}

int BlockAxis::held_in_region(int sample, int shift) const
{
    return std::clamp(sample, region.start >> shift, (region.start + region.length - 1) >> shift);
}

int period_of(const Step &step, Direction direction)
{
    const Axis axis = step.axis(step.placements.front(), {}, direction).axis;
    const bool down = direction == Direction::Down;
    const int common = std::gcd(axis.region.length, axis.picture.length);
    const int inputs = axis.region.length / common;
    const int outputs = axis.picture.length / common;
    const int source_group = group_pixels(step.source.format, down != step.transposed(), step.fields);
    const int target_group = group_pixels(step.target.format, down, step.fields);
    return std::lcm(outputs * (source_group / std::gcd(source_group, inputs)), target_group);
}

BlockAxis block_axis(const Step &step, Direction direction, int block_length)
{
    const Placement &placement = step.placements.front();
    const Axis axis = step.axis(placement, {}, direction).axis;
    const int advance = block_length * axis.region.length / axis.picture.length;
    BlockAxis blocks = {.region = axis.region,
                        .length = axis.picture.length,
                        .block_length = block_length,
                        .origin = axis.region.start + (axis.mirrored ? axis.region.length : 0),
                        .advance = axis.mirrored ? -advance : advance};
    for (const GridPair pair : grid_pairs)
        if (step.inputs(pair) != 0)
            blocks.taps[pair.index()] =
                taps_of_inner_block(step.axis(placement, pair, direction), blocks, step.filtering);
    return blocks;
}

int bytes_of_pixels(const PixelFormat &format, int plane, int pixels)
{
    const Component &c = format.coarsest_in(plane);
    return (pixels >> c.x_shift) * c.group_bits / static_cast<int>(c.bits.size()) / 8;
}

} // namespace gstcl
