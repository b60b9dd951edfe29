// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/host_pixels.hpp"

#include "exec/host_warp.hpp"
#include "support/rounding.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

namespace gstcl {
namespace {

uint32_t code_at(const HostPicture &picture, const Component &component, int x, int y)
{
    const PlaneLayout &plane = picture.layout.planes[component.plane];
    const int bit = x * component.group_bits + component.bits[0];
    uint64_t bits = 0;
    std::memcpy(&bits, &picture.bytes.at(plane.offset + static_cast<size_t>(y) * plane.stride + bit / 8),
                divide_up(bit % 8 + component.depth, 8));
    return (bits >> bit % 8) & ((uint64_t{1} << component.depth) - 1);
}

double half_to_double(uint32_t bits)
{
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const double magnitude = std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

double number_at(const HostPicture &picture, const PixelFormat &format, size_t c, int x, int y)
{
    const uint32_t code = code_at(picture, format.components[c], x, y);
    switch (format.sample_type) {
    case SampleType::Float32:
        return std::bit_cast<float>(code);
    case SampleType::Float16:
        return half_to_double(code);
    case SampleType::Int8:
        return static_cast<int8_t>(code);
    default:
        return code;
    }
}

// The sampled and operated pixels on one of the output's grids.
class ExpectedGrid {
public:
    ExpectedGrid(const Step &step, const HostPicture &input, bool chroma) : step_(step), input_(input), chroma_(chroma)
    {
        const Placement &placement = step.placements.front();
        if (step.is_warped())
            return;
        for (const bool in_chroma : {false, true}) {
            across_[in_chroma] = step.taps(placement, {chroma, in_chroma}, Direction::Across);
            down_[in_chroma] = step.taps(placement, {chroma, in_chroma}, Direction::Down);
        }
        picture_ = placement.picture.corners();
        for (int i = 0; chroma && i < 4; i++)
            picture_[i] >>= i % 2 == 0 ? step.target.format.x_shift() : step.target.format.y_shift();
    }

    // Empty where more than one result is right.
    std::optional<Colour> at(int x, int y) const
    {
        if (step_.is_warped())
            return warped_on_host(step_, chroma_, x, y, [this](int c, int column, int row) {
                return number_at(input_, step_.sampled.format, c, column, row);
            });
        if (x < picture_[0] || y < picture_[1] || x > picture_[2] || y > picture_[3])
            return step_.border;
        Colour colour = {};
        for (const bool in_chroma : {false, true})
            for (int c = 0; c < 4; c++)
                if ((step_.inputs({chroma_, in_chroma}) >> c & 1) != 0)
                    colour[c] = filtered(c, across_[in_chroma], x - picture_[0], down_[in_chroma], y - picture_[1]);
        return step_.operate(colour);
    }

private:
    double filtered(int c, const Taps &across, int column, const Taps &down, int row) const
    {
        double sum = 0;
        for (int j = 0; j < down.counts[row]; j++) {
            for (int i = 0; i < across.counts[column]; i++) {
                const int u = across.firsts[column] + i;
                const int v = down.firsts[row] + j * down.step;
                const auto [x, y] = step_.transposed() ? std::pair(v, u) : std::pair(u, v);
                sum += across.weights_of(column)[i] * down.weights_of(row)[j] *
                       number_at(input_, step_.sampled.format, c, x, y);
            }
        }
        return sum;
    }

    const Step &step_;
    const HostPicture &input_;
    bool chroma_;
    std::array<Taps, 2> across_;
    std::array<Taps, 2> down_;
    std::array<int, 4> picture_ = {};
};

// The number that a writer stores for a value, and how far off it may be.
struct Expectation {
    double number;
    double margin;
};

Expectation written(const Step &step, size_t c, double value, double tolerance)
{
    const PixelFormat &format = step.target.format;
    const double saturated = std::clamp(value, 0.0, 1.0);
    // A float has no levels, and a third of an 8-bit one is ample for the arithmetic.
    constexpr double float_level = 1.0 / 750;
    if (std::holds_alternative<FloatWriter>(step.writer))
        return {value, tolerance + float_level};
    if (const auto *tensor = std::get_if<TensorWriter>(&step.writer)) {
        const Normalisation &how = tensor->normalisation;
        const double number = (saturated - how.mean[c]) / how.deviation[c];
        const double margin = (tolerance + float_level) / std::abs(how.deviation[c]) + std::abs(number) * float_level;
        if (format.depth() > 8)
            return {number, margin};
        const double lowest = format.sample_type == SampleType::Int8 ? -128 : 0;
        return {std::clamp(number / how.quant_scale + how.zero_point, lowest, lowest + 255),
                1 + margin / std::abs(how.quant_scale)};
    }
    const auto *dither = std::get_if<DitheringWriter>(&step.writer);
    const double highest = (1 << format.components[c].depth) - 1;
    return {saturated * highest, (dither ? dither->step : 0) + 1 + tolerance * highest};
}

} // namespace

HostPicture noise_for(const Picture &picture, const FrameLayout &layout)
{
    HostPicture noise = {layout, std::vector<uint8_t>(layout.bytes)};
    std::minstd_rand random(layout.bytes);
    for (uint8_t &byte : noise.bytes)
        byte = static_cast<uint8_t>(random() >> 8);
    // Random bits would not be floats from 0 to 1.
    const PixelFormat &format = picture.format;
    for (int p = 0; format.sample_type == SampleType::Float32 && p < format.planes; p++) {
        for (int y = 0; y < picture.size.height; y++) {
            for (int x = 0; x < picture.size.width; x++) {
                const auto value = std::generate_canonical<float, 16>(random);
                const size_t at = layout.planes[p].offset + static_cast<size_t>(y) * layout.planes[p].stride;
                std::memcpy(&noise.bytes[at + sizeof value * x], &value, sizeof value);
            }
        }
    }
    return noise;
}

std::string first_difference(const Step &step, const HostPicture &input, const HostPicture &output, double tolerance)
{
    const PixelFormat &format = step.target.format;
    for (size_t c = 0; c < format.components.size(); c++) {
        const Component &component = format.components[c];
        const ExpectedGrid grid(step, input, component.x_shift > 0);
        for (int y = 0; y < divide_up(step.target.size.height, 1 << component.y_shift); y++) {
            for (int x = 0; x < divide_up(step.target.size.width, 1 << component.x_shift); x++) {
                const std::optional<Colour> colour = grid.at(x, y);
                if (!colour)
                    continue;
                const auto [expected, margin] = written(step, c, (*colour)[c], tolerance);
                const double found = number_at(output, format, c, x, y);
                if (!(std::abs(found - expected) <= margin))
                    return concat("component ", c, " at ", x, ",", y, " is ", found, " instead of ", expected);
            }
        }
    }
    return "";
}

} // namespace gstcl
