// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-cldeinterlace
 * @short_description: Deinterlaces, converts and resizes video with OpenCL
 *
 * Stands in for deinterlace and a videoconvertscale after it. It has all the properties of clconvertscale, and treats
 * progressive video as that does.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cldeinterlace ! video/x-raw,format=NV12,width=1280,height=720 ! kmssink
 * ]|
 */
#include "caps/caps_styles.hpp"
#include "elements/base.hpp"
#include "settings/converter_settings.hpp"

using namespace gstcl;

namespace {

struct DeinterlaceSettings : ConverterSettings {
    DeinterlaceSettings() : ConverterSettings({.format = true, .size = true}) {}

    DeinterlaceMode mode = DeinterlaceMode::Auto;
    FieldChoice fields = FieldChoice::All;
    FieldOrder order = FieldOrder::Auto;
    DeinterlaceMethod deinterlace_method = DeinterlaceMethod::Yadif;

    FieldRules field_rules() const override { return {mode, fields, order, deinterlace_method}; }

    std::string explain_mismatch(const GstCaps *input, GstCaps *downstream) const override
    {
        if (!wants_deinterlacing(input, field_rules()))
            return mode == DeinterlaceMode::Disabled && !allows_progressive(input) && !allows_interlaced(downstream)
                       ? "The input is interlaced, and downstream takes only progressive video. Set mode to auto."
                       : "";
        if (!allows_progressive(downstream))
            return mode != DeinterlaceMode::Interlaced
                       ? ""
                       : "Downstream takes only interlaced video, and this mode makes it "
                         "progressive. Set mode to auto.";
        const auto fits = [&](FieldChoice choice) {
            return !gst_caps_is_empty(deinterlaced_among(downstream, input, choice).get());
        };
        if (fields == FieldChoice::Auto ? fits(FieldChoice::All) || fits(FieldChoice::Top) : fits(fields))
            return "";
        return "Downstream asks for another frame rate. fields=all doubles the input's, top and bottom keep it, and "
               "auto does either. Set fields to suit, or add a videorate.";
    }
};

} // namespace

GST_CL_DEFINE_ELEMENT(GstClDeinterlace, gst_cl_deinterlace, cldeinterlace, true)

static void gst_cl_deinterlace_class_init(GstClDeinterlaceClass *klass)
{
    // autovideoconvert would take any element whose class has the word Converter.
    const PropertyInstaller add =
        set_up_element(klass, DeinterlaceSettings(),
                       {"OpenCL deinterlacer", "Filter/Effect/Video/Deinterlace/Hardware",
                        "Deinterlaces, converts, resizes, crops and flips video with OpenCL",
                        template_caps(Formats::ReadableAndBayer), template_caps(Formats::Writable)});
    install_converter_properties(add);
    add(&DeinterlaceSettings::mode, {"mode", "Mode", "Which frames are deinterlaced"},
        enum_type<DeinterlaceMode>(
            "GstClDeinterlaceMode",
            {{DeinterlaceMode::Auto, "auto", "Interlaced ones, unless downstream takes no progressive video"},
             {DeinterlaceMode::Interlaced, "interlaced", "All, whatever their caps and flags say"},
             {DeinterlaceMode::Disabled, "disabled", "None"},
             {DeinterlaceMode::AutoStrict, "auto-strict",
              "The same as auto, since every format can be deinterlaced"}}));
    add(&DeinterlaceSettings::fields, {"fields", "Fields", "Which fields become frames"},
        enum_type<FieldChoice>("GstClDeinterlaceFields",
                               {{FieldChoice::All, "all", "Both, at twice the frame rate"},
                                {FieldChoice::Top, "top", "The top fields"},
                                {FieldChoice::Bottom, "bottom", "The bottom fields"},
                                {FieldChoice::Auto, "auto", "Both if downstream takes that rate, else the top ones"}}));
    add(&DeinterlaceSettings::order, {"tff", "Field order", "Which field of a frame is the earlier one"},
        enum_type<FieldOrder>("GstClDeinterlaceFieldOrder",
                              {{FieldOrder::Auto, "auto", "As the caps or the buffer's flags say"},
                               {FieldOrder::TopFirst, "tff", "The top field"},
                               {FieldOrder::BottomFirst, "bff", "The bottom field"}}));
    add(&DeinterlaceSettings::deinterlace_method,
        {"deinterlace-method", "Deinterlace method", "How the rows that a field lacks are filled in"},
        enum_type<DeinterlaceMethod>(
            "GstClDeinterlaceMethod",
            {{DeinterlaceMethod::Yadif, "yadif",
              "From the fields before and after where the picture is still, else along edges. Adds a frame of latency"},
             {DeinterlaceMethod::Linear, "linear", "From the rows above and below. Adds no latency"}}));
}
