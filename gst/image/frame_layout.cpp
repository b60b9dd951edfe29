// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/frame_layout.hpp"

#include "support/error.hpp"
#include "support/rounding.hpp"

#include <gst/video/video-tile.h>

#include <algorithm>

namespace gstcl {
namespace {

constexpr int palette_bytes = 256 * 4;

template <typename... Parts>
[[noreturn]] void refuse(const PixelFormat &format, const FrameLayout &layout, int plane, const Parts &...cause)
{
    throw Error(Error::Kind::Buffer, "Plane ", plane, " of a ", format.name, " ", to_string(layout.size), " frame ",
                cause..., ". Correct the caps, the GstVideoMeta or the buffer's size where the buffer is made.");
}

uint64_t tiled_plane_bytes(const PixelFormat &format, const Tiling &tiling, const FrameLayout &layout, int plane)
{
    const int across = GST_VIDEO_TILE_X_TILES(layout.planes[plane].stride);
    const int down = GST_VIDEO_TILE_Y_TILES(layout.planes[plane].stride);
    if (across * tiling.row_bytes[plane] < row_bytes(format, plane, layout.size.width) ||
        down * tiling.rows[plane] < plane_rows(format, plane, layout.size.height) ||
        (tiling.order == TileOrder::ZFlipped && across % 2 != 0))
        refuse(format, layout, plane, "does not fit the ", across, "x", down, " tiles that its stride gives");
    return static_cast<uint64_t>(across) * down * tiling.row_bytes[plane] * tiling.rows[plane];
}

} // namespace

int row_bytes(const PixelFormat &format, int plane, int width)
{
    if (format.palette && plane == 1)
        return palette_bytes;
    int bits = 0;
    for (const Component &component : format.components) {
        if (component.plane != plane)
            continue;
        const int samples = divide_up(width, 1 << component.x_shift);
        const int per_group = component.bits.size();
        if (per_group == 1 || format.low_bits_last)
            bits = std::max(bits, divide_up(samples, per_group) * component.group_bits);
        else
            bits = std::max(bits, (samples - 1) / per_group * component.group_bits +
                                      component.bits[(samples - 1) % per_group] + component.depth);
    }
    return divide_up(bits, 8);
}

int plane_rows(const PixelFormat &format, int plane, int height)
{
    return format.palette && plane == 1 ? 1 : divide_up(height, 1 << format.coarsest_in(plane).y_shift);
}

uint64_t checked_plane_bytes(const PixelFormat &format, const FrameLayout &layout, int plane)
{
    check_limits(format, layout.size, layout.bytes);
    const auto [offset, stride] = layout.planes[plane];
    if (stride < 0)
        refuse(format, layout, plane, "has the negative stride ", stride);
    uint64_t bytes = 0;
    if (format.tiling) {
        bytes = tiled_plane_bytes(format, *format.tiling, layout, plane);
    } else {
        const int row = row_bytes(format, plane, layout.size.width);
        const int rows = plane_rows(format, plane, layout.size.height);
        if (stride < row && rows > 1)
            refuse(format, layout, plane, "has the stride ", stride, ", less than a row's ", row, " bytes");
        bytes = static_cast<uint64_t>(stride) * (rows - 1) + row;
    }
    if (offset > layout.bytes || bytes > layout.bytes - offset)
        refuse(format, layout, plane, "needs ", bytes, " bytes at offset ", offset, " with stride ", stride,
               ", but the buffer is too small: its size is ", layout.bytes, " bytes");
    return bytes;
}

FrameLayout packed_layout(const PixelFormat &format, Size size, int row_align)
{
    check_limits(format, size, 0);
    FrameLayout layout = {.size = size};
    for (int plane = 0; plane < format.planes; plane++) {
        const int stride = round_up(row_bytes(format, plane, size.width), row_align);
        layout.planes[plane] = {layout.bytes, stride};
        layout.bytes += static_cast<uint64_t>(stride) * plane_rows(format, plane, size.height);
    }
    check_limits(format, size, layout.bytes);
    return layout;
}

void check_limits(const PixelFormat &format, Size size, uint64_t bytes)
{
    if (size.width < 1 || size.height < 1 || size.width > max_side || size.height > max_side)
        throw Error(Error::Kind::Caps, "The size ", to_string(size), " is beyond the limit of 1 to ", max_side,
                    " pixels a side. Use a size within it.");
    if (bytes > max_frame_bytes)
        throw Error(Error::Kind::Caps, "A ", format.name, " ", to_string(size), " frame takes ", bytes,
                    " bytes, beyond the limit of 2 GiB a buffer. Use a smaller size or format.");
}

} // namespace gstcl
