// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/navigation.hpp"

namespace gstcl {

std::optional<Point> pointer_of(GstEvent *event)
{
    const GstStructure *fields = gst_event_get_structure(event);
    Point place;
    if (GST_EVENT_TYPE(event) != GST_EVENT_NAVIGATION || !fields ||
        !gst_structure_get_double(fields, "pointer_x", &place.x) ||
        !gst_structure_get_double(fields, "pointer_y", &place.y))
        return std::nullopt;
    return place;
}

GstEvent *with_pointer(GstEvent *event, Point place)
{
    // A hole in a map leads to NaN, which upstream could not handle. It becomes a place outside the input.
    if (!std::isfinite(place.x + place.y))
        place = {-1, -1};
    event = gst_event_make_writable(event);
    gst_structure_set(gst_event_writable_structure(event), "pointer_x", G_TYPE_DOUBLE, place.x, "pointer_y",
                      G_TYPE_DOUBLE, place.y, nullptr);
    return event;
}

} // namespace gstcl
