// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/video_caps.hpp"

#include "caps/hdr_caps.hpp"
#include "caps/size_fixation.hpp"
#include "image/frame_layout.hpp"

#include <algorithm>

namespace gstcl {
namespace {

bool is_bayer(const GstStructure *structure)
{
    return gst_structure_has_name(structure, "video/x-bayer");
}

void free_size(GstStructure *structure)
{
    gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, max_side, "height", GST_TYPE_INT_RANGE, 1, max_side,
                      nullptr);
    if (gst_structure_has_field(structure, par_field))
        gst_structure_set(structure, par_field, GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1, nullptr);
}

// Appends the lengths in `value`, each changed by `by`. A length never drops below 1, so that a crop that leaves
// nothing still negotiates, and can then be refused with a message that names it.
void append_grown(GValue *list, const GValue *value, int64_t by)
{
    if (GST_VALUE_HOLDS_LIST(value)) {
        for (guint i = 0; i < gst_value_list_get_size(value); i++)
            append_grown(list, gst_value_list_get_value(value, i), by);
        return;
    }
    const auto grown = [by](int length) { return static_cast<int>(std::clamp<int64_t>(length + by, 1, max_side)); };
    const bool range = GST_VALUE_HOLDS_INT_RANGE(value);
    if (!range && !G_VALUE_HOLDS_INT(value))
        return;
    const int least = grown(range ? gst_value_get_int_range_min(value) : g_value_get_int(value));
    const int most = range ? grown(gst_value_get_int_range_max(value)) : least;
    // GStreamer's ranges start at multiples of their step.
    const int step = range ? gst_value_get_int_range_step(value) : 1;
    GValue item = G_VALUE_INIT;
    if (least == most)
        g_value_set_int(g_value_init(&item, G_TYPE_INT), least);
    else
        gst_value_set_int_range_step(g_value_init(&item, GST_TYPE_INT_RANGE), least, most,
                                     least % step == 0 && most % step == 0 ? step : 1);
    gst_value_list_append_and_take_value(list, &item);
}

void grow_field(GstStructure *structure, const char *field, int64_t by)
{
    const GValue *value = gst_structure_get_value(structure, field);
    if (!value || by == 0)
        return;
    GValue list = G_VALUE_INIT;
    append_grown(gst_value_list_init(&list, 1), value, by);
    gst_structure_set_value(structure, field,
                            gst_value_list_get_size(&list) == 1 ? gst_value_list_get_value(&list, 0) : &list);
    g_value_unset(&list);
}

void transpose(GstStructure *structure)
{
    const Owned<GstStructure> before(gst_structure_copy(structure));
    gst_structure_remove_fields(structure, "width", "height", par_field, nullptr);
    for (const auto &[from, to] : {std::pair("width", "height"), std::pair("height", "width")})
        if (const GValue *value = gst_structure_get_value(before.get(), from))
            gst_structure_set_value(structure, to, value);
    if (Fraction aspect; gst_structure_get_fraction(before.get(), par_field, &aspect.numerator, &aspect.denominator) &&
                         aspect.numerator > 0)
        gst_structure_set(structure, par_field, GST_TYPE_FRACTION, aspect.denominator, aspect.numerator, nullptr);
}

// An automatic margin lets the output be any smaller than the input.
void open_field(GstStructure *structure, const char *field, GstPadDirection direction)
{
    const int far_end = direction == GST_PAD_SINK ? 1 : max_side;
    int near_end = far_end;
    gst_structure_fixate_field_nearest_int(structure, field, direction == GST_PAD_SINK ? max_side : 1);
    if (gst_structure_get_int(structure, field, &near_end) && near_end != far_end)
        gst_structure_set(structure, field, GST_TYPE_INT_RANGE, std::min(near_end, far_end),
                          std::max(near_end, far_end), nullptr);
}

// How an element that cannot resize gets from the input's length to the output's, along one axis.
struct Cut {
    int64_t pixels = 0;
    bool automatic = false;
    // The output's length whatever the input's, or 0.
    int result = 0;

    bool operator==(const Cut &) const = default;
};

std::array<Cut, 2> cuts_of(const Framing &framing)
{
    if (framing.crop_rect)
        return {Cut{.result = framing.crop_rect->rounded_size().width},
                Cut{.result = framing.crop_rect->rounded_size().height}};
    const auto sum = [](int first, int second) { return int64_t{std::max(first, 0)} + std::max(second, 0); };
    const Margins &margins = framing.margins;
    if (const auto &map = framing.correction.map) {
        const auto rest = [](int length, int64_t cut) { return static_cast<int>(std::max<int64_t>(length - cut, 1)); };
        return {Cut{.automatic = margins.is_automatic_across(),
                    .result = rest(map->size().width, sum(margins.left, margins.right))},
                Cut{.automatic = margins.is_automatic_down(),
                    .result = rest(map->size().height, sum(margins.top, margins.bottom))}};
    }
    return {Cut{sum(margins.left, margins.right), margins.is_automatic_across()},
            Cut{sum(margins.top, margins.bottom), margins.is_automatic_down()}};
}

void apply_cut(GstStructure *structure, const char *field, const Cut &cut, GstPadDirection direction)
{
    if (cut.result != 0 && direction == GST_PAD_SINK)
        gst_structure_set(structure, field, G_TYPE_INT, cut.result, nullptr);
    else if (cut.result != 0)
        gst_structure_remove_field(structure, field);
    grow_field(structure, field, direction == GST_PAD_SINK ? -cut.pixels : cut.pixels);
    if (cut.automatic && gst_structure_has_field(structure, field))
        open_field(structure, field, direction);
}

// Without scaling, the two sizes differ by just the crop and the orientation.
void hold_size(GstStructure *structure, GstPadDirection direction, const Framing &framing)
{
    if (framing.orientation.transposed && direction == GST_PAD_SRC)
        transpose(structure);
    apply_cut(structure, "width", cuts_of(framing)[0], direction);
    apply_cut(structure, "height", cuts_of(framing)[1], direction);
    if (framing.orientation.transposed && direction == GST_PAD_SINK)
        transpose(structure);
}

// The weights are videoconvert's, so that both choose alike: any change costs 1, and a loss costs more the more it
// shows.
int conversion_cost(const GstVideoFormatInfo &from, const GstVideoFormatInfo &to)
{
    if (from.format == to.format)
        return 0;
    const auto change = [](unsigned had, unsigned gets, int loss) {
        return had == gets ? 0 : had > gets ? 1 + loss : 1;
    };
    const auto flag = [](const GstVideoFormatInfo &info, unsigned mask) { return info.flags & mask; };
    constexpr unsigned models = GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB | GST_VIDEO_FORMAT_FLAG_GRAY;
    const int model_cost = flag(from, models) == flag(to, models) ? 0 : GST_VIDEO_FORMAT_INFO_IS_GRAY(&to) ? 130 : 2;
    return 1 + model_cost + change(from.bits, to.bits, 4) +
           change(flag(from, GST_VIDEO_FORMAT_FLAG_ALPHA), flag(to, GST_VIDEO_FORMAT_FLAG_ALPHA), 8) +
           change(to.w_sub[1], from.w_sub[1], 16) + change(to.h_sub[1], from.h_sub[1], 32) +
           change(flag(to, GST_VIDEO_FORMAT_FLAG_PALETTE), flag(from, GST_VIDEO_FORMAT_FLAG_PALETTE), 64);
}

const GstVideoFormatInfo &format_of(const GstStructure *input)
{
    const std::string name = strings_in(input, "format").at(0);
    if (is_bayer(input))
        return *gst_video_format_get_info(bayer_format(name).value().depth() > 8 ? GST_VIDEO_FORMAT_RGBA64_LE
                                                                                 : GST_VIDEO_FORMAT_RGBx);
    return *gst_video_format_get_info(gst_video_format_from_string(name.c_str()));
}

StyledStructure *choose_format(std::vector<StyledStructure> &candidates, const GstVideoFormatInfo &from)
{
    StyledStructure *best = nullptr;
    std::string best_format;
    int least_cost = G_MAXINT;
    for (StyledStructure &candidate : candidates)
        for (const std::string &name : strings_in(candidate.structure.get(), "format"))
            if (const int cost =
                    conversion_cost(from, *gst_video_format_get_info(gst_video_format_from_string(name.c_str())));
                cost < least_cost) {
                least_cost = cost;
                best = &candidate;
                best_format = name;
            }
    if (best)
        gst_structure_set(best->structure.get(), "format", G_TYPE_STRING, best_format.c_str(), nullptr);
    return best;
}

// Returns the input's colorimetry. If the colour model changes, only its primaries and transfer function are kept.
std::string carried_colorimetry(const char *tag, const GstStructure *input, const GstVideoFormatInfo &from,
                                const GstVideoFormatInfo &to)
{
    constexpr unsigned models = GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB | GST_VIDEO_FORMAT_FLAG_GRAY;
    if ((from.flags & models) == (to.flags & models))
        return tag;
    Size size;
    gst_structure_get(input, "width", G_TYPE_INT, &size.width, "height", G_TYPE_INT, &size.height, nullptr);
    GstVideoInfo defaults;
    GstVideoColorimetry given;
    if (!gst_video_info_set_format(&defaults, to.format, size.width, size.height) ||
        !gst_video_colorimetry_from_string(&given, tag))
        return "";
    defaults.colorimetry.primaries = given.primaries;
    defaults.colorimetry.transfer = given.transfer;
    return take_string(gst_video_colorimetry_to_string(&defaults.colorimetry));
}

void carry_colour(GstStructure *output, const GstStructure *input, bool to_sdr)
{
    const GstVideoFormatInfo &from = format_of(input);
    const GstVideoFormatInfo &to = format_of(output);
    const char *tag = gst_structure_get_string(input, "colorimetry");
    const char *site = gst_structure_get_string(input, "chroma-site");
    const bool same_subsampling = GST_VIDEO_FORMAT_INFO_IS_YUV(&from) && GST_VIDEO_FORMAT_INFO_IS_YUV(&to) &&
                                  from.n_components == to.n_components && from.w_sub[1] == to.w_sub[1] &&
                                  from.h_sub[1] == to.h_sub[1];
    const auto prefer = [output](const char *field, const std::string &value) {
        if (value.empty())
            return;
        if (gst_structure_has_field(output, field))
            gst_structure_fixate_field_string(output, field, value.c_str());
        else
            gst_structure_set(output, field, G_TYPE_STRING, value.c_str(), nullptr);
    };
    prefer("colorimetry", to_sdr ? sdr_colorimetry(to) : tag ? carried_colorimetry(tag, input, from, to) : "");
    prefer("chroma-site", site && (same_subsampling || from.format == to.format) ? site : "");
}

} // namespace

Owned<GstCaps> transform_video_caps(GstPadDirection direction, const GstCaps *caps, AllowedChanges allowed,
                                    const Framing &framing)
{
    std::vector<StyledStructure> structures = to_plain(caps);
    for (const StyledStructure &styled : structures) {
        GstStructure *structure = styled.structure.get();
        if (allowed.format) {
            gst_structure_set_name(structure, "video/x-raw");
            gst_structure_remove_fields(structure, "format", "drm-format", "colorimetry", "chroma-site", nullptr);
        }
        if (allowed.size)
            free_size(structure);
        else
            hold_size(structure, direction, framing);
    }
    Owned<GstCaps> result(gst_caps_new_empty());
    append_in_every_style(result, structures);
    if (direction == GST_PAD_SRC && allowed.format) {
        for (const StyledStructure &styled : structures)
            gst_structure_set_name(styled.structure.get(), "video/x-bayer");
        append_in_every_style(result, structures);
    }
    return result;
}

bool changes_size_alike(const Framing &a, const Framing &b)
{
    return cuts_of(a) == cuts_of(b) && a.orientation.transposed == b.orientation.transposed;
}

Owned<GstCaps> fixate_video_caps(const GstCaps *candidates, const PreferredOutput &preferred)
{
    Owned<GstCaps> result(gst_caps_new_empty());
    std::vector<StyledStructure> structures = to_plain(candidates);
    const std::vector<StyledStructure> inputs = to_plain(preferred.input);
    if (structures.empty() || inputs.empty())
        return result;
    const GstStructure *input = inputs.front().structure.get();
    const bool to_sdr = preferred.sdr && is_hdr(input);
    if (to_sdr)
        prefer_sdr(structures);
    keep_one_style(structures, preferred.style);
    const StyledStructure *chosen = choose_format(structures, format_of(input));
    if (!chosen)
        return result;

    GstStructure *output = chosen->structure.get();
    carry_colour(output, input, to_sdr);
    fixate_size(output, preferred.size);
    gst_structure_fixate(output);
    if ((is_hdr(input) || preferred.tagged_hdr) && !is_hdr(output))
        remove_hdr_fields(output);
    append_styled(result, output, chosen->features, chosen->style);
    return result;
}

} // namespace gstcl
