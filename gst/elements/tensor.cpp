// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-cltensor
 * @short_description: Turns a video frame into a model's input tensor
 *
 * Crops, orients, fits, resizes, converts, normalises and quantises in one OpenCL kernel. Its caps are NNStreamer's.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cltensor width=640 height=640 fit=letterbox ! appsink
 * ]|
 */
#include "elements/base.hpp"
#include "elements/caps_styles.hpp"
#include "elements/tensor_caps.hpp"
#include "support/error.hpp"

#include <algorithm>

using namespace gstcl;

namespace {

constexpr guint most_regions = 1024;

enum class Layout { Auto, Nchw, Nhwc };

TensorShape tensor_shape(const Properties &properties)
{
    const auto layout = properties.choice<Layout>("layout");
    // The choices of data-type line up with SampleType, with auto in the place of video.
    const auto type = properties.choice<SampleType>("data-type");
    return {.size = {properties.integer("width"), properties.integer("height")},
            .planar = layout == Layout::Auto ? std::nullopt : std::optional(layout == Layout::Nchw),
            .type = type == SampleType::Video ? std::nullopt : std::optional(type),
            .order = properties.choice<ChannelOrder>("channel-order"),
            .slots = std::max(1, static_cast<int>(properties.natural("max-regions")))};
}

// In the order R, G, B.
std::array<double, 3> per_component(const Properties &properties, const char *name)
{
    const auto order = properties.choice<ChannelOrder>("channel-order");
    const std::vector<double> values = properties.numbers(name);
    if (order == ChannelOrder::Gray) {
        if (values.size() != 1 && (values.size() != 3 || std::count(values.begin(), values.end(), values[0]) != 3))
            throw Error(Error::Kind::Settings, name, " has the length ", values.size(),
                        ", but channel-order=gray has one channel. Give it 1 value.");
        return {values[0], values[0], values[0]};
    }
    if (values.size() != 3)
        throw Error(Error::Kind::Settings, name, " has the length ", values.size(),
                    ". Give it 3 values, one for each channel.");
    return order == ChannelOrder::Bgr ? std::array{values[2], values[1], values[0]}
                                      : std::array{values[0], values[1], values[2]};
}

Normalisation normalisation_of(const Properties &properties)
{
    const Normalisation normalisation = {per_component(properties, "mean"), per_component(properties, "std"),
                                         properties.number("quant-scale"), properties.integer("quant-zero-point")};
    if (std::count(normalisation.deviation.begin(), normalisation.deviation.end(), 0.0) != 0)
        throw Error(Error::Kind::Settings,
                    "std has a zero, and values are divided by it. Give each channel's standard deviation, or 1.");
    if (normalisation.quant_scale == 0)
        throw Error(Error::Kind::Settings,
                    "quant-scale is zero, and values are divided by it. Give the model's input scale.");
    return normalisation;
}

class TensorJob final : public Job {
public:
    Settings read_settings(const Properties &properties, const Settings *) const override
    {
        Settings settings = read_common_properties(properties);
        read_picture_properties(properties, settings);
        settings.max_regions = properties.natural("max-regions");
        settings.options.batch = settings.max_regions > 0;
        settings.options.tensor = normalisation_of(properties);
        return settings;
    }

    Owned<GstCaps> transform_caps(GstPadDirection direction, const GstCaps *caps, const Properties &) const override
    {
        return transform_tensor_caps(direction, caps);
    }

    Owned<GstCaps> fixate_output(const GstCaps *candidates, const OutputWish &wish,
                                 const Properties &properties) const override
    {
        return fixate_tensor_caps(candidates, tensor_shape(properties), wish.size);
    }

    FrameFormat parse_output(const GstCaps *caps, const Properties &properties) const override
    {
        return parse_tensor_format(caps, tensor_shape(properties));
    }
};

constexpr TensorJob tensor_job;

} // namespace

GST_CL_DEFINE_ELEMENT(GstClTensor, gst_cl_tensor, cltensor, true)

static void gst_cl_tensor_class_init(GstClTensorClass *klass)
{
    set_up_element(
        klass, tensor_job,
        {"OpenCL video to tensor", "Filter/Converter/Video/Tensor/Hardware",
         "Crops, resizes, converts, normalises and quantises a frame into a model's input tensor, in one OpenCL kernel",
         template_caps(Formats::ReadableAndBayer), tensor_template_caps()});
    const GType layouts = enum_type("GstClTensorLayout", {{"auto", "As downstream says, else nchw"},
                                                          {"nchw", "One plane for each channel"},
                                                          {"nhwc", "The channels of a pixel together"}});
    const GType types = enum_type("GstClTensorDataType", {{"auto", "As downstream says, else float32"},
                                                          {"float32", "32-bit float"},
                                                          {"float16", "16-bit float"},
                                                          {"uint8", "Unsigned 8-bit, quantised"},
                                                          {"int8", "Signed 8-bit, quantised"}});
    const GType orders = enum_type("GstClTensorChannelOrder",
                                   {{"rgb", "Red, green, blue"}, {"bgr", "Blue, green, red"}, {"gray", "Luma alone"}});
    install_picture_properties(G_OBJECT_CLASS(klass), "stretch");
    install(
        G_OBJECT_CLASS(klass),
        {
            g_param_spec_int("width", "Width", "The tensor's width. 0: as downstream says, else the input's", 0,
                             max_side, 0, set_any_time),
            g_param_spec_int("height", "Height", "The tensor's height. 0: as downstream says, else the input's", 0,
                             max_side, 0, set_any_time),
            g_param_spec_enum("layout", "Layout", "The order of the tensor's dimensions", layouts, 0, set_any_time),
            g_param_spec_enum("data-type", "Data type", "The type of the tensor's values", types, 0, set_any_time),
            g_param_spec_enum("channel-order", "Channel order", "The tensor's channels", orders, 0, set_any_time),
            triple_spec(
                "mean", "Mean",
                "Taken from the pixel, which runs from 0 to 1, in the order of the channels; <0.0,0.0,0.0> by default",
                0),
            triple_spec("std", "Standard deviation",
                        "Divides the pixel less the mean, in the order of the channels; <1.0,1.0,1.0> by default", 1),
            g_param_spec_double("quant-scale", "Quantisation scale",
                                "Integer types hold round(value / quant-scale) + quant-zero-point, saturated", 0,
                                G_MAXDOUBLE, 1.0 / 255, set_any_time),
            g_param_spec_int("quant-zero-point", "Quantisation zero point", "The integer that stands for 0", G_MININT,
                             G_MAXINT, 0, set_any_time),
            g_param_spec_uint(
                "max-regions", "Maximum regions",
                "Make a batch of this many regions of interest, with zeros in spare slots. 0: the whole frame", 0,
                most_regions, 0, set_any_time),
        });
}
