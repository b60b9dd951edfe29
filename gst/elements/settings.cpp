// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/settings.hpp"

#include "memory/frame_format.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <bit>

namespace gstcl {
namespace {

constexpr guint max_alignment = 4096;

enum class FitChoice { Auto, Stretch, Letterbox, LetterboxTopLeft, Crop };

GType import_mode_type()
{
    return enum_type("GstClImportMode", {{"auto", "The best path that works for each buffer"},
                                         {"khr", "The Khronos dma-buf import"},
                                         {"arm", "Arm's import of dma-bufs and aligned memory"},
                                         {"host", "A CPU mapping that the device shares"},
                                         {"copy", "A copy to and from the device"}});
}

GType output_memory_type()
{
    return enum_type("GstClOutputMemory",
                     {{"auto", "Downstream's dma-buf pool, else a dma-buf pool if it is of use, else OpenCL memory"},
                      {"downstream", "Downstream's pool, whatever its memory"},
                      {"dma-heap", "dma-bufs from the heap that the heap property names"},
                      {"udmabuf", "dma-bufs from /dev/udmabuf"},
                      {"drm-dumb", "DRM dumb buffers, as dma-bufs"},
                      {"opencl", "OpenCL memory that the CPU reads quickly"}});
}

GType method_type()
{
    return enum_type("GstClScaleMethod", {{"nearest-neighbour", "Nearest neighbour"},
                                          {"bilinear", "Bilinear with two taps, the fastest that blends"},
                                          {"4-tap", "Sinc with four taps"},
                                          {"lanczos", "Lanczos"},
                                          {"bilinear2", "Bilinear, widened when reducing so that it does not alias"},
                                          {"sinc", "Sinc"},
                                          {"hermite", "Hermite cubic"},
                                          {"spline", "Cubic B-spline"},
                                          {"catrom", "Catmull-Rom cubic"},
                                          {"mitchell", "Mitchell cubic"},
                                          {"pillow-bilinear", "As Pillow's BILINEAR"},
                                          {"pillow-bicubic", "As Pillow's BICUBIC"},
                                          {"opencv-linear", "As OpenCV's INTER_LINEAR"},
                                          {"opencv-area", "As OpenCV's INTER_AREA"}});
}

GType fit_type()
{
    return enum_type("GstClFit", {{"auto", "Letterbox if add-borders is set, else stretch"},
                                  {"stretch", "Fill the output, whatever its aspect"},
                                  {"letterbox", "Keep the aspect, with bars on both sides"},
                                  {"letterbox-top-left", "Keep the aspect, with a bar on the right or below"},
                                  {"crop", "Keep the aspect, and cut off what does not fit"}});
}

GstVideoOrientationMethod direction_of(const Properties &properties)
{
    const auto direction = properties.choice<GstVideoOrientationMethod>("video-direction");
    if (direction != GST_VIDEO_ORIENTATION_AUTO)
        return direction;
    return properties.has(tagged_orientation) ? properties.choice<GstVideoOrientationMethod>(tagged_orientation)
                                              : GST_VIDEO_ORIENTATION_IDENTITY;
}

Orientation orientation_of(GstVideoOrientationMethod direction)
{
    switch (direction) {
    case GST_VIDEO_ORIENTATION_90R:
        return {true, true, false};
    case GST_VIDEO_ORIENTATION_180:
        return {false, true, true};
    case GST_VIDEO_ORIENTATION_90L:
        return {true, false, true};
    case GST_VIDEO_ORIENTATION_HORIZ:
        return {false, true, false};
    case GST_VIDEO_ORIENTATION_VERT:
        return {false, false, true};
    case GST_VIDEO_ORIENTATION_UL_LR:
        return {true, false, false};
    case GST_VIDEO_ORIENTATION_UR_LL:
        return {true, true, true};
    default:
        return {};
    }
}

Fit fit_of(const Properties &properties)
{
    switch (properties.choice<FitChoice>("fit")) {
    case FitChoice::Auto:
        return !properties.has("add-borders") || properties.flag("add-borders") ? Fit::Letterbox : Fit::Stretch;
    case FitChoice::Letterbox:
        return Fit::Letterbox;
    case FitChoice::LetterboxTopLeft:
        return Fit::LetterboxTopLeft;
    case FitChoice::Crop:
        return Fit::Crop;
    default:
        return Fit::Stretch;
    }
}

BayerLevels bayer_levels_of(const Properties &properties)
{
    const auto gains = properties.numbers("white-balance");
    if (gains.size() != 3)
        throw Error(Error::Kind::Settings, "white-balance has the length ", gains.size(),
                    ". Give it 3 values, as in <1.8,1.0,1.5>.");
    if (!std::all_of(gains.begin(), gains.end(), [](double gain) { return gain >= 0; }))
        throw Error(Error::Kind::Settings, "white-balance has a negative gain. Give it values from 0 up.");
    return {properties.natural("black-level"), {gains[0], gains[1], gains[2]}};
}

} // namespace

Rect Window::within(const Rect &bounds) const
{
    const Rect asked = {x.value_or(0), y.value_or(0), width.value_or(bounds.width), height.value_or(bounds.height)};
    Rect rect = intersect(asked, whole(bounds.size()));
    if (rect.empty())
        throw Error(Error::Kind::Settings, "converter-config's rectangle ", to_string(asked), " is empty in a ",
                    to_string(bounds.size()), " picture. Move it inside.");
    return {bounds.x + rect.x, bounds.y + rect.y, rect.width, rect.height};
}

void install_common_properties(GObjectClass *klass)
{
    install(
        klass,
        {
            g_param_spec_string(
                "cl-device", "OpenCL device",
                "gpu, cpu, an index as gst-opencl-doctor lists them, or part of a device's or platform's name. "
                "Empty: GST_OPENCL_DEVICE, else the best GPU, else a CPU",
                "", set_when_stopped),
            g_param_spec_enum("import-mode", "Import mode",
                              "How input and output reach the device. A forced mode that cannot work is an error",
                              import_mode_type(), 0, set_when_stopped),
            g_param_spec_boolean("require-zero-copy", "Require zero-copy",
                                 "Make any copy of a frame an error. Otherwise a copied dma-buf warns once", FALSE,
                                 set_any_time),
            g_param_spec_enum("output-memory", "Output memory", "Where output buffers come from", output_memory_type(),
                              0, set_when_stopped),
            g_param_spec_string("heap", "Heap",
                                "A name under /dev/dma_heap for the element's pools. Empty: a contiguous heap if there "
                                "is one, else system",
                                "", set_when_stopped),
            g_param_spec_uint("stride-align", "Stride alignment",
                              "Force the output's strides to multiples of this power of two, in bytes, for encoders "
                              "that assume it without asking",
                              0, max_alignment, 0, set_when_stopped),
            g_param_spec_uint(
                "height-align", "Height alignment",
                "Pad the output's planes to a multiple of this many rows, for encoders that assume it without asking",
                0, max_alignment, 0, set_when_stopped),
            g_param_spec_boolean("disable-passthrough", "Disable passthrough",
                                 "Process frames even if nothing would change", FALSE, set_any_time),
            g_param_spec_boxed("stats", "Statistics",
                               "device, input-path, output-path, frames, copied-frames, imports, programs-built, "
                               "programs-loaded and kernel-time (ns)",
                               GST_TYPE_STRUCTURE, static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)),
        });
}

Settings read_common_properties(const Properties &properties)
{
    const MemoryPolicy memory = {properties.choice<ImportMode>("import-mode"),
                                 properties.choice<OutputMemory>("output-memory"), properties.text("heap"),
                                 properties.natural("stride-align"), properties.natural("height-align")};
    if (memory.stride_align != 0 && !std::has_single_bit(memory.stride_align))
        throw Error(Error::Kind::Settings, "stride-align=", memory.stride_align,
                    " cannot be honoured. Set it to a power of two.");
    return {.memory = memory,
            .require_zero_copy = properties.flag("require-zero-copy"),
            .allows_passthrough = !properties.flag("disable-passthrough") && !memory.forces_layout() &&
                                  memory.output_memory == OutputMemory::Auto};
}

void install_picture_properties(GObjectClass *klass, const char *default_fit)
{
    gpointer fits = g_type_class_ref(fit_type());
    const int fit = g_enum_get_value_by_nick(G_ENUM_CLASS(fits), default_fit)->value;
    g_type_class_unref(fits);
    const auto margin = [](const char *name, const char *nick, const char *blurb) {
        return g_param_spec_int(name, nick, blurb, 0, G_MAXINT, 0, controllable);
    };
    install(
        klass,
        {
            g_param_spec_enum("method", "Method", "The filter that resizes", method_type(),
                              static_cast<int>(Method::Bilinear), set_any_time),
            margin("crop-left", "Crop left", "Input pixels to cut off on the left, inside any crop meta"),
            margin("crop-right", "Crop right", "Input pixels to cut off on the right, inside any crop meta"),
            margin("crop-top", "Crop top", "Input pixels to cut off at the top, inside any crop meta"),
            margin("crop-bottom", "Crop bottom", "Input pixels to cut off at the bottom, inside any crop meta"),
            g_param_spec_enum("fit", "Fit", "How the cropped and oriented picture fills the output", fit_type(), fit,
                              set_any_time),
            g_param_spec_uint("border-color", "Border color", "The color of the bars, as 0xAARRGGBB", 0, G_MAXUINT,
                              0xff000000, controllable),
            g_param_spec_string("input-colorimetry", "Input colorimetry",
                                "Overrides a wrong tag in the input's caps, as in bt709 or 1:4:7:1", "", set_any_time),
            g_param_spec_uint("black-level", "Black level", "The raw value of black in Bayer input", 0, G_MAXUINT16, 0,
                              controllable),
            triple_spec("white-balance", "White balance",
                        "The gains of red, green and blue in Bayer input; <1.0,1.0,1.0> by default", 1),
            g_param_spec_enum("video-direction", "Video direction",
                              "Rotates or flips the picture after the crop; auto follows the orientation tag",
                              GST_TYPE_VIDEO_ORIENTATION_METHOD, GST_VIDEO_ORIENTATION_IDENTITY,
                              static_cast<GParamFlags>(controllable | G_PARAM_CONSTRUCT)),
        });
}

void read_picture_properties(const Properties &properties, Settings &settings)
{
    if (direction_of(properties) == GST_VIDEO_ORIENTATION_CUSTOM)
        throw Error(Error::Kind::Settings,
                    "video-direction=custom cannot be honoured. Choose one of the eight orientations, or auto.");
    settings.shape = read_shape(properties);
    settings.fit = fit_of(properties);
    settings.options.filtering.method = properties.choice<Method>("method");
    settings.options.border_argb = properties.natural("border-color");
    settings.options.bayer = bayer_levels_of(properties);
    settings.input_colorimetry = properties.text("input-colorimetry");
    if (!settings.input_colorimetry.empty() && !parse_colorimetry(settings.input_colorimetry.c_str()))
        throw Error(Error::Kind::Settings, "input-colorimetry=", settings.input_colorimetry,
                    " is no colorimetry. Give a name such as bt709, or range:matrix:transfer:primaries.");
}

Shape read_shape(const Properties &properties)
{
    if (!properties.has("fit"))
        return {};
    return {{properties.integer("crop-left"), properties.integer("crop-right"), properties.integer("crop-top"),
             properties.integer("crop-bottom")},
            orientation_of(direction_of(properties)),
            properties.choice<FitChoice>("fit") != FitChoice::Auto};
}

} // namespace gstcl
