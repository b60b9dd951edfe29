// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/input_layout.hpp"

#include "support/error.hpp"
#include "support/rounding.hpp"

namespace gstcl {
namespace {

constexpr uint64_t page_bytes = 4096;

// The stride at which a frame has exactly this size, or 0. Only strides that hardware would choose are tried.
uint64_t aligned_stride_for_size(const FrameFormat &format, uint64_t bytes)
{
    const uint64_t rows = format.layout.size.height;
    if (format.picture.format.bayer && bytes % (16 * rows) == 0)
        return bytes / rows;
    for (uint64_t alignment = 8; alignment <= page_bytes; alignment *= 2)
        if (const uint64_t stride = round_up<uint64_t>(format.layout.planes[0].stride, alignment);
            layout_with_stride(format.picture.format, format.layout.size, stride).bytes == bytes)
            return stride;
    return 0;
}

InputLayout layout_by_size(const FrameFormat &format, const FrameLayout &standard)
{
    const uint64_t needed = format.layout.bytes;
    // Cameras and NumPy do not pad rows to 4 bytes, as GStreamer's own elements do.
    if (standard.bytes < needed) {
        const FrameLayout tight = packed_layout(format.picture.format, standard.size);
        return {tight.bytes == standard.bytes ? tight : standard};
    }
    if (standard.bytes < needed + standard.size.height)
        return {standard};

    const uint64_t stride = aligned_stride_for_size(format, standard.bytes);
    const bool whole_pages = standard.bytes == round_up(needed, page_bytes);
    const bool whole_rows = (standard.bytes - needed) % standard.planes[0].stride == 0;
    // GStreamer defines the layout of raw video without a meta, and lets its buffer be larger than the frame. A Bayer
    // frame's size is the only word that a camera gives of its padding.
    if (format.picture.format.bayer && stride != 0 && !whole_pages && !whole_rows)
        return {layout_with_stride(format.picture.format, format.layout.size, stride)};
    // Spare bytes or rows after a single plane do not change where any pixel is. With several planes, the spare rows
    // might lie between them.
    const bool harmless = whole_pages || (whole_rows && format.picture.format.planes == 1);
    return {standard, stride != 0 || !harmless};
}

} // namespace

InputLayout input_layout_of(GstBuffer *buffer, const FrameFormat &format, int stride)
{
    const FrameLayout standard = layout_of(buffer, format);
    if (layout_meta_of(buffer, format) || format.picture.format.tiling || format.modifier != 0)
        return {standard};
    InputLayout found = stride != 0 ? InputLayout{layout_with_stride(format.picture.format, format.layout.size, stride)}
                                    : layout_by_size(format, standard);
    found.layout.bytes = standard.bytes;
    return found;
}

void check_input_stride(const FrameFormat &format, int stride)
{
    const PixelFormat &pixels = format.picture.format;
    if (stride == 0)
        return;
    if (pixels.tiling || format.modifier != 0)
        throw Error(Error::Kind::Settings, "input-stride cannot apply to ", pixels.name,
                    ", which has tiles and no rows. Leave it at 0.");
    if (const int row = row_bytes(pixels, 0, format.layout.size.width); stride < row)
        throw Error(Error::Kind::Settings, "input-stride=", stride, " is less than the ", row, " bytes of a row of ",
                    pixels.name, " ", to_string(format.layout.size), ". Give it in bytes.");
}

} // namespace gstcl
