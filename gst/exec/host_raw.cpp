// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/host_raw.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gstcl {
namespace {

class HostMosaic {
public:
    HostMosaic(const Step &step, const HostPicture &picture)
        : format_(step.source.format), reader_(std::get<BayerReader>(step.reader)), picture_(picture),
          gains_(reader_.gains)
    {
        if (reader_.gray_world)
            follow(*reader_.gray_world);
    }

    Colour pixel(int x, int y) const
    {
        if (reader_.filter == BayerReader::Filter::Green) {
            const double green = colour_at(x, y) == 1 ? value(x, y) : directional_green(x, y);
            return {value(x, y) - green, green};
        }
        Colour colour = {};
        for (int c = 0; c < 3; c++)
            colour[c] = std::clamp(
                reader_.filter == BayerReader::Filter::Linear ? linear(c, x, y) : from_differences(c, x, y), 0.0, 1.0);
        return colour;
    }

private:
    int colour_at(int x, int y) const { return ((x ^ reader_.pattern.red_x) & 1) + ((y ^ reader_.pattern.red_y) & 1); }

    double stored(int x, int y, int plane = 0) const
    {
        const Component &component = format_.components[plane];
        const auto [offset, stride] = picture_.layout.planes[plane];
        const int samples = static_cast<int>(component.bits.size());
        const uint8_t *group =
            &picture_.bytes.at(offset + static_cast<size_t>(y) * stride + x / samples * component.group_bits / 8);
        if (format_.sample_type == SampleType::Float32) {
            float number = 0;
            std::memcpy(&number, group, sizeof number);
            return number;
        }
        const auto bits = [&](int first, int count) {
            unsigned field = 0;
            for (int i = 0; i < count; i++)
                field |= (group[(first + i) / 8 ^ format_.swap_mask] >> (first + i) % 8 & 1u) << i;
            return field;
        };
        const int index = x % samples;
        const int low_bits = component.depth - 8;
        return format_.low_bits_last ? bits(8 * index, 8) << low_bits | bits(8 * samples + index * low_bits, low_bits)
                                     : bits(component.bits[index], component.depth);
    }

    // The frames of rehearsals are larger than the filters, so one reflection is enough.
    double value(int x, int y, int plane = 0) const
    {
        const auto mirrored = [](int at, int size) { return at < size ? std::abs(at) : 2 * (size - 1) - at; };
        const Size size = picture_.layout.size;
        const double sample = stored(mirrored(x, size.width), mirrored(y, size.height), plane);
        if (format_.sample_type == SampleType::Float32)
            return sample;
        return std::clamp((sample - reader_.black) * gains_[colour_at(x, y)], 0.0, 1.0);
    }

    // Applies the gray world's gains. A rehearsal's frame is smaller than the gray world's grid and has no masks, so
    // every cell is measured.
    void follow(const GrayWorld &world)
    {
        std::array<double, 3> sums = {};
        int count = 0;
        for (int cell = 0; cell < world.cells.width * world.cells.height; cell++) {
            std::array<double, 3> means = {};
            double highest = 0;
            for (int i = 0; i < 4; i++) {
                const int x = 2 * (world.cells.x + cell % world.cells.width) + i % 2;
                const int y = 2 * (world.cells.y + cell / world.cells.width) + i / 2;
                means[colour_at(x, y)] += (stored(x, y) - reader_.black) / (colour_at(x, y) == 1 ? 2 : 1);
                highest = std::max(highest, stored(x, y));
            }
            if (highest > world.brightest)
                continue;
            std::ranges::transform(sums, means, sums.begin(), std::plus());
            count++;
        }
        for (int c = 0; c < 3 && std::ranges::min(sums) > world.darkest * count; c++)
            gains_[c] *= std::min(std::ranges::max(sums) / sums[c], GrayWorld::highest_gain);
    }

    double linear(int c, int x, int y) const
    {
        const auto pair = [&](int across, int down) {
            return value(x + across, y + down) + value(x - across, y - down);
        };
        const double centre = value(x, y);
        const double corners = pair(1, 1) + pair(1, -1);
        if (colour_at(x, y) == c)
            return centre;
        if (c == 1)
            return (4 * centre + 2 * (pair(1, 0) + pair(0, 1)) - pair(2, 0) - pair(0, 2)) / 8;
        if (colour_at(x, y) != 1)
            return (6 * centre + 2 * corners - 1.5 * (pair(2, 0) + pair(0, 2))) / 8;
        const int across = colour_at(x + 1, y) == c ? 1 : 0;
        const int down = 1 - across;
        return (5 * centre + 4 * pair(across, down) - corners - pair(2 * across, 2 * down) +
                pair(2 * down, 2 * across) / 2) /
               8;
    }

    double directional_green(int x, int y) const
    {
        double sum = 0;
        double weights = 0;
        for (const std::array<int, 2> &side : {std::array{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
            const auto at = [&](int along, int aside) {
                return value(x + along * side[0] + aside * side[1], y + along * side[1] + aside * side[0]);
            };
            const double change = std::abs(at(1, 0) - at(-1, 0)) + std::abs(at(2, 0) - at(0, 0)) +
                                  (std::abs(at(2, 1) - at(0, 1)) + std::abs(at(2, -1) - at(0, -1))) / 2;
            const double weight = 1 / (change + 1.0 / 64);
            sum += weight * (at(1, 0) + (at(0, 0) - at(2, 0)) / 2);
            weights += weight;
        }
        return sum / weights;
    }

    double from_differences(int c, int x, int y) const
    {
        const double green = value(x, y, 1);
        if (c == 1)
            return green;
        double sum = 0;
        double weights = 0;
        for (int row = y - 1; row <= y + 1; row++) {
            for (int column = x - 1; column <= x + 1; column++) {
                const double weight =
                    colour_at(column, row) == c ? 1 / (std::abs(value(column, row, 1) - green) + 1.0 / 16) : 0;
                sum += weight * value(column, row);
                weights += weight;
            }
        }
        return green + sum / weights;
    }

    const PixelFormat &format_;
    const BayerReader &reader_;
    const HostPicture &picture_;
    std::array<double, 3> gains_;
};

} // namespace

HostPicture demosaiced_on_host(const Step &step, const HostPicture &mosaic)
{
    const HostMosaic source(step, mosaic);
    const auto &[format, size] = std::tie(step.sampled.format, step.sampled.size);
    HostPicture result = {packed_layout(format, size)};
    result.bytes.resize(result.layout.bytes);
    for (int i = 0; i < size.width * size.height; i++) {
        const Colour colour = source.pixel(i % size.width, i / size.width);
        for (int c = 0; c < format.planes; c++) {
            const auto number = static_cast<float>(colour[c]);
            std::memcpy(&result.bytes[result.layout.planes[c].offset + i * sizeof number], &number, sizeof number);
        }
    }
    return result;
}

} // namespace gstcl
