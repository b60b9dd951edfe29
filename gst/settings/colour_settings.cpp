// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/colour_settings.hpp"

#include "image/cube_file.hpp"
#include "image/tone_map.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// The last entry is what white becomes. No look takes that as far as the smallest scale of codes would.
bool holds_codes(const Lut &lut)
{
    constexpr float least_white_code = 100;
    const auto last = lut.entries.end() - Lut::floats_per_entry;
    return *std::min_element(last, last + 3) >= least_white_code;
}

} // namespace

void install_colour_properties(const PropertyInstaller &add)
{
    using Self = ColourSettings;
    add(&Self::tone_mapping,
        {"tone-mapping", "Tone mapping", "Whether the signal is converted between SDR, PQ and HLG"},
        enum_type<ToneMapping>("GstClToneMapping",
                               {{ToneMapping::Auto, "auto", "If the caps differ. An output of 8 bits prefers SDR"},
                                {ToneMapping::Sdr, "sdr", "The same, and prefer SDR caps at any depth"},
                                {ToneMapping::None, "none", "Never"}}));
    add(&Self::lut_location,
        {"lut-location", "LUT file", "A .cube file, 1D or 3D, for the output's R'G'B'. It applies before the balance"});
    add(&Self::brightness, {"brightness", "Brightness", "Added to luma, as in videobalance", controllable}, -1, 1);
    add(&Self::contrast, {"contrast", "Contrast", "Multiplies luma, as in videobalance", controllable}, 0, 2);
    add(&Self::hue, {"hue", "Hue", "Rotates chroma by this many half turns, as in videobalance", controllable}, -1, 1);
    add(&Self::saturation, {"saturation", "Saturation", "Multiplies chroma, as in videobalance", controllable}, 0, 2);
    add(&Self::weight_by_alpha,
        {"weight-by-alpha", "Weight by alpha", "Let transparent pixels lend no color to their neighbours"});
}

void ColourSettings::add_colour(Job &job) const
{
    ColourOptions &colour = job.options.colour;
    colour.allows_tone_mapping = tone_mapping != ToneMapping::None;
    colour.lut = lut_location.contents("lut-location", ".cube", read_cube_file);
    if (colour.lut && !colour.lut->idle_keywords.empty())
        job.warnings.push_back(concat("The file in lut-location has ", join(colour.lut->idle_keywords, " and "),
                                      ", which has no effect. Export the LUT for full range, with one input range for "
                                      "each table that it has."));
    if (colour.lut && holds_codes(*colour.lut))
        job.warnings.emplace_back("The file in lut-location ends in values far above 1, which is white here. If they "
                                  "are codes, export the LUT with values from 0 to 1.");
    colour.balance = {brightness, contrast, hue, saturation};
    colour.weights_by_alpha = weight_by_alpha;
    job.tone_mapping = tone_mapping;
}

void ColourSettings::review_colour(Job &job, const FrameFormat &input, const FrameFormat &output)
{
    if (job.tone_mapping == ToneMapping::Sdr && is_hdr(input.picture.colorimetry.transfer) &&
        is_hdr(output.picture.colorimetry.transfer))
        job.warnings.emplace_back("tone-mapping=sdr has no effect, because the output has to stay HDR. Let downstream "
                                  "take colorimetry=bt709, and use clconvertscale in place of clscale.");
}

} // namespace gstcl
