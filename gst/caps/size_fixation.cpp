// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/size_fixation.hpp"

#include "support/owned.hpp"

#include <algorithm>
#include <cstdlib>

namespace gstcl {
namespace {

Fraction times(Fraction a, Fraction b)
{
    Fraction product;
    if (!gst_util_fraction_multiply(a.numerator, a.denominator, b.numerator, b.denominator, &product.numerator,
                                    &product.denominator))
        gst_util_double_to_fraction(1.0 * a.numerator / a.denominator * b.numerator / b.denominator, &product.numerator,
                                    &product.denominator);
    product.numerator = std::max(product.numerator, 1);
    return product;
}

int scaled(int length, Fraction factor)
{
    return static_cast<int>(
        std::min<guint64>(gst_util_uint64_scale_int_round(length, factor.numerator, factor.denominator), G_MAXINT));
}

// Asks what the output allows, without fixing it.
class Allowed {
public:
    explicit Allowed(const GstStructure *output) : output_(output) {}

    bool is_fixed(const char *field) const
    {
        const GValue *value = gst_structure_get_value(output_, field);
        return value && gst_value_is_fixed(value);
    }

    int width(int wanted) const { return nearest("width", wanted); }
    int height(int wanted) const { return nearest("height", wanted); }

    Fraction pixel_aspect(Fraction wanted) const
    {
        const Owned<GstStructure> trial(gst_structure_copy(output_));
        if (gst_structure_has_field(output_, par_field))
            gst_structure_fixate_field_nearest_fraction(trial.get(), par_field, wanted.numerator, wanted.denominator);
        gst_structure_get_fraction(trial.get(), par_field, &wanted.numerator, &wanted.denominator);
        return {std::max(wanted.numerator, 1), wanted.denominator};
    }

private:
    int nearest(const char *field, int wanted) const
    {
        if (gst_structure_get_int(output_, field, &wanted))
            return wanted;
        const Owned<GstStructure> trial(gst_structure_copy(output_));
        gst_structure_fixate_field_nearest_int(trial.get(), field, wanted);
        gst_structure_get_int(trial.get(), field, &wanted);
        return wanted;
    }

    const GstStructure *output_;
};

// Looks for an allowed size whose width is `ratio` times its height, and which shares one side with `nearest`. If there
// is none, this returns the closer of the two tries if `approximate` is set, and otherwise `nearest` itself.
Size size_with_ratio(const Allowed &allowed, Size nearest, Fraction ratio, bool approximate)
{
    const int width = scaled(nearest.height, ratio);
    const int height = scaled(nearest.width, ratio.inverted());
    const Size by_height = {allowed.width(width), nearest.height};
    const Size by_width = {nearest.width, allowed.height(height)};
    if (by_height.width == width)
        return by_height;
    if (by_width.height == height)
        return by_width;
    if (!approximate)
        return nearest;
    const int64_t missed_by_width = int64_t{by_width.width} * std::abs(by_width.height - height);
    const int64_t missed_by_height = int64_t{by_height.height} * std::abs(by_height.width - width);
    return missed_by_width < missed_by_height ? by_width : by_height;
}

} // namespace

void fixate_size(GstStructure *output, const PreferredSize &preferred)
{
    if (preferred.square_pixels && gst_structure_has_field(output, par_field))
        gst_structure_fixate_field_nearest_fraction(output, par_field, 1, 1);
    else if (preferred.square_pixels)
        gst_structure_set(output, par_field, GST_TYPE_FRACTION, 1, 1, nullptr);

    const Allowed allowed(output);
    const bool width_fixed = allowed.is_fixed("width");
    const bool height_fixed = allowed.is_fixed("height");
    Size size = {allowed.width(preferred.size.width), allowed.height(preferred.size.height)};
    const Fraction sides = {preferred.cuts_width ? std::min(size.width, preferred.size.width) : preferred.size.width,
                            preferred.cuts_height ? std::min(size.height, preferred.size.height)
                                                  : preferred.size.height};
    const Fraction display =
        times(width_fixed && height_fixed ? preferred.exact_ratio.value_or(sides) : sides, preferred.pixel_aspect);
    const Fraction ideal = times(display, {size.height, size.width});
    const Fraction pixel = allowed.pixel_aspect(ideal);
    const Fraction ratio = times(display, pixel.inverted());

    if (height_fixed)
        size.width = allowed.width(scaled(size.height, ratio));
    else if (width_fixed)
        size.height = allowed.height(scaled(size.width, ratio.inverted()));
    else
        size = size_with_ratio(allowed, size, ratio, allowed.is_fixed(par_field));

    gst_structure_set(output, "width", G_TYPE_INT, size.width, "height", G_TYPE_INT, size.height, nullptr);
    if (gst_structure_has_field(output, par_field) || pixel.numerator != pixel.denominator)
        gst_structure_set(output, par_field, GST_TYPE_FRACTION, pixel.numerator, pixel.denominator, nullptr);
}

} // namespace gstcl
