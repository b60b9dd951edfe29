// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/compositor/caps.hpp"

#include "caps/size_fixation.hpp"
#include "elements/compositor/input.hpp"
#include "ports/bus.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// The size that holds all the pictures, and the highest frame rate among the inputs.
struct InputNeeds {
    Size size;
    Fraction rate = {0, 1};
};

// GStreamer aborts if it is asked this about a pad that has just left the element.
bool is_active(GstVideoAggregator *element, GstPad *pad)
{
    GST_OBJECT_LOCK(element);
    const bool active = g_list_find(GST_ELEMENT_CAST(element)->sinkpads, pad) &&
                        !gst_aggregator_pad_is_inactive(GST_AGGREGATOR_PAD_CAST(pad));
    GST_OBJECT_UNLOCK(element);
    return active;
}

// The length that the output needs for a picture. A centred one has the same margin after it as before it.
int64_t end_of(int position, int margin, int length)
{
    return length + std::max<int64_t>(int64_t{position} + 2 * margin, 0);
}

// A stream that already runs must not end for a pad that was moved, and keeps to the other pictures.
bool is_within_reach(GstPad *pad, const GstStructure *output, const char *field, const char *property, int position,
                     int64_t end)
{
    if (end <= max_side || gst_value_is_fixed(gst_structure_get_value(output, field)))
        return true;
    const Owned<GstElement> element(gst_pad_get_parent_element(pad));
    const Error error(Error::Kind::Settings, on_pad(pad, property), "=", position, " would make the output's ", field,
                      " ", end, ", which is beyond the limit of ", max_side,
                      ". Correct it, or give the output a size in its caps.");
    if (!element || !gst_pad_has_current_caps(GST_AGGREGATOR_SRC_PAD(element.get())))
        throw Error(error);
    post_warning(GST_OBJECT_CAST(element.get()), error.kind(), error.what());
    return false;
}

InputNeeds needs_of_inputs(GstVideoAggregator *element, const SizeRules &rules, const GstStructure *output)
{
    InputNeeds needs;
    for (const Owned<GstPad> &pad : sink_pads_of(GST_ELEMENT_CAST(element))) {
        CompositorInput &input = CompositorInput::of(pad.get());
        const auto format = input.format();
        const auto settings = input.wanted();
        const Rect box = format ? settings->box(*format, rules) : Rect{};
        if (box.empty() || !is_active(element, pad.get()))
            continue;
        const int64_t right = end_of(settings->x, box.x, box.width);
        const int64_t bottom = end_of(settings->y, box.y, box.height);
        const auto holding = [](int length, int64_t end) {
            return static_cast<int>(std::clamp<int64_t>(end, length, max_side));
        };
        if (is_within_reach(pad.get(), output, "width", "xpos", settings->x, right) &&
            is_within_reach(pad.get(), output, "height", "ypos", settings->y, bottom))
            needs.size = {holding(needs.size.width, right), holding(needs.size.height, bottom)};
        const GstVideoInfo &info = GST_VIDEO_AGGREGATOR_PAD(pad.get())->info;
        if (info.fps_d > 0 &&
            gst_util_fraction_compare(info.fps_n, info.fps_d, needs.rate.numerator, needs.rate.denominator) > 0)
            needs.rate = {info.fps_n, info.fps_d};
    }
    if (needs.rate.numerator == 0)
        needs.rate = {25, 1};
    return needs;
}

} // namespace

Owned<GstCaps> compositor_source_template()
{
    return structures_where(template_caps(Formats::Writable).get(),
                            [](const GstStructure *, const GstCapsFeatures *features) {
                                return gst_caps_features_get_size(features) == 1 &&
                                       !names_feature(features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
                            });
}

Owned<GstCaps> compositor_sink_caps(GstPad *sink_pad, GstPad *source_pad, const GstCaps *filter)
{
    const Owned<GstCaps> writable(gst_pad_get_pad_template_caps(source_pad));
    const Owned<GstCaps> downstream(gst_pad_peer_query_caps(source_pad, writable.get()));
    Owned<GstCaps> readable(gst_pad_get_pad_template_caps(sink_pad));
    Owned<GstCaps> favourites(gst_caps_new_empty());
    for (const StyledStructure &styled : to_plain(downstream.get())) {
        const Owned<GstStructure> formats(gst_structure_copy(gst_caps_get_structure(readable.get(), 0)));
        if (const GValue *format = gst_structure_get_value(styled.structure.get(), "format"))
            gst_structure_set_value(formats.get(), "format", format);
        append_styled(favourites, formats.get(), {}, CapsStyle::Plain);
    }
    const Owned<GstCaps> all(gst_caps_merge(favourites.release(), readable.release()));
    return Owned<GstCaps>(
        filter ? gst_caps_intersect_full(const_cast<GstCaps *>(filter), all.get(), GST_CAPS_INTERSECT_FIRST)
               : gst_caps_ref(all.get()));
}

Owned<GstCaps> choose_compositor_caps(GstVideoAggregator *element, const GstCaps *candidates, CapsStyle style,
                                      bool zero_size_is_unscaled)
{
    Owned<GstCaps> result(gst_caps_new_empty());
    std::vector<StyledStructure> structures = to_plain(candidates);
    if (structures.empty())
        return result;
    keep_one_style(structures, style);
    Owned<GstCaps> plain(gst_caps_new_empty());
    std::vector<std::string> drm_formats;
    for (const StyledStructure &styled : structures) {
        append_styled(plain, styled.structure.get(), {}, CapsStyle::Plain);
        drm_formats.insert(drm_formats.end(), styled.drm_formats.begin(), styled.drm_formats.end());
    }

    // The base class puts its favourite format first, in structures that may not allow it.
    const Owned<GstCaps> ranked(GST_VIDEO_AGGREGATOR_GET_CLASS(element)->update_caps(element, plain.get()));
    const Owned<GstCaps> allowed(gst_caps_intersect_full(ranked.get(), plain.get(), GST_CAPS_INTERSECT_FIRST));
    const Owned<GstStructure> output(gst_structure_copy(gst_caps_get_structure(allowed.get(), 0)));
    SizeRules rules = {.zero_is_unscaled = zero_size_is_unscaled};
    if (gst_structure_has_field(output.get(), par_field)) {
        gst_structure_fixate_field_nearest_fraction(output.get(), par_field, 1, 1);
        gst_structure_get_fraction(output.get(), par_field, &rules.output_aspect.numerator,
                                   &rules.output_aspect.denominator);
    }
    const InputNeeds needs = needs_of_inputs(element, rules, output.get());
    gst_structure_fixate_field_nearest_int(output.get(), "width", needs.size.width);
    gst_structure_fixate_field_nearest_int(output.get(), "height", needs.size.height);
    gst_structure_fixate_field_nearest_fraction(output.get(), "framerate", needs.rate.numerator,
                                                needs.rate.denominator);
    gst_structure_fixate(output.get());
    append_styled(result, output.get(), {}, structures.front().style, drm_formats);
    // Only the modifier may still be open, and plain rows come first.
    return Owned<GstCaps>(gst_caps_fixate(result.release()));
}

} // namespace gstcl
