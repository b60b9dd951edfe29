// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/tone_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gstcl {
namespace {

// In cd/m². HLG is made for a display of the usual peak, and most PQ is mastered on one.
constexpr double usual_peak = 1000;
constexpr double highest_pq = 10000;

double light_of_pq(double signal)
{
    return gst_video_transfer_function_decode(GST_VIDEO_TRANSFER_SMPTE2084, signal) * highest_pq /
           ToneMap::reference_white;
}

double pq_of_light(double light)
{
    return gst_video_transfer_function_encode(GST_VIDEO_TRANSFER_SMPTE2084,
                                              light * ToneMap::reference_white / highest_pq);
}

double weighted_sum(const std::array<double, 4> &weights, const std::array<double, 4> &colour)
{
    return std::inner_product(weights.begin(), weights.begin() + 3, colour.begin(), 0.0);
}

// In cd/m².
double display_peak(GstVideoTransferFunction transfer)
{
    return transfer == GST_VIDEO_TRANSFER_SMPTE2084 ? highest_pq
           : is_hdr(transfer)                       ? usual_peak
                                                    : ToneMap::reference_white;
}

// As a share of the display's peak.
std::array<double, 4> displayed_light(std::array<double, 4> colour, GstVideoTransferFunction transfer)
{
    for (int c = 0; c < 3; c++)
        colour[c] = light_of_signal(transfer, std::clamp(colour[c], 0.0, 1.0));
    return transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 ? with_system_gamma(colour, hlg_system_gamma) : colour;
}

ColourMatrix gain_of(double factor)
{
    return {{{{factor, 0, 0, 0}, {0, factor, 0, 0}, {0, 0, factor, 0}}}};
}

// Video's transfer functions, such as BT.709's, describe a camera. The display that goes with them is BT.1886's, with a
// gamma of 2.4.
double display_gamma(GstVideoTransferFunction transfer)
{
    switch (transfer) {
    case GST_VIDEO_TRANSFER_GAMMA10:
        return 1;
    case GST_VIDEO_TRANSFER_GAMMA18:
        return 1.8;
    case GST_VIDEO_TRANSFER_GAMMA20:
        return 2;
    case GST_VIDEO_TRANSFER_GAMMA22:
    case GST_VIDEO_TRANSFER_ADOBERGB:
        return 2.2;
    case GST_VIDEO_TRANSFER_GAMMA28:
        return 2.8;
    default:
        return 2.4;
    }
}

DisplayCurve display_curve(GstVideoTransferFunction transfer)
{
    if (transfer == GST_VIDEO_TRANSFER_SRGB)
        return {.exponent = 1 / 2.4, .scale = 1.055, .offset = 0.055, .toe = 0.0031308, .slope = 12.92};
    // A real display's black, as a share of its white. With 0 the curve would be infinitely steep there.
    constexpr double black = 0.001;
    const double exponent = 1 / display_gamma(transfer);
    const double span = 1 - std::pow(black, exponent);
    return {exponent, black / (1 - black), std::pow(1 - black, exponent) / span, (1 - span) / span};
}

} // namespace

bool is_hdr(GstVideoTransferFunction transfer)
{
    return transfer == GST_VIDEO_TRANSFER_SMPTE2084 || transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

double DisplayCurve::signal_of(double light) const
{
    return light < toe ? slope * light : scale * std::pow(light + lift, exponent) - offset;
}

double DisplayCurve::light_of(double signal) const
{
    return signal < slope * toe ? signal / slope
                                : std::max(std::pow((signal + offset) / scale, 1 / exponent) - lift, 0.0);
}

double light_of_signal(GstVideoTransferFunction transfer, double signal)
{
    return is_hdr(transfer) ? gst_video_transfer_function_decode(transfer, signal)
                            : display_curve(transfer).light_of(signal);
}

std::array<double, 4> with_system_gamma(std::array<double, 4> colour, double gamma)
{
    for (int c = 0; c < 3; c++)
        colour[c] = std::clamp(colour[c], 0.0, 1.0);
    const double luminance = weighted_sum({0.2627, 0.6780, 0.0593}, colour);
    return gain_of(luminance > 0 ? std::pow(luminance, gamma - 1) : 0).apply(colour);
}

ToHdr::ToHdr(const GstVideoColorimetry &from, const GstVideoColorimetry &to)
    : from(from.transfer), to(to.transfer),
      between_displays(between_primaries(from.primaries, to.primaries)
                           .after(gain_of(display_peak(from.transfer) / display_peak(to.transfer))))
{
}

std::array<double, 4> ToHdr::apply(std::array<double, 4> colour) const
{
    colour = between_displays.apply(displayed_light(colour, from));
    if (to == GST_VIDEO_TRANSFER_ARIB_STD_B67)
        colour = with_system_gamma(colour, 1 / hlg_system_gamma);
    for (int c = 0; c < 3; c++)
        colour[c] = gst_video_transfer_function_encode(to, std::clamp(colour[c], 0.0, 1.0));
    return colour;
}

ToneMap::ToneMap(const Picture &hdr, const Picture &sdr)
    : is_hlg(hdr.colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67),
      peak(
          std::clamp(is_hlg || hdr.peak_luminance == 0 ? usual_peak : hdr.peak_luminance, reference_white, highest_pq) /
          reference_white),
      white_signal(pq_of_light(1)), peak_signal(pq_of_light(peak)), display(display_curve(sdr.colorimetry.transfer))
{
    const double shoulder = 1.5 * (peak_signal - white_signal);
    knee = light_of_pq(peak_signal - shoulder);
    bend = shoulder > 0 ? 1 / (3 * shoulder * shoulder) : 0;
    // Gray formats have no primaries.
    const auto known = [](GstVideoColorPrimaries primaries) {
        return primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN ? GST_VIDEO_COLOR_PRIMARIES_BT709 : primaries;
    };
    primaries = between_primaries(hdr.colorimetry.primaries, known(sdr.colorimetry.primaries));
    luminances = rgb_to_xyz(known(sdr.colorimetry.primaries)).rows[1];
}

double ToneMap::compress(double light) const
{
    if (light <= knee)
        return light;
    return light_of_pq(white_signal - bend * std::pow(peak_signal - pq_of_light(std::min(light, peak)), 3));
}

std::array<double, 4> ToneMap::apply(std::array<double, 4> colour) const
{
    const GstVideoTransferFunction transfer = is_hlg ? GST_VIDEO_TRANSFER_ARIB_STD_B67 : GST_VIDEO_TRANSFER_SMPTE2084;
    colour =
        primaries.after(gain_of(display_peak(transfer) / reference_white)).apply(displayed_light(colour, transfer));
    // A colour outside the gamut moves towards the gray of its luminance until no component is negative.
    const double gray = std::max(weighted_sum(luminances, colour), 0.0);
    const auto [dimmest, brightest] = std::minmax({colour[0], colour[1], colour[2]});
    const double purity = dimmest < 0 ? gray / (gray - dimmest) : 1;
    // All three components get the gain that the curve gives to the brightest, which keeps the hue.
    const double top = std::max(std::lerp(gray, brightest, purity), knee);
    const double gain = compress(top) / top;
    for (int c = 0; c < 3; c++)
        colour[c] = display.signal_of(std::clamp(std::lerp(gray, colour[c], purity) * gain, 0.0, 1.0));
    return colour;
}

} // namespace gstcl
