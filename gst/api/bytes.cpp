// SPDX-License-Identifier: LGPL-2.1-or-later
// The public call that gives a language binding a buffer's bytes in place.
#include "api/errors.hpp"
#include "support/owned.hpp"

using namespace gstcl;

namespace {

// It holds the buffer and not just the memory, because a pool takes a buffer back whoever still holds its memory.
struct MappedRange {
    Owned<GstBuffer> buffer;
    GstMapInfo map = {};
};

void free_mapped_range(gpointer data)
{
    const std::unique_ptr<MappedRange> range(static_cast<MappedRange *>(data));
    gst_buffer_unmap(range->buffer.get(), &range->map);
}

} // namespace

GBytes *gst_opencl_buffer_map_bytes(GstBuffer *buffer, gsize offset, gsize size, GError **error)
{
    g_return_val_if_fail(GST_IS_BUFFER(buffer), nullptr);
    return with_gerror(error, [&] {
        const gsize available = gst_buffer_get_size(buffer);
        guint first = 0;
        guint count = 0;
        gsize skipped = 0;
        if (size == 0 || offset > available || size > available - offset ||
            !gst_buffer_find_memory(buffer, offset, size, &first, &count, &skipped))
            throw Error(Error::Kind::Buffer, "A buffer of ", available, " bytes does not hold ", size,
                        " bytes at the offset ", offset, ". Use the caps that came with the buffer.");
        auto range = std::make_unique<MappedRange>();
        range->buffer.reset(gst_buffer_ref(buffer));
        if (!gst_buffer_map_range(buffer, first, static_cast<gint>(count), &range->map, GST_MAP_READ))
            throw Error(Error::Kind::Buffer, "The CPU cannot map the buffer's memory. Unmap it wherever it is mapped "
                                             "for writing, or ask for plain video/x-raw caps.");
        const guint8 *data = range->map.data + skipped;
        return g_bytes_new_with_free_func(data, size, free_mapped_range, range.release());
    });
}
