// SPDX-License-Identifier: LGPL-2.1-or-later
#include "api/errors.hpp"
#include "metas/mapping_meta.hpp"

using namespace gstcl;

gboolean gst_opencl_point_to_source(GstBuffer *buffer, guint slot, gdouble x, gdouble y, gdouble *source_x,
                                    gdouble *source_y)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer) && source_x && source_y, FALSE);
    return with_gerror(nullptr, [&]() -> gboolean {
        const SourceMapping mapping = read_mapping_meta(buffer).value_or(SourceMapping{.to_source = {WayBack()}});
        if (slot >= mapping.to_source.size() || mapping.to_source[slot].affine() == spare_slot_mapping)
            return FALSE;
        const Point source = mapping.to_source[slot].apply({x, y});
        if (!std::isfinite(source.x) || !std::isfinite(source.y))
            return FALSE;
        *source_x = source.x;
        *source_y = source.y;
        return TRUE;
    });
}
