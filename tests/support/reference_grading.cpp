// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/reference_grading.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

namespace support {
namespace {

constexpr double white_nits = 203;
constexpr double pq_m1 = 2610.0 / 16384, pq_m2 = 2523.0 / 32;
constexpr double pq_c1 = 3424.0 / 4096, pq_c2 = 2413.0 / 128, pq_c3 = 2392.0 / 128;

double nits_of_pq(double signal)
{
    const double root = std::pow(signal, 1 / pq_m2);
    return 10000 * std::pow(std::max(root - pq_c1, 0.0) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
}

double pq_of_nits(double nits)
{
    const double root = std::pow(nits / 10000, pq_m1);
    return std::pow((pq_c1 + pq_c2 * root) / (1 + pq_c3 * root), pq_m2);
}

Colour nits_of(Colour rgb, bool is_hlg)
{
    const double a = 0.17883277, b = 1 - 4 * a, c = 0.5 - a * std::log(4 * a);
    for (double &value : rgb) {
        value = std::clamp(value, 0.0, 1.0);
        value = !is_hlg ? nits_of_pq(value) : value <= 0.5 ? value * value / 3 : (std::exp((value - c) / a) + b) / 12;
    }
    const double scene_luminance = 0.2627 * rgb[0] + 0.6780 * rgb[1] + 0.0593 * rgb[2];
    for (double &value : rgb)
        value *= is_hlg ? 1000 * std::pow(scene_luminance, 1.2 - 1) : 1;
    return rgb;
}

// BT.2390's Hermite spline, in that report's own terms.
double eetf(double nits, double peak)
{
    const double top = pq_of_nits(peak), e1 = std::min(pq_of_nits(nits) / top, 1.0);
    const double max_lum = pq_of_nits(white_nits) / top, ks = 1.5 * max_lum - 0.5;
    if (e1 <= ks)
        return std::min(nits, peak);
    const double t = (e1 - ks) / (1 - ks), t2 = t * t, t3 = t2 * t;
    return nits_of_pq(top * ((2 * t3 - 3 * t2 + 1) * ks + (t3 - 2 * t2 + t) * (1 - ks) + (3 * t2 - 2 * t3) * max_lum));
}

double sdr_signal(double light, GstVideoTransferFunction transfer)
{
    if (transfer == GST_VIDEO_TRANSFER_SRGB)
        return gst_video_transfer_function_encode(transfer, light);
    const std::map<int, double> gammas = {{GST_VIDEO_TRANSFER_GAMMA10, 1},   {GST_VIDEO_TRANSFER_GAMMA18, 1.8},
                                          {GST_VIDEO_TRANSFER_GAMMA20, 2},   {GST_VIDEO_TRANSFER_GAMMA22, 2.2},
                                          {GST_VIDEO_TRANSFER_GAMMA28, 2.8}, {GST_VIDEO_TRANSFER_ADOBERGB, 2.2}};
    const auto root = [&](double value) {
        return std::pow(value, 1 / (gammas.contains(transfer) ? gammas.at(transfer) : 2.4));
    };
    return (root(0.001 + 0.999 * light) - root(0.001)) / (1 - root(0.001));
}

bool is_pq_or_hlg(const ColourSpace &space)
{
    return space.colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
           space.colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

// BT.2408: SDR's display is BT.1886's, or sRGB's, with its white at 203 cd/m². That light goes to the HDR display.
Colour hdr_signal(const Colour &signal, const GstVideoColorimetry &from, const GstVideoColorimetry &to)
{
    Colour nits = nits_of(signal, from.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67);
    const bool is_sdr =
        from.transfer != GST_VIDEO_TRANSFER_ARIB_STD_B67 && from.transfer != GST_VIDEO_TRANSFER_SMPTE2084;
    for (size_t c = 0; c < 3 && is_sdr; c++) {
        double low = 0, high = 1;
        for (int halving = 0; halving < 50; halving++)
            (sdr_signal((low + high) / 2, from.transfer) < signal[c] ? low : high) = (low + high) / 2;
        nits[c] = white_nits * low;
    }
    nits = PrimariesMatrix(from.primaries, to.primaries)(nits);
    const bool to_hlg = to.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
    for (double &value : nits)
        value = std::clamp(value, 0.0, to_hlg ? 1000.0 : 10000.0);
    const double luminance = (0.2627 * nits[0] + 0.6780 * nits[1] + 0.0593 * nits[2]) / 1000;
    for (double &value : nits) {
        const double scene = value > 0 ? std::min(1.0, value / 1000 * std::pow(luminance, (1 - 1.2) / 1.2)) : 0;
        value = to_hlg ? gst_video_transfer_function_encode(to.transfer, scene) : pq_of_nits(value);
    }
    return nits;
}

struct LutTable {
    int size = 0;
    Colour low = {0, 0, 0}, high = {1, 1, 1};
    std::vector<Colour> entries;

    Colour places_of(Colour rgb) const
    {
        for (size_t c = 0; c < 3; c++)
            rgb[c] = std::clamp((rgb[c] - low[c]) / (high[c] - low[c]), 0.0, 1.0) * (size - 1);
        return rgb;
    }
};

// The curves and the cube.
std::array<LutTable, 2> read_tidy_lut(const std::string &path)
{
    std::array<LutTable, 2> tables;
    auto &[curves, cube] = tables;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        std::string keyword;
        if (g_ascii_isalpha(line[0]))
            words >> keyword;
        Colour numbers = {};
        words >> numbers[0] >> numbers[1] >> numbers[2];
        LutTable &named =
            keyword.starts_with("LUT_3D") || (keyword.starts_with("DOMAIN") && curves.size == 0) ? cube : curves;
        if (keyword.empty()) {
            (std::ssize(curves.entries) < curves.size ? curves : cube).entries.push_back(numbers);
        } else if (keyword.ends_with("SIZE")) {
            named.size = static_cast<int>(numbers[0]);
        } else if (keyword.ends_with("RANGE")) {
            named.low.fill(numbers[0]);
            named.high.fill(numbers[1]);
        } else {
            (keyword == "DOMAIN_MIN" ? named.low : named.high) = numbers;
        }
    }
    return tables;
}

Colour along_curves(const LutTable &curves, const Colour &rgb)
{
    Colour result = curves.places_of(rgb);
    for (size_t c = 0; c < 3; c++) {
        const double below = std::floor(result[c]);
        result[c] =
            std::lerp(curves.entries.at(below)[c], curves.entries.at(std::ceil(result[c]))[c], result[c] - below);
    }
    return result;
}

// A corner's weight is by how much the least share among its high axes exceeds the greatest among its low ones.
Colour within_cube(const LutTable &cube, const Colour &rgb)
{
    const Colour places = cube.places_of(rgb);
    Colour sum = {};
    for (int corner = 0; corner < 8; corner++) {
        double least = 1, greatest = 0, index = 0;
        for (int c = 2; c >= 0; c--) {
            const double share = places[c] - std::floor(places[c]);
            const int is_high = corner >> c & 1;
            least = is_high ? std::min(least, share) : least;
            greatest = is_high ? greatest : std::max(greatest, share);
            index = index * cube.size + std::floor(places[c]) + is_high;
        }
        for (size_t c = 0; c < 3 && least > greatest; c++)
            sum[c] += (least - greatest) * cube.entries.at(index)[c];
    }
    return sum;
}

} // namespace

ColourMap reference_tone_map(const ColourSpace &from, const ColourSpace &to, const Settings &settings)
{
    if (settings.text("tone-mapping", "auto") == "none" || from.colorimetry.transfer == to.colorimetry.transfer)
        return {};
    if (is_pq_or_hlg(to))
        return [=](const Colour &signal) { return hdr_signal(signal, from.colorimetry, to.colorimetry); };
    if (!is_pq_or_hlg(from))
        return {};
    const bool is_hlg = from.colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
    const double peak = is_hlg ? 1000 : std::max(settings.number("peak", 1000), white_nits);
    const bool has_primaries = to.colorimetry.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN;
    const GstVideoColorPrimaries gamut = has_primaries ? to.colorimetry.primaries : GST_VIDEO_COLOR_PRIMARIES_BT709;
    const PrimariesMatrix primaries(from.colorimetry.primaries, gamut);
    const Colour weights = luminances_of(gamut);
    return [=, transfer = to.colorimetry.transfer](const Colour &signal) {
        Colour rgb = primaries(nits_of(signal, is_hlg));
        const double gray = weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2];
        if (const double least = std::ranges::min(rgb); least < 0)
            for (double &value : rgb)
                value = gray * (value - least) / (gray - least);
        const double greatest = std::ranges::max(rgb);
        const double gain = greatest > 0 ? eetf(greatest, peak) / greatest / white_nits : 0;
        for (double &value : rgb)
            value = sdr_signal(value * gain, transfer);
        return rgb;
    };
}

ColourMap reference_grading(const ColourSpace &from, const ColourSpace &to, const Settings &settings)
{
    using Model = ColourSpace::Model;
    ColourSpace ycbcr = to.model == Model::yuv || (to.model == Model::gray && from.model != Model::yuv) ? to : from;
    ycbcr.model = Model::yuv;
    const double brightness = settings.number("brightness", 0), contrast = settings.number("contrast", 1);
    const double angle = settings.number("hue", 0) * G_PI, saturation = settings.number("saturation", 1);
    const bool is_neutral = brightness == 0 && contrast == 1 && angle == 0 && saturation == 1;
    return [=, tables = read_tidy_lut(settings.text("lut-location", ""))](Colour rgb) {
        rgb = tables[0].size > 0 ? along_curves(tables[0], rgb) : rgb;
        rgb = tables[1].size > 0 ? within_cube(tables[1], rgb) : rgb;
        if (is_neutral)
            return rgb;
        const auto [y, cb, cr] = ycbcr.from_rgb(rgb);
        return ycbcr.to_rgb({y * contrast + brightness * 255 / 219,
                             saturation * (cb * std::cos(angle) + cr * std::sin(angle)),
                             saturation * (cr * std::cos(angle) - cb * std::sin(angle))});
    };
}

} // namespace support
