// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/size_offers.hpp"

#include "caps/caps_styles.hpp"
#include "caps/size_fixation.hpp"

#include <algorithm>

namespace gstcl {
namespace {

int64_t count_of_sizes(const GstStructure *structure)
{
    int64_t count = 1;
    for (const char *field : {"width", "height"})
        if (const GValue *side = gst_structure_get_value(structure, field); side && GST_VALUE_HOLDS_INT_RANGE(side))
            count *= gst_value_get_int_range_max(side) - gst_value_get_int_range_min(side) + 1;
    return count;
}

Owned<GstCaps> in_order_of(GstCaps *first, GstCaps *second)
{
    return Owned<GstCaps>(first && second ? gst_caps_intersect_full(first, second, GST_CAPS_INTERSECT_FIRST)
                                          : gst_caps_ref(first ? first : second));
}

} // namespace

Owned<GstCaps> without_size_preference(const GstCaps *answer, std::optional<Size> present, GstCaps *filter)
{
    int64_t most = 0;
    for (guint i = 0; i < gst_caps_get_size(answer); i++)
        most = std::max(most, count_of_sizes(gst_caps_get_structure(answer, i)));
    const auto with_openness = [&](bool is_open) {
        return structures_where(answer, [=](const GstStructure *structure, const GstCapsFeatures *) {
            return (count_of_sizes(structure) == most) == is_open;
        });
    };
    const Owned<GstCaps> open = with_openness(true);
    const Owned<GstCaps> narrow = with_openness(false);

    const Owned<GstCaps> at_any_size(gst_caps_copy(narrow.get()));
    for (guint i = 0; i < gst_caps_get_size(at_any_size.get()); i++)
        gst_structure_remove_fields(gst_caps_get_structure(at_any_size.get(), i), "width", "height", par_field,
                                    nullptr);
    const Owned<GstCaps> favourites = in_order_of(at_any_size.get(), open.get());

    Owned<GstCaps> result(gst_caps_new_empty());
    const auto append = [&result](Owned<GstCaps> more) {
        result.reset(gst_caps_merge(result.release(), more.release()));
    };
    if (present) {
        const Owned<GstCaps> same(gst_caps_merge(gst_caps_copy(favourites.get()), gst_caps_copy(open.get())));
        gst_caps_set_simple(same.get(), "width", G_TYPE_INT, present->width, "height", G_TYPE_INT, present->height,
                            nullptr);
        append(in_order_of(in_order_of(same.get(), const_cast<GstCaps *>(answer)).get(), filter));
    }
    append(in_order_of(favourites.get(), filter));
    append(in_order_of(filter, open.get()));
    append(in_order_of(filter, narrow.get()));
    return result;
}

} // namespace gstcl
