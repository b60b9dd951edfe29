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
#include "caps/caps_styles.hpp"
#include "elements/base.hpp"
#include "settings/converter_settings.hpp"

using namespace gstcl;

GST_CL_DEFINE_ELEMENT(GstClConvertScale, gst_cl_convert_scale, clconvertscale, true)
GST_CL_DEFINE_ELEMENT(GstClConvert, gst_cl_convert, clconvert, true)
GST_CL_DEFINE_ELEMENT(GstClScale, gst_cl_scale, clscale, true)

static void gst_cl_convert_scale_class_init(GstClConvertScaleClass *klass)
{
    const PropertyInstaller add =
        set_up_element(klass, ConverterSettings({.format = true, .size = true}),
                       {"OpenCL video converter and scaler", "Filter/Converter/Video/Scaler/Colorspace/Hardware",
                        "Converts, resizes, crops and flips video in one OpenCL kernel, and copies no dma-buf that the "
                        "device can import",
                        template_caps(Formats::ReadableAndBayer), template_caps(Formats::Writable)});
    install_converter_properties(add);
}

static void gst_cl_convert_class_init(GstClConvertClass *klass)
{
    const PropertyInstaller add =
        set_up_element(klass, ConverterSettings({.format = true, .size = false}),
                       {"OpenCL video converter", "Filter/Converter/Video/Colorspace/Hardware",
                        "Converts, crops and flips video in one OpenCL kernel, without resizing it",
                        template_caps(Formats::ReadableAndBayer), template_caps(Formats::Writable)});
    install_converter_properties(add);
}

static void gst_cl_scale_class_init(GstClScaleClass *klass)
{
    const PropertyInstaller add =
        set_up_element(klass, ConverterSettings({.format = false, .size = true}),
                       {"OpenCL video scaler", "Filter/Converter/Video/Scaler/Hardware",
                        "Resizes, crops and flips video in one OpenCL kernel, without changing its format",
                        template_caps(Formats::Writable), template_caps(Formats::Writable)});
    install_converter_properties(add);
}
