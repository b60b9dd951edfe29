// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/field_caps.hpp"

#include "caps/caps_styles.hpp"

#include <algorithm>

namespace gstcl {
namespace {

constexpr const char *interlace_field = "interlace-mode";

bool may_be_progressive(const GstStructure *structure)
{
    return !gst_structure_has_field(structure, interlace_field) ||
           std::ranges::count(strings_in(structure, interlace_field), "progressive") != 0;
}

bool may_be_interlaced(const GstStructure *structure)
{
    return !gst_structure_has_field(structure, interlace_field) ||
           std::ranges::any_of(strings_in(structure, interlace_field),
                               [](const std::string &mode) { return mode != "progressive"; });
}

template <typename Test>
bool any_structure(const GstCaps *caps, Test test)
{
    for (guint i = 0; i < gst_caps_get_size(caps); i++)
        if (test(gst_caps_get_structure(caps, i)))
            return true;
    return gst_caps_is_any(caps);
}

// Multiplies a fraction, or a range or a list of them. One that would overflow stays as it is.
void scale_rates(GValue *scaled, const GValue *rates, Fraction factor)
{
    const auto product = [factor](const GValue *rate) {
        const Fraction given = {gst_value_get_fraction_numerator(rate), gst_value_get_fraction_denominator(rate)};
        Fraction result;
        return gst_util_fraction_multiply(given.numerator, given.denominator, factor.numerator, factor.denominator,
                                          &result.numerator, &result.denominator)
                   ? result
                   : given;
    };
    gst_value_init_and_copy(scaled, rates);
    if (GST_VALUE_HOLDS_FRACTION(rates)) {
        gst_value_set_fraction(scaled, product(rates).numerator, product(rates).denominator);
    } else if (GST_VALUE_HOLDS_FRACTION_RANGE(rates)) {
        const Fraction least = product(gst_value_get_fraction_range_min(rates));
        const Fraction most = product(gst_value_get_fraction_range_max(rates));
        if (gst_util_fraction_compare(least.numerator, least.denominator, most.numerator, most.denominator) < 0)
            gst_value_set_fraction_range_full(scaled, least.numerator, least.denominator, most.numerator,
                                              most.denominator);
    } else if (GST_VALUE_HOLDS_LIST(rates)) {
        g_value_reset(scaled);
        for (guint i = 0; i < gst_value_list_get_size(rates); i++) {
            GValue item = G_VALUE_INIT;
            scale_rates(&item, gst_value_list_get_value(rates, i), factor);
            gst_value_list_append_and_take_value(scaled, &item);
        }
    }
}

// Appends the structure with this interlace-mode, and with its frame rate multiplied.
void append_in_mode(Owned<GstCaps> &caps, const StyledStructure &styled, const char *mode, Fraction factor = {})
{
    const Owned<GstStructure> structure(gst_structure_copy(styled.structure.get()));
    gst_structure_set(structure.get(), interlace_field, G_TYPE_STRING, mode, nullptr);
    gst_structure_remove_field(structure.get(), "field-order");
    if (const GValue *rates = gst_structure_get_value(styled.structure.get(), "framerate")) {
        GValue scaled = G_VALUE_INIT;
        scale_rates(&scaled, rates, factor);
        gst_structure_take_value(structure.get(), "framerate", &scaled);
    }
    std::vector<std::string> features = styled.features;
    std::erase(features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
    if (g_str_equal(mode, "alternate"))
        features.emplace_back(GST_CAPS_FEATURE_FORMAT_INTERLACED);
    append_styled(caps, structure.get(), features, styled.style, styled.drm_formats);
}

// The other pad's caps if the frames are deinterlaced. Nothing is added for a structure that rules that out.
void append_deinterlaced(Owned<GstCaps> &caps, GstPadDirection direction, const StyledStructure &styled,
                         const FieldRules &rules)
{
    const bool is_forced = rules.mode == DeinterlaceMode::Interlaced;
    const GstStructure *structure = styled.structure.get();
    for (const int factor : {2, 1}) {
        if (rules.fields != FieldChoice::Auto && (factor == 2) != (rules.fields == FieldChoice::All))
            continue;
        if (direction == GST_PAD_SINK && (is_forced || may_be_interlaced(structure)))
            append_in_mode(caps, styled, "progressive", {factor, 1});
        if (direction == GST_PAD_SINK || !may_be_progressive(structure))
            continue;
        if (is_forced)
            append_in_mode(caps, styled, "progressive", {1, factor});
        for (const char *mode : {"interleaved", "mixed", "alternate"})
            append_in_mode(caps, styled, mode, {1, factor});
    }
}

} // namespace

Owned<GstCaps> transform_field_caps(GstPadDirection direction, const GstCaps *caps, const FieldRules &rules)
{
    const bool is_stream = direction == GST_PAD_SINK && gst_caps_is_fixed(caps);
    if (rules.mode == DeinterlaceMode::Disabled || (is_stream && !wants_deinterlacing(caps, rules)))
        return Owned<GstCaps>(gst_caps_ref(const_cast<GstCaps *>(caps)));
    Owned<GstCaps> result(gst_caps_new_empty());
    for (const StyledStructure &styled : to_plain(caps)) {
        const GstStructure *structure = styled.structure.get();
        if (rules.mode != DeinterlaceMode::Interlaced && may_be_progressive(structure))
            append_in_mode(result, styled, "progressive");
        append_deinterlaced(result, direction, styled, rules);
        // Frames may stay interlaced for a downstream that takes no others.
        if (rules.mode != DeinterlaceMode::Interlaced && (direction == GST_PAD_SINK || !may_be_progressive(structure)))
            append_styled(result, structure, styled.features, styled.style, styled.drm_formats);
    }
    return result;
}

Owned<GstCaps> caps_with_a_deinterlacer(GstPadDirection direction, const GstCaps *caps)
{
    Owned<GstCaps> result(gst_caps_new_empty());
    for (const StyledStructure &styled : to_plain(caps))
        if (!(direction == GST_PAD_SINK ? may_be_progressive : may_be_interlaced)(styled.structure.get()))
            append_deinterlaced(result, direction, styled, {DeinterlaceMode::Auto, FieldChoice::Auto});
    return result;
}

bool wants_deinterlacing(const GstCaps *input, const FieldRules &rules)
{
    // Fixed caps without the field are progressive.
    return rules.mode == DeinterlaceMode::Interlaced ||
           (rules.mode != DeinterlaceMode::Disabled && !allows_progressive(input));
}

Owned<GstCaps> deinterlaced_among(const GstCaps *candidates, const GstCaps *input, FieldChoice fields)
{
    GValue rate = G_VALUE_INIT;
    if (const GValue *given = gst_structure_get_value(gst_caps_get_structure(input, 0), "framerate"))
        scale_rates(&rate, given, {fields == FieldChoice::All ? 2 : 1, 1});
    return structures_where(candidates, [&rate](const GstStructure *structure, const GstCapsFeatures *) {
        const GValue *offered = gst_structure_get_value(structure, "framerate");
        return may_be_progressive(structure) &&
               (!G_IS_VALUE(&rate) || !offered || gst_value_intersect(nullptr, &rate, offered));
    });
}

bool allows_progressive(const GstCaps *caps)
{
    return any_structure(caps, may_be_progressive);
}

bool allows_interlaced(const GstCaps *caps)
{
    return any_structure(caps, may_be_interlaced);
}

} // namespace gstcl
