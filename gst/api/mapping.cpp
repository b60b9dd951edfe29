// SPDX-License-Identifier: LGPL-2.1-or-later
// The public calls that follow a buffer's mapping meta back to the source.
#include "api/errors.hpp"
#include "image/source_box.hpp"
#include "metas/mapping_meta.hpp"

using namespace gstcl;

namespace {

// A buffer without the meta is its own source, whose size is not known.
SourceMapping mapping_or_identity(GstBuffer *buffer)
{
    return read_mapping_meta(buffer).value_or(SourceMapping{{G_MAXINT, G_MAXINT}, {WayBack()}});
}

bool has_picture_in(const SourceMapping &mapping, guint slot)
{
    return slot < mapping.to_source.size() && mapping.to_source[slot].affine() != spare_slot_mapping;
}

} // namespace

gboolean gst_opencl_point_to_source(GstBuffer *buffer, guint slot, gdouble x, gdouble y, gdouble *source_x,
                                    gdouble *source_y)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer) && source_x && source_y, FALSE);
    return with_gerror(nullptr, [&]() -> gboolean {
        const SourceMapping mapping = mapping_or_identity(buffer);
        if (!has_picture_in(mapping, slot))
            return FALSE;
        const Point source = mapping.to_source[slot].apply({x, y});
        if (!std::isfinite(source.x) || !std::isfinite(source.y))
            return FALSE;
        *source_x = source.x;
        *source_y = source.y;
        return TRUE;
    });
}

gboolean gst_opencl_box_to_source(GstBuffer *buffer, guint slot, gdouble x, gdouble y, gdouble width, gdouble height,
                                  gdouble *source_x, gdouble *source_y, gdouble *source_width, gdouble *source_height)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer) && source_x && source_y && source_width && source_height, FALSE);
    return with_gerror(nullptr, [&]() -> gboolean {
        const SourceMapping mapping = mapping_or_identity(buffer);
        if (!has_picture_in(mapping, slot))
            return FALSE;
        const std::optional<Area> box = box_in_source(mapping.to_source[slot], {x, y, width, height}, mapping.source);
        if (!box)
            return FALSE;
        *source_x = box->x;
        *source_y = box->y;
        *source_width = box->width;
        *source_height = box->height;
        return TRUE;
    });
}
