// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-clconvertscale
 * @short_description: Converts, resizes, crops and flips video in one OpenCL kernel
 *
 * Stands in for videoconvertscale, videocrop and videoflip. clconvert keeps the size, as videoconvert does, and
 * clscale keeps the format, as videoscale does.
 *
 * |[
 * gst-launch-1.0 v4l2src ! clconvertscale ! video/x-raw,format=NV12,width=1280,height=720 ! kmssink
 * ]|
 */
#include "elements/base.hpp"
#include "elements/caps_styles.hpp"
#include "elements/stock_properties.hpp"

using namespace gstcl;

namespace {

class Converter final : public Job {
public:
    using Job::Job;

    Settings read_settings(const Properties &properties, const Settings *) const override
    {
        return read_converter_properties(properties);
    }
};

constexpr Converter convert_and_scale({.format = true, .size = true});
constexpr Converter convert({.format = true, .size = false});
constexpr Converter scale({.format = false, .size = true});

} // namespace

GST_CL_DEFINE_ELEMENT(GstClConvertScale, gst_cl_convert_scale, clconvertscale, true)
GST_CL_DEFINE_ELEMENT(GstClConvert, gst_cl_convert, clconvert, true)
GST_CL_DEFINE_ELEMENT(GstClScale, gst_cl_scale, clscale, true)

static void gst_cl_convert_scale_class_init(GstClConvertScaleClass *klass)
{
    set_up_element(klass, convert_and_scale,
                   {"OpenCL video converter and scaler", "Filter/Converter/Video/Scaler/Colorspace/Hardware",
                    "Converts, resizes, crops and flips video in one OpenCL kernel, and copies no dma-buf that the "
                    "device can import",
                    template_caps(Formats::ReadableAndBayer), template_caps(Formats::Writable)});
    install_converter_properties(G_OBJECT_CLASS(klass));
}

static void gst_cl_convert_class_init(GstClConvertClass *klass)
{
    set_up_element(klass, convert,
                   {"OpenCL video converter", "Filter/Converter/Video/Colorspace/Hardware",
                    "Converts, crops and flips video in one OpenCL kernel, without resizing it",
                    template_caps(Formats::ReadableAndBayer), template_caps(Formats::Writable)});
    install_converter_properties(G_OBJECT_CLASS(klass));
}

static void gst_cl_scale_class_init(GstClScaleClass *klass)
{
    set_up_element(klass, scale,
                   {"OpenCL video scaler", "Filter/Converter/Video/Scaler/Hardware",
                    "Resizes, crops and flips video in one OpenCL kernel, without changing its format",
                    template_caps(Formats::Writable), template_caps(Formats::Writable)});
    install_converter_properties(G_OBJECT_CLASS(klass));
}
