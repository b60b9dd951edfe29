// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/video_caps.hpp"

#include "caps/hdr_caps.hpp"
#include "caps/size_fixation.hpp"
#include "image/frame_layout.hpp"

#include <algorithm>
#include <tuple>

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
    if (const auto own = framing.own_size()) {
        const auto rest = [](int length, int64_t cut) { return static_cast<int>(std::max<int64_t>(length - cut, 1)); };
        return {Cut{.automatic = margins.is_automatic_across(),
                    .result = rest(own->width, sum(margins.left, margins.right))},
                Cut{.automatic = margins.is_automatic_down(),
                    .result = rest(own->height, sum(margins.top, margins.bottom))}};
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
    // A crop that scales with the input is known only once the input's size is.
    Size input;
    const bool crop_scales =
        framing.reference_size && !framing.own_size() && (framing.crop_rect || framing.margins.counts_pixels());
    if (crop_scales && (direction == GST_PAD_SRC || !gst_structure_get(structure, "width", G_TYPE_INT, &input.width,
                                                                       "height", G_TYPE_INT, &input.height, nullptr))) {
        gst_structure_remove_fields(structure, "width", "height", nullptr);
    } else {
        const auto [across, down] = cuts_of(crop_scales ? framing.scaled_to(input) : framing);
        apply_cut(structure, "width", across, direction);
        apply_cut(structure, "height", down, direction);
    }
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

// Fixes the format that is nearest to the input's, and returns its cost. Empty if the structure names no format.
std::optional<int> choose_format(GstStructure *output, const GstVideoFormatInfo &from)
{
    const std::vector<std::string> names = strings_in(output, "format");
    const auto cost = [&from](const std::string &name) {
        return conversion_cost(from, *gst_video_format_get_info(gst_video_format_from_string(name.c_str())));
    };
    if (names.empty())
        return std::nullopt;
    const std::string &best = *std::ranges::min_element(names, {}, cost);
    gst_structure_set(output, "format", G_TYPE_STRING, best.c_str(), nullptr);
    return cost(best);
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

// Fixes the field to the value if the structure allows that. An empty value is a wish for the format's default. Returns
// whether the wish was granted.
bool prefer_string(GstStructure *output, const char *field, const std::string &value)
{
    if (value.empty())
        return !gst_structure_has_field(output, field);
    if (gst_structure_has_field(output, field) && std::ranges::count(strings_in(output, field), value) == 0)
        return false;
    gst_structure_set(output, field, G_TYPE_STRING, value.c_str(), nullptr);
    return true;
}

// How far an output is from the preferred one. The members are in the order of their weight.
struct Distance {
    bool resizes = false;
    int format_cost = 0;
    bool stays_hdr = false;
    bool changes_colorimetry = false;
    bool moves_chroma = false;
    bool changes_pixel_aspect = false;

    auto operator<=>(const Distance &) const = default;
};

// Fixes every field of one of downstream's structures, as near to the preferred output as it allows.
std::optional<Distance> fixate_candidate(GstStructure *output, const GstStructure *input,
                                         const PreferredOutput &preferred)
{
    const GstVideoFormatInfo &from = format_of(input);
    const std::optional<int> format_cost = choose_format(output, from);
    if (!format_cost)
        return std::nullopt;
    Distance distance = {.format_cost = *format_cost};
    const GstVideoFormatInfo &to = format_of(output);

    const bool to_sdr = is_hdr(input) && prefers_sdr(preferred.tone_mapping, from, to);
    if (to_sdr)
        distance.stays_hdr = !keep_sdr_tags(output);
    const char *tag = gst_structure_get_string(input, "colorimetry");
    distance.changes_colorimetry = !prefer_string(output, "colorimetry",
                                                  to_sdr ? sdr_colorimetry(to)
                                                  : tag  ? carried_colorimetry(tag, input, from, to)
                                                         : "");
    const char *site = gst_structure_get_string(input, "chroma-site");
    const bool same_subsampling = GST_VIDEO_FORMAT_INFO_IS_YUV(&from) && GST_VIDEO_FORMAT_INFO_IS_YUV(&to) &&
                                  from.n_components == to.n_components && from.w_sub[1] == to.w_sub[1] &&
                                  from.h_sub[1] == to.h_sub[1];
    distance.moves_chroma =
        !prefer_string(output, "chroma-site", site && (same_subsampling || from.format == to.format) ? site : "");

    fixate_size(output, preferred.size);
    gst_structure_fixate(output);
    Size size;
    Fraction aspect;
    gst_structure_get(output, "width", G_TYPE_INT, &size.width, "height", G_TYPE_INT, &size.height, nullptr);
    gst_structure_get_fraction(output, par_field, &aspect.numerator, &aspect.denominator);
    distance.resizes = size != preferred.size.size;
    distance.changes_pixel_aspect = !distance.resizes && aspect != preferred.size.pixel_aspect;
    if ((is_hdr(input) || preferred.tagged_hdr) && !is_hdr(output))
        remove_hdr_fields(output);
    return distance;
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
    // A reference size scales the fractions of a crop-rect too, and each margin is rounded by itself.
    const auto scaled_crop = [](const Framing &framing) {
        const Area rect = framing.crop_rect.value_or(Area{});
        return std::tuple(framing.margins, rect.width, rect.height);
    };
    return cuts_of(a) == cuts_of(b) && a.orientation.transposed == b.orientation.transposed &&
           a.reference_size == b.reference_size && (!a.reference_size || scaled_crop(a) == scaled_crop(b));
}

Owned<GstCaps> fixate_video_caps(const GstCaps *candidates, const PreferredOutput &preferred)
{
    Owned<GstCaps> result(gst_caps_new_empty());
    std::vector<StyledStructure> structures = to_plain(candidates);
    const std::vector<StyledStructure> inputs = to_plain(preferred.input);
    if (structures.empty() || inputs.empty())
        return result;
    const GstStructure *input = inputs.front().structure.get();
    if (preferred.tone_mapping == ToneMapping::Sdr && is_hdr(input))
        drop_hdr_candidates(structures);
    keep_one_style(structures, preferred.style);

    // Downstream's order decides only between equals. A converter or a scaler there lists first what would spare it its
    // work, and behind a tee that wish would be forced on every other branch.
    const StyledStructure *chosen = nullptr;
    Distance least;
    for (const StyledStructure &candidate : structures) {
        const std::optional<Distance> distance = fixate_candidate(candidate.structure.get(), input, preferred);
        if (distance && (!chosen || *distance < least)) {
            chosen = &candidate;
            least = *distance;
        }
    }
    if (!chosen)
        return result;
    append_styled(result, chosen->structure.get(), chosen->features, chosen->style, chosen->drm_formats);
    // Only the modifier may still be open, and plain rows come first.
    return Owned<GstCaps>(gst_caps_fixate(result.release()));
}

} // namespace gstcl
