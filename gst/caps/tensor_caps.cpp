// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/tensor_caps.hpp"

#include "caps/caps_styles.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace gstcl {
namespace {

constexpr std::array<std::pair<SampleType, const char *>, 4> type_names = {{{SampleType::Float32, "float32"},
                                                                            {SampleType::Float16, "float16"},
                                                                            {SampleType::Uint8, "uint8"},
                                                                            {SampleType::Int8, "int8"}}};

const char *name_of(SampleType type)
{
    return std::find_if(type_names.begin(), type_names.end(), [type](const auto &entry) { return entry.first == type; })
        ->second;
}

int channels_of(const TensorRequest &request)
{
    return request.order == ChannelOrder::Gray ? 1 : 3;
}

template <typename... Parts>
[[noreturn]] void contradiction(const char *field, const std::string &value, const Parts &...cause)
{
    throw Error(Error::Kind::Caps, "Downstream's caps have ", field, "=", value, ", which ", cause...,
                ". Change the caps or the property.");
}

// Innermost first. NNStreamer leaves out, or adds, outer dimensions of 1.
std::array<int, 4> parse_dimensions(const std::string &text)
{
    std::array<int, 4> dimensions = {1, 1, 1, 1};
    g_auto(GStrv) parts = g_strsplit(text.c_str(), ":", -1);
    for (size_t i = 0; parts[i]; i++) {
        guint64 length = 0;
        if (!g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, i < 4 ? 1 : 0, i < 4 ? G_MAXINT : 1, &length,
                                        nullptr))
            contradiction("dimensions", text, "is not one tensor of up to four dimensions");
        if (i < 4)
            dimensions[i] = static_cast<int>(length);
    }
    return dimensions;
}

// The request with its size and layout as the dimensions have them.
TensorRequest with_dimensions(TensorRequest request, const std::string &text)
{
    const auto dimensions = parse_dimensions(text);
    const int channels = channels_of(request);
    const bool planar = request.planar.value_or(dimensions[2] == channels);
    const Size size = planar ? Size{dimensions[0], dimensions[1]} : Size{dimensions[1], dimensions[2]};
    if (dimensions[planar ? 2 : 0] != channels)
        contradiction("dimensions", text, "lacks the ", channels, " channels of channel-order",
                      !request.planar ? ""
                      : planar        ? " where layout=nchw puts them"
                                      : " where layout=nhwc puts them");
    if (request.size.width != 0 && request.size.width != size.width)
        contradiction("dimensions", text, "contradicts width=", request.size.width);
    if (request.size.height != 0 && request.size.height != size.height)
        contradiction("dimensions", text, "contradicts height=", request.size.height);
    if (dimensions[3] != request.slots)
        contradiction("dimensions", text, "is a batch of ", dimensions[3], ", while max-regions gives one of ",
                      request.slots);
    request.size = size;
    request.planar = planar;
    return request;
}

SampleType type_in(const std::string &text, const TensorRequest &request)
{
    const auto *found =
        std::find_if(type_names.begin(), type_names.end(), [&](const auto &entry) { return entry.second == text; });
    if (found == type_names.end())
        contradiction("types", text, "is no data-type: those are float32, float16, uint8 and int8");
    if (request.type && request.type != found->first)
        contradiction("types", text, "contradicts data-type=", name_of(*request.type));
    return found->first;
}

// Fixes the field to `own` if the structure allows that, and otherwise to the first value on offer for which `check`
// does not throw. Returns whether it found one.
template <typename Check>
bool fixate_string(GstStructure *structure, const char *field, const std::string &own, Check check)
{
    std::vector<std::string> offered = strings_in(structure, field);
    if (offered.empty() || std::find(offered.begin(), offered.end(), own) != offered.end())
        offered = {own};
    for (const std::string &value : offered) {
        try {
            check(value);
            gst_structure_set(structure, field, G_TYPE_STRING, value.c_str(), nullptr);
            return true;
        } catch (const Error &) {
            continue;
        }
    }
    return false;
}

// NNStreamer has an older media type for a single tensor, whose fields are in the singular.
struct Spelling {
    const char *media_type;
    const char *type_field;
    const char *dimensions_field;
};

constexpr Spelling plural = {"other/tensors", "types", "dimensions"};
constexpr Spelling singular = {"other/tensor", "type", "dimension"};

const Spelling &spelling_of(const GstStructure *structure)
{
    return gst_structure_has_name(structure, singular.media_type) ? singular : plural;
}

std::string dimensions_of(const TensorRequest &request, Size size)
{
    const std::string sides = concat(size.width, ":", size.height);
    return request.planar.value_or(true) ? concat(sides, ":", channels_of(request), ":", request.slots)
                                         : concat(channels_of(request), ":", sides, ":", request.slots);
}

// Each structure has one value a field, because NNStreamer's elements warn of a list. The same dimensions can be
// written with more or fewer trailing ones, so a structure that leaves them open follows the one that gives them.
Owned<GstCaps> requested_caps(const TensorRequest &request)
{
    Owned<GstCaps> caps(gst_caps_new_empty());
    const Owned<GstCaps> all = tensor_template_caps();
    for (guint i = 0; i < gst_caps_get_size(all.get()); i++) {
        for (const auto &[type, name] : type_names) {
            if (request.type && request.type != type)
                continue;
            GstStructure *open = gst_structure_copy(gst_caps_get_structure(all.get(), i));
            gst_structure_set(open, spelling_of(open).type_field, G_TYPE_STRING, name, nullptr);
            if (request.size.width != 0 && request.size.height != 0 && request.planar) {
                GstStructure *sized = gst_structure_copy(open);
                gst_structure_set(sized, spelling_of(open).dimensions_field, G_TYPE_STRING,
                                  dimensions_of(request, request.size).c_str(), nullptr);
                gst_caps_append_structure(caps.get(), sized);
            }
            gst_caps_append_structure(caps.get(), open);
        }
    }
    return caps;
}

} // namespace

Owned<GstCaps> tensor_template_caps()
{
    return Owned<GstCaps>(
        gst_caps_from_string("other/tensors, format=static, num_tensors=1, types={float32, float16, uint8, int8}, "
                             "framerate=[0/1, 2147483647/1];"
                             "other/tensor, type={float32, float16, uint8, int8}, framerate=[0/1, 2147483647/1]"));
}

Owned<GstCaps> transform_tensor_caps(GstPadDirection direction, const GstCaps *caps, const TensorRequest &request)
{
    Owned<GstCaps> result(gst_caps_new_empty());
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        Owned<GstCaps> other =
            direction == GST_PAD_SINK ? requested_caps(request) : template_caps(Formats::ReadableAndBayer);
        if (const GValue *framerate = gst_structure_get_value(gst_caps_get_structure(caps, i), "framerate"))
            gst_caps_set_value(other.get(), "framerate", framerate);
        result.reset(gst_caps_merge(result.release(), other.release()));
    }
    return result;
}

Owned<GstCaps> fixate_tensor_caps(const GstCaps *candidates, const TensorRequest &request, Size input)
{
    const std::string dimensions =
        dimensions_of(request, {request.size.width != 0 ? request.size.width : input.width,
                                request.size.height != 0 ? request.size.height : input.height});
    for (guint i = 0; i < gst_caps_get_size(candidates); i++) {
        Owned<GstCaps> caps(gst_caps_copy_nth(candidates, i));
        GstStructure *structure = gst_caps_get_structure(caps.get(), 0);
        const bool sized = fixate_string(structure, spelling_of(structure).dimensions_field, dimensions,
                                         [&](const std::string &text) { with_dimensions(request, text); });
        const bool typed = fixate_string(structure, spelling_of(structure).type_field,
                                         name_of(request.type.value_or(SampleType::Float32)),
                                         [&](const std::string &text) { type_in(text, request); });
        // If none fits, the last goes on to parse_tensor_format(), which says why.
        if ((sized && typed) || i + 1 == gst_caps_get_size(candidates))
            return Owned<GstCaps>(gst_caps_fixate(caps.release()));
    }
    return Owned<GstCaps>(gst_caps_new_empty());
}

std::string explain_tensor_mismatch(const GstCaps *downstream, const TensorRequest &request)
try {
    for (guint i = 0; i < gst_caps_get_size(downstream); i++) {
        const GstStructure *structure = gst_caps_get_structure(downstream, i);
        for (const std::string &type : strings_in(structure, spelling_of(structure).type_field))
            type_in(type, request);
    }
    return "";
} catch (const Error &error) {
    return error.what();
}

FrameFormat parse_tensor_format(const GstCaps *caps, const TensorRequest &request)
{
    const auto field = [caps](const char *name) {
        const char *value = gst_structure_get_string(gst_caps_get_structure(caps, 0), name);
        return std::string(value ? value : "");
    };
    const Spelling &spelling = spelling_of(gst_caps_get_structure(caps, 0));
    const TensorRequest full = with_dimensions(request, field(spelling.dimensions_field));
    FrameFormat format = {.picture = {.format = tensor_format(type_in(field(spelling.type_field), request),
                                                              request.order, full.planar.value_or(true)),
                                      .size = full.size}};
    format.layout = packed_layout(format.picture.format, full.size);
    format.layout.bytes *= request.slots;
    check_limits(format.picture.format, full.size, format.layout.bytes);
    return format;
}

} // namespace gstcl
