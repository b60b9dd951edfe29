// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/raw_settings.hpp"

#include "support/error.hpp"
#include "support/owned.hpp"

#include <algorithm>
#include <cmath>

namespace gstcl {
namespace {

constexpr int fewest_input_bits = 9;

std::array<double, 3> gains_in(const Numbers &gains)
{
    if (gains.size() != 3)
        throw Error(Error::Kind::Settings, "white-balance has the length ", gains.size(),
                    ". Give it 3 values, as in <1.8,1.0,1.5>.");
    if (!std::ranges::all_of(gains, [](double gain) { return gain >= 0 && std::isfinite(gain); }))
        throw Error(Error::Kind::Settings,
                    "white-balance has a negative gain, or one that is no number. Give it values from 0 up.");
    return {gains[0], gains[1], gains[2]};
}

ColourMatrix colour_matrix_in(const Numbers &numbers)
{
    // A real matrix has factors of a few units at most. Some tuning files give them in fixed point, as hundreds, and
    // those are refused.
    constexpr double largest_factor = 32;
    ColourMatrix matrix;
    if (numbers.empty())
        return matrix;
    if (numbers.size() != 9)
        throw Error(Error::Kind::Settings, "color-matrix has the length ", numbers.size(),
                    ". Give it 9 values by rows, as in <1.6,-0.4,-0.2,-0.3,1.5,-0.2,0.0,-0.5,1.5>.");
    if (!std::ranges::all_of(numbers, [](double factor) { return std::abs(factor) <= largest_factor; }))
        throw Error(Error::Kind::Settings, "color-matrix has a value beyond ", largest_factor,
                    ", or one that is no number. Scale it so that each row adds up to about 1.");
    for (size_t i = 0; i < numbers.size(); i++)
        matrix.rows[i / 3][i % 3] = numbers[i];
    return matrix;
}

} // namespace

void install_raw_properties(const PropertyInstaller &add)
{
    using Self = RawSettings;
    add(&Self::input_bits,
        {"input-bits", "Input bits",
         "The bits in use at the low end of a 16-bit gray or Bayer sample, from 9 up. 0: as the caps say"},
        0, 16);
    add(&Self::black_level, {"black-level", "Black level", "The raw value of black in Bayer input", controllable}, 0,
        G_MAXUINT16);
    add(&Self::white_level,
        {"white-level", "White level",
         "The raw value at which the sensor of Bayer input saturates. 0: the largest code", controllable},
        0, G_MAXUINT16);
    add(&Self::white_balance_mode,
        {"white-balance-mode", "White balance mode", "Where the gains for Bayer input come from"},
        enum_type<WhiteBalance>("GstClWhiteBalanceMode",
                                {{WhiteBalance::Manual, "manual", "white-balance alone"},
                                 {WhiteBalance::GrayWorld, "gray-world",
                                  "Follow the scene smoothly so that its mean is gray, then apply white-balance"}}));
    add(&Self::white_balance, {"white-balance", "White balance",
                               "The gains of red, green and blue in Bayer input; <1.0,1.0,1.0> by default"});
    add(&Self::demosaic, {"demosaic", "Demosaic", "How the missing colors of Bayer input are filled in"},
        enum_type<Demosaic>("GstClDemosaic", {{Demosaic::Linear, "linear", "Gradient-corrected linear filters"},
                                              {Demosaic::Directional, "directional",
                                               "Along edges: sharper and with less false color, but slower"}}));
    add(&Self::color_matrix, {"color-matrix", "Color matrix",
                              "Nine numbers by rows, applied to the linear RGB of Bayer input after white balance; the "
                              "identity by default"});
    add(&Self::raw_transfer, {"raw-transfer", "Raw transfer", "The curve that encodes the linear RGB of Bayer input"},
        enum_type<RawTransfer>("GstClRawTransfer", {{RawTransfer::None, "none", "Leave the values as they are"},
                                                    {RawTransfer::Srgb, "srgb", "sRGB, for screens and models"},
                                                    {RawTransfer::Bt709, "bt709", "BT.709, for video"}}));
}

void RawSettings::add_raw_options(Job &job) const
{
    if (input_bits != 0 && input_bits < fewest_input_bits)
        throw Error(Error::Kind::Settings, "input-bits=", input_bits, " cannot be honoured. Set it from ",
                    fewest_input_bits, " to 16, or to 0 for what the caps say.");
    job.input_bits = input_bits;
    job.options.raw = {
        black_level, white_level, white_balance_mode, gains_in(white_balance), demosaic, colour_matrix_in(color_matrix),
        raw_transfer};
}

void RawSettings::review_raw_options(Job &job, const FrameFormat &input) const
{
    const PixelFormat &format = input.picture.format;
    if (input_bits != 0 && !format.holds_sensor_words())
        job.warnings.push_back(
            concat("input-bits applies only to gray and Bayer samples in 16-bit words, and the input is ", format.name,
                   ". Leave it at 0."));
    const RawOptions &raw = job.options.raw;
    // Tuning files give gains in fixed point, with 256 or 1024 for 1.
    constexpr double largest_likely_gain = 64;
    if (format.bayer && std::ranges::min(raw.gains) > largest_likely_gain)
        job.warnings.emplace_back("white-balance has gains so large that nearly everything is white. They are plain "
                                  "factors: divide all three by green's.");
    if (format.bayer)
        return;
    const RawOptions plain;
    for (const auto &[name, is_set] : {std::pair("black-level", raw.black != plain.black),
                                       {"white-level", raw.white != plain.white},
                                       {"white-balance-mode", raw.white_balance != plain.white_balance},
                                       {"white-balance", raw.gains != plain.gains},
                                       {"demosaic", raw.demosaic != plain.demosaic},
                                       {"color-matrix", raw.matrix.rows != plain.matrix.rows},
                                       {"raw-transfer", raw.transfer != plain.transfer}})
        if (is_set)
            job.warnings.push_back(concat(name, " applies only to video/x-bayer, and the input is ", format.name,
                                          ". Leave it at its default."));
}

std::optional<std::string> developed_colorimetry(const Picture &input, const Options &options)
{
    if (!input.format.bayer)
        return std::nullopt;
    GstVideoColorimetry colorimetry = input.colorimetry;
    if (options.raw.transfer != RawTransfer::None) {
        colorimetry.transfer = transfer_function(options.raw.transfer);
        return take_string(gst_video_colorimetry_to_string(&colorimetry));
    }
    // Whoever asks to remap a sensor's linear values wants them encoded.
    if (options.colour.linear_light && colorimetry.transfer == GST_VIDEO_TRANSFER_GAMMA10)
        return "";
    return std::nullopt;
}

} // namespace gstcl
