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
#include "caps/caps_styles.hpp"
#include "caps/tensor_caps.hpp"
#include "elements/base.hpp"
#include "settings/picture_settings.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

using namespace gstcl;

namespace {

constexpr guint most_regions = 1024;

enum class Layout { Auto, Nchw, Nhwc };
enum class DataType { Auto, Float32, Float16, Uint8, Int8 };

std::optional<SampleType> sample_type_of(DataType type)
{
    switch (type) {
    case DataType::Float32:
        return SampleType::Float32;
    case DataType::Float16:
        return SampleType::Float16;
    case DataType::Uint8:
        return SampleType::Uint8;
    case DataType::Int8:
        return SampleType::Int8;
    default:
        return std::nullopt;
    }
}

// In the order R, G, B.
std::array<double, 3> per_component(const Numbers &values, const char *name, ChannelOrder order)
{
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

// Whether black and white, and so all pixels, give numbers that the type can hold.
bool stays_finite(const Normalisation &normalisation, SampleType type)
{
    constexpr double largest_half = 65504;
    for (size_t c = 0; c < normalisation.mean.size(); c++)
        for (const double pixel : {0, 1})
            if (!(std::abs((pixel - normalisation.mean[c]) / normalisation.deviation[c]) <=
                  (type == SampleType::Float16 ? largest_half : FLT_MAX)))
                return false;
    return true;
}

// Why the numbers of an integer tensor can hardly be those that its model expects; null if they can.
const char *quantisation_fault(const Normalisation &normalisation, SampleType type)
{
    if (type != SampleType::Uint8 && type != SampleType::Int8)
        return nullptr;
    const double least = type == SampleType::Int8 ? -128 : 0;
    for (size_t c = 0; c < normalisation.mean.size(); c++) {
        const auto code = [&](double pixel) {
            return (pixel - normalisation.mean[c]) / normalisation.deviation[c] / normalisation.quant_scale +
                   normalisation.zero_point;
        };
        const double span = std::abs(code(1) - code(0));
        const double kept = std::abs(std::clamp(code(1), least, least + 255) - std::clamp(code(0), least, least + 255));
        if (kept < span * 2 / 3)
            return "saturate over a third of the way from black to white";
        if (span < 8)
            return "have fewer than 8 levels from black to white";
    }
    return nullptr;
}

struct TensorSettings : PictureSettings {
    TensorSettings() { fit = FitChoice::Stretch; }

    int width = 0;
    int height = 0;
    Layout layout = Layout::Auto;
    DataType data_type = DataType::Auto;
    ChannelOrder channel_order = ChannelOrder::Rgb;
    Numbers mean = {0, 0, 0};
    Numbers deviation = {1, 1, 1};
    double quant_scale = 1.0 / 255;
    int quant_zero_point = 0;
    unsigned max_regions = 0;

    TensorRequest request() const
    {
        return {.size = {width, height},
                .planar = layout == Layout::Auto ? std::nullopt : std::optional(layout == Layout::Nchw),
                .type = sample_type_of(data_type),
                .order = channel_order,
                .slots = std::max(1, static_cast<int>(max_regions))};
    }

    Normalisation normalisation() const
    {
        return {per_component(mean, "mean", channel_order), per_component(deviation, "std", channel_order), quant_scale,
                quant_zero_point};
    }

    Job job(const Negotiated *earlier) const override
    {
        Job job = PictureSettings::job(earlier);
        job.framing.max_regions = max_regions;
        job.options.batch = max_regions > 0;
        job.options.tensor = normalisation();
        if (max_regions > 0 && job.framing.perspective)
            throw Error(Error::Kind::Settings, "perspective and max-regions are both set, and each says what a slot "
                                               "shows. Clear one, or put perspective on a clconvertscale before this.");
        if (std::ranges::count(deviation, 0.0) != 0)
            throw Error(Error::Kind::Settings,
                        "std has a zero, and values are divided by it. Give each channel's standard deviation, or 1.");
        if (overlays == OverlayMode::Blend)
            job.warnings.emplace_back("cltensor never blends overlays. Put clconvertscale overlays=blend before it.");
        if (quant_scale == 0)
            throw Error(Error::Kind::Settings,
                        "quant-scale is zero, and values are divided by it. Give the model's input scale.");
        return job;
    }

    void review(Job &job, const FrameFormat &input, const FrameFormat &output) const override
    {
        PictureSettings::review(job, input, output);
        if (plain_view(input).interlaced)
            job.warnings.emplace_back("The input is interlaced, so whatever moves will look combed in the tensor. Put "
                                      "cldeinterlace before this element.");
        if (!stays_finite(normalisation(), output.picture.format.sample_type))
            job.warnings.emplace_back("With this mean and std the tensor's values are not all finite in its data-type. "
                                      "Pixels run from 0 to 1; give both on that scale.");
        else if (std::ranges::any_of(mean, [](double value) { return std::abs(value) > 1; }))
            job.warnings.emplace_back("mean is beyond 1, and pixels run from 0 to 1 here. If the model's figures are "
                                      "for pixels up to 255, divide mean and std by 255.");
        else if (std::ranges::any_of(deviation, [](double value) { return value > 4; }))
            job.warnings.emplace_back("std is far above 1, and pixels run from 0 to 1 here. If the model's figures are "
                                      "for pixels up to 255, divide std by 255.");
        else if (const char *fault = quantisation_fault(normalisation(), output.picture.format.sample_type))
            job.warnings.push_back(concat("The tensor's integers ", fault,
                                          ". Set quant-scale and quant-zero-point to those of the model's input, and "
                                          "mean and std for pixels from 0 to 1."));
    }

    OverlayMode overlay_mode() const override { return OverlayMode::Forward; }

    Owned<GstCaps> transform_caps(GstPadDirection direction, const GstCaps *caps) const override
    {
        return transform_tensor_caps(direction, caps, request());
    }

    bool allows_same_caps(const Settings &other) const override
    {
        return request() == static_cast<const TensorSettings &>(other).request();
    }

    std::string explain_mismatch(const GstCaps *, GstCaps *downstream) const override
    {
        return explain_tensor_mismatch(downstream, request());
    }

    Owned<GstCaps> fixate_output(const GstCaps *candidates, const PreferredOutput &preferred) const override
    {
        return fixate_tensor_caps(candidates, request(), preferred.size.size);
    }

    FrameFormat parse_output(const GstCaps *caps) const override { return parse_tensor_format(caps, request()); }
};

} // namespace

GST_CL_DEFINE_ELEMENT(GstClTensor, gst_cl_tensor, cltensor, true)

static void gst_cl_tensor_class_init(GstClTensorClass *klass)
{
    using Self = TensorSettings;
    const PropertyInstaller add = set_up_element(
        klass, Self(),
        {"OpenCL video to tensor", "Filter/Converter/Video/Tensor/Hardware",
         "Crops, resizes, converts, normalises and quantises a frame into a model's input tensor, in one OpenCL kernel",
         template_caps(Formats::ReadableAndBayer), tensor_template_caps()});
    install_picture_properties(add);
    add(&Self::width, {"width", "Width", "The tensor's width. 0: as downstream says, else the input's"}, 0, max_side);
    add(&Self::height, {"height", "Height", "The tensor's height. 0: as downstream says, else the input's"}, 0,
        max_side);
    add(&Self::layout, {"layout", "Layout", "The order of the tensor's dimensions"},
        enum_type<Layout>("GstClTensorLayout", {{Layout::Auto, "auto", "As downstream says, else nchw"},
                                                {Layout::Nchw, "nchw", "One plane for each channel"},
                                                {Layout::Nhwc, "nhwc", "The channels of a pixel together"}}));
    add(&Self::data_type, {"data-type", "Data type", "The type of the tensor's values"},
        enum_type<DataType>("GstClTensorDataType", {{DataType::Auto, "auto", "As downstream says, else float32"},
                                                    {DataType::Float32, "float32", "32-bit float"},
                                                    {DataType::Float16, "float16", "16-bit float"},
                                                    {DataType::Uint8, "uint8", "Unsigned 8-bit, quantised"},
                                                    {DataType::Int8, "int8", "Signed 8-bit, quantised"}}));
    add(&Self::channel_order, {"channel-order", "Channel order", "The tensor's channels"},
        enum_type<ChannelOrder>("GstClTensorChannelOrder", {{ChannelOrder::Rgb, "rgb", "Red, green, blue"},
                                                            {ChannelOrder::Bgr, "bgr", "Blue, green, red"},
                                                            {ChannelOrder::Gray, "gray", "Luma alone"}}));
    add(&Self::mean,
        {"mean", "Mean",
         "Taken from the pixel, which runs from 0 to 1, in the order of the channels; <0.0,0.0,0.0> by default"});
    add(&Self::deviation, {"std", "Standard deviation",
                           "Divides the pixel less the mean, in the order of the channels; <1.0,1.0,1.0> by default"});
    add(&Self::quant_scale,
        {"quant-scale", "Quantisation scale",
         "Integer types hold round(value / quant-scale) + quant-zero-point, saturated", controllable},
        0, G_MAXDOUBLE);
    add(&Self::quant_zero_point,
        {"quant-zero-point", "Quantisation zero point", "The integer that stands for 0", controllable}, G_MININT,
        G_MAXINT);
    add(&Self::max_regions,
        {"max-regions", "Maximum regions",
         "Make a batch of this many regions of interest, with zeros in spare slots. 0: the whole frame"},
        0, most_regions);
}
