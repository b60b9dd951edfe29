// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/converter_settings.hpp"

#include "settings/converter_config.hpp"
#include "support/text.hpp"

namespace gstcl {
namespace {

using Self = ConverterSettings;

Method method_of(GstVideoResamplerMethod resampler, ConverterConfig &config)
{
    switch (resampler) {
    case GST_VIDEO_RESAMPLER_METHOD_NEAREST:
        return Method::Nearest;
    case GST_VIDEO_RESAMPLER_METHOD_LINEAR:
        return config.accept(GST_VIDEO_RESAMPLER_OPT_MAX_TAPS, "2") ? Method::Bilinear : Method::Bilinear2;
    case GST_VIDEO_RESAMPLER_METHOD_SINC:
        return config.accept(GST_VIDEO_RESAMPLER_OPT_MAX_TAPS, "4") ? Method::FourTap : Method::Sinc;
    case GST_VIDEO_RESAMPLER_METHOD_LANCZOS:
        return Method::Lanczos;
    default:
        return Method::Mitchell;
    }
}

// A key of converter-config overrides the property of the same meaning.
template <typename Enum>
Enum overridden(Enum property, ConverterConfig &config, const char *key, GType type)
{
    return config.choice<Enum>(key, type).value_or(property);
}

void read_filtering(const Self &self, ConverterConfig &config, Filtering &filtering)
{
    if (const auto resampler = config.choice<GstVideoResamplerMethod>(GST_VIDEO_CONVERTER_OPT_RESAMPLER_METHOD,
                                                                      GST_TYPE_VIDEO_RESAMPLER_METHOD))
        filtering.method = method_of(*resampler, config);
    filtering.chroma_resampler =
        overridden(self.chroma_resampler, config, GST_VIDEO_CONVERTER_OPT_CHROMA_RESAMPLER_METHOD,
                   GST_TYPE_VIDEO_RESAMPLER_METHOD);
    filtering.chroma_mode =
        overridden(self.chroma_mode, config, GST_VIDEO_CONVERTER_OPT_CHROMA_MODE, GST_TYPE_VIDEO_CHROMA_MODE);
    filtering.sharpness = config.number(GST_VIDEO_RESAMPLER_OPT_SHARPNESS, 0.5, 1.5).value_or(self.sharpness);
    filtering.sharpen = config.number(GST_VIDEO_RESAMPLER_OPT_SHARPEN, 0.0, 1.0).value_or(self.sharpen);
    filtering.envelope = config.number(GST_VIDEO_RESAMPLER_OPT_ENVELOPE, 1.0, 5.0).value_or(self.envelope);
    const auto b = config.number(GST_VIDEO_RESAMPLER_OPT_CUBIC_B, 0.0, 2.0);
    const auto c = config.number(GST_VIDEO_RESAMPLER_OPT_CUBIC_C, 0.0, 2.0);
    if (b || c)
        filtering.cubic = Cubic{b.value_or(1.0 / 3), c.value_or(1.0 / 3)};
}

void read_colour(const Self &self, ConverterConfig &config, ColourOptions &colour)
{
    colour.matrix_mode =
        overridden(self.matrix_mode, config, GST_VIDEO_CONVERTER_OPT_MATRIX_MODE, GST_TYPE_VIDEO_MATRIX_MODE);
    colour.converts_primaries = overridden(self.primaries_mode, config, GST_VIDEO_CONVERTER_OPT_PRIMARIES_MODE,
                                           GST_TYPE_VIDEO_PRIMARIES_MODE) != GST_VIDEO_PRIMARIES_MODE_NONE;
    colour.linear_light = overridden(self.gamma_mode, config, GST_VIDEO_CONVERTER_OPT_GAMMA_MODE,
                                     GST_TYPE_VIDEO_GAMMA_MODE) == GST_VIDEO_GAMMA_MODE_REMAP ||
                          self.gamma_decode;
    colour.alpha_mode =
        overridden(self.alpha_mode, config, GST_VIDEO_CONVERTER_OPT_ALPHA_MODE, GST_TYPE_VIDEO_ALPHA_MODE);
    colour.alpha_value = config.number(GST_VIDEO_CONVERTER_OPT_ALPHA_VALUE, 0.0, 1.0).value_or(self.alpha_value);
}

ConfigRect rect_in(ConverterConfig &config, const char *x, const char *y, const char *width, const char *height)
{
    const auto side = [&](const char *key) { return config.number(key, 0, G_MAXINT); };
    return {side(x), side(y), side(width), side(height)};
}

} // namespace

void install_converter_properties(const PropertyInstaller &add)
{
    install_picture_properties(add);
    add(&Self::add_borders,
        {"add-borders", "Add borders", "With fit=auto, add bars where they are needed to keep the display aspect"});
    add(&Self::sharpness,
        {"sharpness", "Sharpness", "Above 1 narrows, and below 1 widens, the filters that widen when reducing",
         controllable},
        0.5, 1.5);
    add(&Self::sharpen, {"sharpen", "Sharpen", "Extra sharpening of the lanczos method", controllable}, 0, 1);
    add(&Self::envelope, {"envelope", "Envelope", "The number of lobes of the lanczos and sinc methods", controllable},
        1, 5);
    add(&Self::dither, {"dither", "Dither", "Dither when bits are lost. Every method but none gives ordered dither"},
        EnumType<GstVideoDitherMethod>{GST_TYPE_VIDEO_DITHER_METHOD});
    add(&Self::dither_quantization,
        {"dither-quantization", "Dither quantization", "Dither to multiples of this power of two"}, 0, G_MAXUINT);
    add(&Self::chroma_resampler,
        {"chroma-resampler", "Chroma resampler",
         "The filter for subsampled chroma. With linear, resized chroma follows method"},
        EnumType<GstVideoResamplerMethod>{GST_TYPE_VIDEO_RESAMPLER_METHOD});
    add(&Self::chroma_mode,
        {"chroma-mode", "Chroma mode", "Which changes of subsampling are filtered; the others repeat or drop samples"},
        EnumType<GstVideoChromaMode>{GST_TYPE_VIDEO_CHROMA_MODE});
    add(&Self::alpha_mode, {"alpha-mode", "Alpha mode", "Copy alpha, set it to alpha-value, or multiply it by that"},
        EnumType<GstVideoAlphaMode>{GST_TYPE_VIDEO_ALPHA_MODE});
    add(&Self::alpha_value,
        {"alpha-value", "Alpha value", "The value for alpha-mode, and the alpha of an input without any", controllable},
        0, 1);
    add(&Self::matrix_mode, {"matrix-mode", "Matrix mode", "Which of the two color matrices apply"},
        EnumType<GstVideoMatrixMode>{GST_TYPE_VIDEO_MATRIX_MODE});
    add(&Self::gamma_mode,
        {"gamma-mode", "Gamma mode", "remap resizes in linear light and converts between transfer functions"},
        EnumType<GstVideoGammaMode>{GST_TYPE_VIDEO_GAMMA_MODE});
    add(&Self::gamma_decode, {"gamma-decode", "Gamma decode", "The same as gamma-mode=remap"});
    add(&Self::primaries_mode, {"primaries-mode", "Primaries mode", "Every mode but none converts between primaries"},
        EnumType<GstVideoPrimariesMode>{GST_TYPE_VIDEO_PRIMARIES_MODE});
    add(&Self::threads,
        {"n-threads", "Threads",
         "Has no effect, since the device does the work; it is here for pipelines written for videoconvert"},
        0, G_MAXUINT);
    install_converter_config(add);
}

void install_converter_config(const PropertyInstaller &add)
{
    add(&Self::config, {"converter-config", "Converter configuration",
                        "Options of GstVideoConverter, which override the properties. One that is not honoured warns"});
}

Framing ConverterSettings::framing() const
{
    Framing framing = PictureSettings::framing();
    if (fit == FitChoice::Auto && !add_borders)
        framing.fit = Fit::Stretch;
    return framing;
}

Job ConverterSettings::job(const Negotiated *earlier) const
{
    Job job = PictureSettings::job(earlier);
    ConverterConfig keys(config.get());
    Options &options = job.options;
    read_filtering(*this, keys, options.filtering);
    read_colour(*this, keys, options.colour);
    options.dither = overridden(dither, keys, GST_VIDEO_CONVERTER_OPT_DITHER_METHOD, GST_TYPE_VIDEO_DITHER_METHOD) !=
                     GST_VIDEO_DITHER_NONE;
    options.quantizer =
        keys.number(GST_VIDEO_CONVERTER_OPT_DITHER_QUANTIZATION, 0u, G_MAXUINT).value_or(dither_quantization);
    options.border_argb = keys.number(GST_VIDEO_CONVERTER_OPT_BORDER_ARGB, 0u, G_MAXUINT).value_or(border_argb);
    job.framing.source_rect = rect_in(keys, GST_VIDEO_CONVERTER_OPT_SRC_X, GST_VIDEO_CONVERTER_OPT_SRC_Y,
                                      GST_VIDEO_CONVERTER_OPT_SRC_WIDTH, GST_VIDEO_CONVERTER_OPT_SRC_HEIGHT);
    job.framing.target_rect = rect_in(keys, GST_VIDEO_CONVERTER_OPT_DEST_X, GST_VIDEO_CONVERTER_OPT_DEST_Y,
                                      GST_VIDEO_CONVERTER_OPT_DEST_WIDTH, GST_VIDEO_CONVERTER_OPT_DEST_HEIGHT);
    keys.accept(GST_VIDEO_CONVERTER_OPT_FILL_BORDER, "true");
    if (const auto unused = keys.unused_keys(); !unused.empty())
        job.warnings.push_back(
            concat("converter-config: not honouring ", join(unused, ", "), ". Remove that to silence this warning."));
    return job;
}

} // namespace gstcl
