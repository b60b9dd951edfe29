// SPDX-License-Identifier: LGPL-2.1-or-later
// The "Bayer input" section of docs/pixels.md.
#include "support/frames.hpp"
#include "support/reference.hpp"
#include "support/reference_colour.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace {

int mirror(int index, int length)
{
    const int period = std::max(1, 2 * (length - 1));
    index = std::abs(index) % period;
    return index < length ? index : period - index;
}

size_t filter_colour(const std::string &format, int x, int y)
{
    const char letter = format[(y & 1) * 2 + (x & 1)];
    return letter == 'r' ? 0 : letter == 'g' ? 1 : 2;
}

// Balanced values from 0 to 1, which go on for ever in mirror images.
struct Mosaic {
    double at(int x, int y) const { return values.at(mirror(x, values.width), mirror(y, values.height)); }
    size_t colour(int x, int y) const { return filter_colour(format, x, y); }

    Plane values;
    std::string format;
};

Colour linear_demosaic(const Mosaic &mosaic, int x, int y)
{
    const auto at = [&](int dx, int dy) { return mosaic.at(x + dx, y + dy); };
    const double own = at(0, 0), corners = at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1);
    const double near_x = at(-1, 0) + at(1, 0), near_y = at(0, -1) + at(0, 1);
    const double far_x = at(-2, 0) + at(2, 0), far_y = at(0, -2) + at(0, 2);

    const size_t here = mosaic.colour(x, y);
    Colour eighths;
    eighths[here] = 8 * own;
    if (here == 1) {
        eighths[mosaic.colour(x + 1, y)] = 5 * own + 4 * near_x - corners - far_x + far_y / 2;
        eighths[mosaic.colour(x, y + 1)] = 5 * own + 4 * near_y - corners - far_y + far_x / 2;
    } else {
        eighths[1] = 4 * own + 2 * (near_x + near_y) - (far_x + far_y);
        eighths[2 - here] = 6 * own + 2 * corners - 1.5 * (far_x + far_y);
    }
    return {eighths[0] / 8, eighths[1] / 8, eighths[2] / 8};
}

struct WeightedMean {
    void add(double value, double distance)
    {
        sum += value / distance;
        weights += 1 / distance;
    }
    double result() const { return sum / weights; }

    double sum = 0, weights = 0;
};

double green_from_sides(const Mosaic &mosaic, int x, int y)
{
    if (mosaic.colour(x, y) == 1)
        return mosaic.at(x, y);
    WeightedMean green;
    for (int side = 0; side < 4; side++) {
        const int sign = side < 2 ? 1 : -1;
        const auto p = [&](int i, int j) {
            return side % 2 ? mosaic.at(x + sign * i, y + j) : mosaic.at(x + j, y + sign * i);
        };
        const auto step = [&](int j) { return std::abs(p(2, j) - p(0, j)); };
        green.add(p(1, 0) + (p(0, 0) - p(2, 0)) / 2,
                  1.0 / 64 + std::abs(p(1, 0) - p(-1, 0)) + step(0) + (step(-1) + step(1)) / 2);
    }
    return green.result();
}

Colour directional_demosaic(const Mosaic &mosaic, int x, int y)
{
    const double green = green_from_sides(mosaic, x, y);
    std::array<WeightedMean, 3> differences;
    for (int row = y - 1; row <= y + 1; row++) {
        for (int column = x - 1; column <= x + 1; column++) {
            const double its_green = green_from_sides(mosaic, column, row);
            differences[mosaic.colour(column, row)].add(mosaic.at(column, row) - its_green,
                                                        1.0 / 16 + std::abs(its_green - green));
        }
    }
    return {green + differences[0].result(), green, green + differences[2].result()};
}

double above_black(double code, const std::string &format, const Settings &settings)
{
    const double black = settings.number("black-level", 0), white = settings.number("white-level", 0);
    return (code - black) / ((white > 0 ? white : (1 << bayer_depth(format)) - 1) - black);
}

// The first pixels of the cells that are measured along one axis.
std::vector<int> grid_places(int start, int length)
{
    const int first = (start + 1) / 2, cells = (start + length) / 2 - first, count = std::min(cells, 64);
    std::vector<int> places(std::max(count, 0));
    for (int i = 0; i < count; i++)
        places[i] = 2 * (first + static_cast<int>((i + 0.5) * cells / count));
    return places;
}

} // namespace

std::vector<double> reference_gray_world(const Plane &raw, const std::string &format, const Rectangle &part,
                                         const Settings &settings)
{
    std::array<std::vector<double>, 3> samples;
    for (const int y : grid_places(part.y, part.height)) {
        for (const int x : grid_places(part.x, part.width)) {
            const auto at = [&](int i) { return above_black(raw.at(x + i % 2, y + i / 2), format, settings); };
            for (int i = 0; i < 4 && std::max({at(0), at(1), at(2), at(3)}) <= 15.0 / 16; i++)
                samples[filter_colour(format, i % 2, i / 2)].push_back(at(i));
        }
    }
    Colour means = {};
    for (size_t c = 0; c < 3; c++)
        for (const double value : samples[c])
            means[c] += value / samples[c].size();
    if (std::ranges::min(means) <= 1.0 / 1024)
        return {};
    const auto gain = [&](size_t c) { return std::min(8.0, std::ranges::max(means) / means[c]); };
    return {gain(0), gain(1), gain(2)};
}

Picture reference_demosaic(const Plane &raw, const std::string &format, const Settings &settings)
{
    std::vector<double> gains = settings.numbers("white-balance", {1, 1, 1});
    if (settings.text("white-balance-mode", "manual") == "gray-world") {
        const std::vector<double> measured = reference_gray_world(raw, format, {0, 0, raw.width, raw.height}, settings);
        std::transform(measured.begin(), measured.end(), gains.begin(), gains.begin(), std::multiplies());
    }
    Mosaic mosaic = {raw, format};
    for (int y = 0; y < raw.height; y++)
        for (int x = 0; x < raw.width; x++)
            mosaic.values.at(x, y) =
                std::clamp(above_black(raw.at(x, y), format, settings) * gains[mosaic.colour(x, y)], 0.0, 1.0);

    const auto demosaic = settings.text("demosaic", "linear") == "linear" ? linear_demosaic : directional_demosaic;
    const std::vector<double> matrix = settings.numbers("color-matrix", {1, 0, 0, 0, 1, 0, 0, 0, 1});
    const std::string curve = settings.text("raw-transfer", "none");
    const GstVideoTransferFunction transfer = curve == "srgb"    ? GST_VIDEO_TRANSFER_SRGB
                                              : curve == "bt709" ? GST_VIDEO_TRANSFER_BT709
                                                                 : GST_VIDEO_TRANSFER_GAMMA10;
    Picture rgb(video_info(video_caps("RGB", raw.width, raw.height)));
    if (curve != "none")
        rgb.info.colorimetry.transfer = transfer;
    for (int y = 0; y < raw.height; y++) {
        for (int x = 0; x < raw.width; x++) {
            const Colour sensor = demosaic(mosaic, x, y);
            for (size_t c = 0; c < 3; c++) {
                double light = 0;
                for (size_t k = 0; k < 3; k++)
                    light += matrix[3 * c + k] * std::clamp(sensor[k], 0.0, 1.0);
                rgb[c].at(x, y) = 255 * gst_video_transfer_function_encode(transfer, std::clamp(light, 0.0, 1.0));
            }
        }
    }
    return rgb;
}

} // namespace support
