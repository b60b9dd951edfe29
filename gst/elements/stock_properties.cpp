// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/stock_properties.hpp"

#include "support/error.hpp"
#include "support/owned.hpp"

#include <algorithm>
#include <set>

namespace gstcl {
namespace {

// Reads converter-config, and remembers which keys were of use.
class Config {
public:
    explicit Config(const GstStructure *structure) : structure_(structure) {}

    template <typename Enum>
    std::optional<Enum> choice(const char *key, GType type)
    {
        const auto text = text_of(key);
        GValue value = G_VALUE_INIT;
        if (text && !gst_value_deserialize(g_value_init(&value, type), text->c_str()))
            refuse(key, *text, concat("a value of ", g_type_name(type)));
        return text ? std::optional(static_cast<Enum>(g_value_get_enum(&value))) : std::nullopt;
    }

    template <typename Number>
    std::optional<Number> number(const char *key, Number least, Number most)
    {
        const auto text = text_of(key);
        if (!text)
            return std::nullopt;
        char *end = nullptr;
        const double parsed = g_ascii_strtod(text->c_str(), &end);
        if (text->empty() || *end != '\0' || !(parsed >= least && parsed <= most))
            refuse(key, *text, concat("a number from ", least, " to ", most));
        return static_cast<Number>(parsed);
    }

    // Counts a key as honoured if it has this value.
    bool accept(const char *key, const std::string &value)
    {
        const bool same = text_of(key) == value;
        if (!same)
            used_.erase(key);
        return same;
    }

    std::vector<std::string> unused_keys() const
    {
        std::vector<std::string> keys;
        for (int i = 0; structure_ && i < gst_structure_n_fields(structure_); i++)
            if (const char *key = gst_structure_nth_field_name(structure_, i); !used_.contains(key))
                keys.emplace_back(key);
        return keys;
    }

private:
    std::optional<std::string> text_of(const char *key)
    {
        const GValue *value = structure_ ? gst_structure_get_value(structure_, key) : nullptr;
        if (!value)
            return std::nullopt;
        used_.insert(key);
        return take_string(gst_value_serialize(value));
    }

    [[noreturn]] static void refuse(const char *key, const std::string &text, const std::string &expected)
    {
        throw Error(Error::Kind::Settings, "converter-config has ", key, "=", text, ". Give it ", expected, ".");
    }

    const GstStructure *structure_;
    std::set<std::string> used_;
};

Method method_of(GstVideoResamplerMethod resampler, Config &config)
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

void read_filtering(const Properties &properties, Config &config, Filtering &filtering)
{
    if (const auto resampler = config.choice<GstVideoResamplerMethod>(GST_VIDEO_CONVERTER_OPT_RESAMPLER_METHOD,
                                                                      GST_TYPE_VIDEO_RESAMPLER_METHOD))
        filtering.method = method_of(*resampler, config);
    filtering.chroma_resampler = config
                                     .choice<GstVideoResamplerMethod>(GST_VIDEO_CONVERTER_OPT_CHROMA_RESAMPLER_METHOD,
                                                                      GST_TYPE_VIDEO_RESAMPLER_METHOD)
                                     .value_or(properties.choice<GstVideoResamplerMethod>("chroma-resampler"));
    filtering.chroma_mode =
        config.choice<GstVideoChromaMode>(GST_VIDEO_CONVERTER_OPT_CHROMA_MODE, GST_TYPE_VIDEO_CHROMA_MODE)
            .value_or(properties.choice<GstVideoChromaMode>("chroma-mode"));
    filtering.sharpness =
        config.number(GST_VIDEO_RESAMPLER_OPT_SHARPNESS, 0.5, 1.5).value_or(properties.number("sharpness"));
    filtering.sharpen = config.number(GST_VIDEO_RESAMPLER_OPT_SHARPEN, 0.0, 1.0).value_or(properties.number("sharpen"));
    filtering.envelope =
        config.number(GST_VIDEO_RESAMPLER_OPT_ENVELOPE, 1.0, 5.0).value_or(properties.number("envelope"));
    const auto b = config.number(GST_VIDEO_RESAMPLER_OPT_CUBIC_B, 0.0, 2.0);
    const auto c = config.number(GST_VIDEO_RESAMPLER_OPT_CUBIC_C, 0.0, 2.0);
    if (b || c)
        filtering.cubic = Cubic{b.value_or(1.0 / 3), c.value_or(1.0 / 3)};
}

ColourOptions colour_options(const Properties &properties, Config &config)
{
    const auto mode = [&](auto initial, const char *key, const char *property) {
        using Enum = decltype(initial);
        return config.choice<Enum>(key, G_VALUE_TYPE(properties.value(property)))
            .value_or(properties.choice<Enum>(property));
    };
    return {
        .matrix_mode = mode(GstVideoMatrixMode{}, GST_VIDEO_CONVERTER_OPT_MATRIX_MODE, "matrix-mode"),
        .converts_primaries = mode(GstVideoPrimariesMode{}, GST_VIDEO_CONVERTER_OPT_PRIMARIES_MODE, "primaries-mode") !=
                              GST_VIDEO_PRIMARIES_MODE_NONE,
        .linear_light =
            mode(GstVideoGammaMode{}, GST_VIDEO_CONVERTER_OPT_GAMMA_MODE, "gamma-mode") == GST_VIDEO_GAMMA_MODE_REMAP ||
            properties.flag("gamma-decode"),
        .alpha_mode = mode(GstVideoAlphaMode{}, GST_VIDEO_CONVERTER_OPT_ALPHA_MODE, "alpha-mode"),
        .alpha_value =
            config.number(GST_VIDEO_CONVERTER_OPT_ALPHA_VALUE, 0.0, 1.0).value_or(properties.number("alpha-value"))};
}

Window window_of(Config &config, const char *x, const char *y, const char *width, const char *height)
{
    const auto side = [&](const char *key) { return config.number(key, 0, G_MAXINT); };
    return {side(x), side(y), side(width), side(height)};
}

} // namespace

void install_converter_properties(GObjectClass *klass)
{
    install_picture_properties(klass, "auto");
    install(
        klass,
        {
            g_param_spec_boolean("add-borders", "Add borders",
                                 "With fit=auto, add bars where they are needed to keep the display aspect", TRUE,
                                 set_any_time),
            g_param_spec_double("sharpness", "Sharpness",
                                "Above 1 narrows, and below 1 widens, the filters that widen when reducing", 0.5, 1.5,
                                1, set_any_time),
            g_param_spec_double("sharpen", "Sharpen", "Extra sharpening of the lanczos method", 0, 1, 0, set_any_time),
            g_param_spec_double("envelope", "Envelope", "The number of lobes of the lanczos and sinc methods", 1, 5, 2,
                                set_any_time),
            g_param_spec_enum("dither", "Dither",
                              "Dither when bits are lost. Every method but none gives ordered dither",
                              GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_BAYER, set_any_time),
            g_param_spec_uint("dither-quantization", "Dither quantization", "Dither to multiples of this power of two",
                              0, G_MAXUINT, 1, set_any_time),
            g_param_spec_enum("chroma-resampler", "Chroma resampler",
                              "The filter for subsampled chroma. With linear, resized chroma follows method",
                              GST_TYPE_VIDEO_RESAMPLER_METHOD, GST_VIDEO_RESAMPLER_METHOD_LINEAR, set_any_time),
            g_param_spec_enum("chroma-mode", "Chroma mode",
                              "Which changes of subsampling are filtered; the others repeat or drop samples",
                              GST_TYPE_VIDEO_CHROMA_MODE, GST_VIDEO_CHROMA_MODE_FULL, set_any_time),
            g_param_spec_enum("alpha-mode", "Alpha mode", "Copy alpha, set it to alpha-value, or multiply it by that",
                              GST_TYPE_VIDEO_ALPHA_MODE, GST_VIDEO_ALPHA_MODE_COPY, set_any_time),
            g_param_spec_double("alpha-value", "Alpha value",
                                "The value for alpha-mode, and the alpha of an input without any", 0, 1, 1,
                                controllable),
            g_param_spec_enum("matrix-mode", "Matrix mode", "Which of the two color matrices apply",
                              GST_TYPE_VIDEO_MATRIX_MODE, GST_VIDEO_MATRIX_MODE_FULL, set_any_time),
            g_param_spec_enum("gamma-mode", "Gamma mode",
                              "remap resizes in linear light and converts between transfer functions",
                              GST_TYPE_VIDEO_GAMMA_MODE, GST_VIDEO_GAMMA_MODE_NONE, set_any_time),
            g_param_spec_boolean("gamma-decode", "Gamma decode", "The same as gamma-mode=remap", FALSE, set_any_time),
            g_param_spec_enum("primaries-mode", "Primaries mode", "Every mode but none converts between primaries",
                              GST_TYPE_VIDEO_PRIMARIES_MODE, GST_VIDEO_PRIMARIES_MODE_NONE, set_any_time),
            g_param_spec_uint(
                "n-threads", "Threads",
                "Has no effect, since the device does the work; it is here for pipelines written for videoconvert", 0,
                G_MAXUINT, 1, set_any_time),
            g_param_spec_boxed(
                "converter-config", "Converter configuration",
                "Options of GstVideoConverter, which override the properties. One that is not honoured warns",
                GST_TYPE_STRUCTURE, set_any_time),
        });
}

Settings read_converter_properties(const Properties &properties)
{
    Settings settings = read_common_properties(properties);
    read_picture_properties(properties, settings);

    Config config(properties.structure("converter-config"));
    Options &options = settings.options;
    read_filtering(properties, config, options.filtering);
    options.colour = colour_options(properties, config);
    options.dither =
        config.choice<GstVideoDitherMethod>(GST_VIDEO_CONVERTER_OPT_DITHER_METHOD, GST_TYPE_VIDEO_DITHER_METHOD)
            .value_or(properties.choice<GstVideoDitherMethod>("dither")) != GST_VIDEO_DITHER_NONE;
    options.quantizer = config.number(GST_VIDEO_CONVERTER_OPT_DITHER_QUANTIZATION, 0u, G_MAXUINT)
                            .value_or(properties.natural("dither-quantization"));
    options.border_argb =
        config.number(GST_VIDEO_CONVERTER_OPT_BORDER_ARGB, 0u, G_MAXUINT).value_or(options.border_argb);
    settings.source_window = window_of(config, GST_VIDEO_CONVERTER_OPT_SRC_X, GST_VIDEO_CONVERTER_OPT_SRC_Y,
                                       GST_VIDEO_CONVERTER_OPT_SRC_WIDTH, GST_VIDEO_CONVERTER_OPT_SRC_HEIGHT);
    settings.target_window = window_of(config, GST_VIDEO_CONVERTER_OPT_DEST_X, GST_VIDEO_CONVERTER_OPT_DEST_Y,
                                       GST_VIDEO_CONVERTER_OPT_DEST_WIDTH, GST_VIDEO_CONVERTER_OPT_DEST_HEIGHT);
    config.accept(GST_VIDEO_CONVERTER_OPT_FILL_BORDER, "true");
    if (const auto keys = config.unused_keys(); !keys.empty())
        settings.warnings.push_back(
            concat("converter-config: not honouring ", join(keys, ", "), ". Remove that to silence this warning."));
    return settings;
}

} // namespace gstcl
