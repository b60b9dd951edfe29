// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/frames.hpp"

#include <gst/allocators/gstdmabuf.h>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace support {
namespace {

// Pack and unpack functions work in groups of pixels and may run past the end of a row.
constexpr size_t slack = 256;
constexpr size_t palette_bytes = 1024;

struct Extent {
    size_t row_bytes;
    int rows;
};

// The bytes of a plane that hold the picture. A tiled plane or a palette counts as one long row.
Extent plane_extent(const GstVideoInfo &info, unsigned plane)
{
    const GstVideoFormatInfo *format = info.finfo;
    if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(format) && plane == 1)
        return {palette_bytes, 1};
    if (GST_VIDEO_FORMAT_INFO_IS_TILED(format))
        return {(plane + 1 < format->n_planes ? info.offset[plane + 1] : info.size) - info.offset[plane], 1};

    Extent extent{0, 0};
    for (unsigned c = 0; c < format->n_components; c++) {
        if (format->plane[c] != plane)
            continue;
        const size_t bytes = format->pixel_stride[c] > 0 && !(format->flags & GST_VIDEO_FORMAT_FLAG_COMPLEX)
                                 ? GST_VIDEO_INFO_COMP_WIDTH(&info, c) * format->pixel_stride[c]
                                 : info.stride[plane];
        extent.row_bytes = std::max(extent.row_bytes, bytes);
        extent.rows = GST_VIDEO_INFO_COMP_HEIGHT(&info, c);
    }
    extent.row_bytes = std::min<size_t>(extent.row_bytes, info.stride[plane]);
    return extent;
}

// Calls visit(offset in the buffer, offset in the default layout, length) for each row of each plane.
template <typename Visit>
void for_each_row(GstBuffer *buffer, const GstVideoInfo &info, Visit visit)
{
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    for (unsigned plane = 0; plane < info.finfo->n_planes; plane++) {
        const Extent extent = plane_extent(info, plane);
        const size_t offset = meta ? meta->offset[plane] : info.offset[plane];
        const size_t stride = meta ? meta->stride[plane] : info.stride[plane];
        if (offset + (extent.rows - 1) * stride + extent.row_bytes > gst_buffer_get_size(buffer))
            throw std::runtime_error("the buffer is too small for plane " + std::to_string(plane));
        for (size_t row = 0; row < static_cast<size_t>(extent.rows); row++)
            visit(offset + row * stride, info.offset[plane] + row * info.stride[plane], extent.row_bytes);
    }
}

// Calls use(bytes, offset in the buffer, size) with each memory mapped in turn, so that none is merged or replaced.
template <typename Use>
void for_each_memory(GstBuffer *buffer, GstMapFlags flags, Use use)
{
    size_t offset = 0;
    for (unsigned i = 0; i < gst_buffer_n_memory(buffer); i++) {
        GstMemory *memory = gst_buffer_peek_memory(buffer, i);
        GstMapInfo map;
        if (!gst_memory_map(memory, &map, flags))
            throw std::runtime_error("cannot map the buffer");
        use(map.data, offset, map.size);
        offset += map.size;
        gst_memory_unmap(memory, &map);
    }
}

std::vector<guint8> all_bytes(GstBuffer *buffer)
{
    std::vector<guint8> bytes(gst_buffer_get_size(buffer));
    for_each_memory(buffer, GST_MAP_READ,
                    [&](const guint8 *data, size_t offset, size_t size) { std::copy_n(data, size, &bytes[offset]); });
    return bytes;
}

// A frame in the default layout, where GStreamer's functions find the alignment that they expect.
struct DefaultFrame {
    explicit DefaultFrame(const GstVideoInfo &info)
        : bytes(info.size + slack, Layout().poison), line((info.width + slack) * 4),
          bits(gst_video_format_get_info(info.finfo->unpack_format)->bits)
    {
        for (unsigned plane = 0; plane < info.finfo->n_planes; plane++)
            planes[plane] = &bytes[info.offset[plane]];
    }

    // An unpacked pixel is AYUV or ARGB, with each value in the top bits.
    static size_t slot(int x, size_t component) { return x * 4 + (component + 1) % 4; }
    guint8 *narrow_line() { return reinterpret_cast<guint8 *>(line.data()); }
    int get(size_t index) { return bits == 8 ? narrow_line()[index] : line[index]; }
    void set(size_t index, int value)
    {
        if (bits == 8)
            narrow_line()[index] = value;
        else
            line[index] = value;
    }

    std::vector<guint8> bytes;
    std::vector<guint16> line;
    int bits;
    gpointer planes[GST_VIDEO_MAX_PLANES] = {};
};

// GStreamer swaps the chroma of the last pixel of NV61 and VYUY if it is given an odd width.
int packing_width(const GstVideoInfo &info)
{
    const GstVideoFormat format = info.finfo->format;
    return format == GST_VIDEO_FORMAT_NV61 || format == GST_VIDEO_FORMAT_VYUY ? GST_ROUND_UP_2(info.width) : info.width;
}

// GStreamer packs to one fixed palette; this takes the picture's own colours.
void pack_palette(const Picture &picture, DefaultFrame &frame)
{
    std::vector<guint32> palette;
    for (int y = 0; y < picture.info.height; y++) {
        for (int x = 0; x < picture.info.width; x++) {
            guint32 argb = 0;
            for (const size_t c : {3, 0, 1, 2})
                argb = argb << 8 | std::lround(picture[c].at(x, y));
            const size_t entry = std::find(palette.begin(), palette.end(), argb) - palette.begin();
            if (entry == 256)
                throw std::runtime_error("too many colours for a palette");
            if (entry == palette.size())
                palette.push_back(argb);
            frame.bytes[y * picture.info.stride[0] + x] = entry;
        }
    }
    std::memcpy(frame.planes[1], palette.data(), palette.size() * sizeof(guint32));
}

// GStreamer only unpacks MT2110T and MT2110R. Each four rows of a tile have 16 bytes of low bits, and then the high
// bits.
void pack_mediatek(const Picture &picture, DefaultFrame &frame)
{
    const bool down = g_str_equal(picture.info.finfo->name, "MT2110T");
    for (size_t c = 0; c < picture.components.size(); c++) {
        const int plane = c > 0, tile_rows = plane == 0 ? 32 : 16;
        for (int y = 0; y < picture[c].height; y++) {
            for (int x = 0; x < picture[c].width; x++) {
                const int sample = plane == 0 ? x : 2 * x + static_cast<int>(c) - 1, column = sample % 16, row = y % 4;
                const int tile = y / tile_rows * GST_VIDEO_TILE_X_TILES(picture.info.stride[plane]) + sample / 16;
                guint8 *rows =
                    static_cast<guint8 *>(frame.planes[plane]) + (tile * tile_rows + y % tile_rows - row) * 20L;
                const long code = std::lround(picture[c].at(x, y));
                const int low_at = down ? 4 * column + row : 16 * row + column, shift = 2 * (low_at % 4);
                rows[16 + 16 * row + column] = code >> 2;
                rows[low_at / 4] = (rows[low_at / 4] & ~(3 << shift)) | (code & 3) << shift;
            }
        }
    }
}

void pack(const Picture &picture, DefaultFrame &frame)
{
    const GstVideoInfo &info = picture.info;
    for (int y = 0; y < info.height; y++) {
        std::fill(frame.line.begin(), frame.line.end(), 0xffff);
        for (size_t c = 0; c < picture.components.size(); c++) {
            const Component &component = picture.components[c];
            for (int x = 0; x < info.width; x++)
                frame.set(DefaultFrame::slot(x, c),
                          std::lround(component.plane.at(x / component.x_step, y / component.y_step))
                              << (frame.bits - component.depth));
        }
        info.finfo->pack_func(info.finfo, GST_VIDEO_PACK_FLAG_NONE, frame.line.data(), 0, frame.planes, info.stride,
                              info.chroma_site, y, packing_width(info));
    }
}

bool is_packed(const std::string &format)
{
    return format.ends_with('m') || format.ends_with('p');
}

// GenICam has each sample's bits in turn, from the lowest. MIPI has the top 8 bits of 4 or 2 samples, then their
// others.
void pack_rows(const Plane &raw, const std::string &format, Plane &bytes)
{
    const int depth = bayer_depth(format), low = depth - 8, group = 8 / low;
    for (int y = 0; y < raw.height; y++) {
        for (int x = 0; x < raw.width; x++) {
            const int code = static_cast<int>(raw.at(x, y)), start = x / group * (group + 1);
            if (format.ends_with('m')) {
                bytes.at(start + x % group, y) = code >> low;
                bytes.at(start + group, y) += code % (1 << low) << x % group * low;
            }
            for (int bit = 0; bit < depth && format.ends_with('p'); bit++)
                bytes.at((x * depth + bit) / 8, y) += (code >> bit & 1) << (x * depth + bit) % 8;
        }
    }
}

} // namespace

GstMemory *system_memory(size_t size)
{
    return gst_allocator_alloc(nullptr, size, nullptr);
}

GstMemory *memfd_memory(size_t size)
{
    const int fd = memfd_create("test-frame", MFD_CLOEXEC);
    if (fd < 0 || ftruncate(fd, size) != 0)
        throw std::runtime_error(std::string("cannot make a memfd: ") + g_strerror(errno));
    const Owned<GstAllocator> allocator(gst_dmabuf_allocator_new());
    return gst_dmabuf_allocator_alloc(allocator.get(), fd, size);
}

Buffer blank_frame(const GstVideoInfo &info, const Layout &layout)
{
    const GstVideoFormatInfo *format = info.finfo;
    Buffer buffer(gst_buffer_new());
    gsize offsets[GST_VIDEO_MAX_PLANES] = {};
    gint strides[GST_VIDEO_MAX_PLANES] = {};
    size_t size = 0;
    for (unsigned plane = 0; plane < format->n_planes; plane++) {
        size_t end = info.size;
        for (unsigned other = 0; other < format->n_planes; other++)
            if (info.offset[other] > info.offset[plane])
                end = std::min(end, info.offset[other]);
        size_t bytes = end - info.offset[plane];
        strides[plane] = info.stride[plane];
        if (!GST_VIDEO_FORMAT_INFO_IS_TILED(format) && !(GST_VIDEO_FORMAT_INFO_HAS_PALETTE(format) && plane == 1)) {
            gint components[GST_VIDEO_MAX_COMPONENTS];
            gst_video_format_info_component(format, plane, components);
            const size_t extra_rows = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(format, components[0], layout.extra_rows);
            strides[plane] += layout.extra_stride;
            bytes += bytes / info.stride[plane] * layout.extra_stride + extra_rows * strides[plane];
        }
        offsets[plane] = size + layout.plane_gap;
        size = offsets[plane] + bytes;
        if (layout.memory_per_plane)
            gst_buffer_append_memory(buffer.get(), layout.allocate(layout.plane_gap + bytes));
    }
    if (!layout.memory_per_plane)
        gst_buffer_append_memory(buffer.get(), layout.allocate(size));
    if (layout.video_meta)
        gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, format->format, info.width, info.height,
                                       format->n_planes, offsets, strides);
    fill_bytes(buffer.get(), layout.poison);
    return buffer;
}

Buffer make_frame(const Picture &picture, const Layout &layout)
{
    // Only the meta can tell write_picture() where the rows are.
    Layout described = layout;
    described.video_meta = true;
    Buffer buffer = blank_frame(picture.info, described);
    write_picture(buffer.get(), picture);
    if (!layout.video_meta)
        gst_buffer_remove_meta(buffer.get(), &gst_buffer_get_video_meta(buffer.get())->meta);
    return buffer;
}

void fill_bytes(GstBuffer *buffer, guint8 value)
{
    for_each_memory(buffer, GST_MAP_WRITE, [&](guint8 *data, size_t, size_t size) { std::fill_n(data, size, value); });
}

void write_picture(GstBuffer *buffer, const Picture &picture)
{
    DefaultFrame frame(picture.info);
    if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(picture.info.finfo))
        pack_palette(picture, frame);
    else if (g_str_has_prefix(picture.info.finfo->name, "MT2110"))
        pack_mediatek(picture, frame);
    else
        pack(picture, frame);

    std::vector<guint8> bytes = all_bytes(buffer);
    for_each_row(buffer, picture.info,
                 [&](size_t to, size_t from, size_t length) { std::copy_n(&frame.bytes[from], length, &bytes[to]); });
    for_each_memory(buffer, GST_MAP_WRITE,
                    [&](guint8 *data, size_t offset, size_t size) { std::copy_n(&bytes[offset], size, data); });
}

Picture read_picture(GstBuffer *buffer, const GstVideoInfo &info)
{
    if (!buffer)
        throw std::runtime_error("no buffer to read");
    DefaultFrame frame(info);
    const std::vector<guint8> bytes = all_bytes(buffer);
    for_each_row(buffer, info,
                 [&](size_t from, size_t to, size_t length) { std::copy_n(&bytes[from], length, &frame.bytes[to]); });

    Picture picture(info);
    for (int y = 0; y < info.height; y++) {
        info.finfo->unpack_func(info.finfo, GST_VIDEO_PACK_FLAG_NONE, frame.line.data(), frame.planes, info.stride, 0,
                                y, packing_width(info));
        for (size_t c = 0; c < picture.components.size(); c++) {
            Component &component = picture.components[c];
            if (y % component.y_step != 0)
                continue;
            for (int x = 0; x < component.plane.width; x++)
                component.plane.at(x, y / component.y_step) =
                    frame.get(DefaultFrame::slot(x * component.x_step, c)) >> (frame.bits - component.depth);
        }
    }
    return picture;
}

size_t spoiled_padding(GstBuffer *buffer, const GstVideoInfo &info, guint8 poison)
{
    std::vector<guint8> bytes = all_bytes(buffer);
    for_each_row(buffer, info, [&](size_t at, size_t, size_t length) { std::fill_n(&bytes[at], length, poison); });
    return bytes.size() - std::count(bytes.begin(), bytes.end(), poison);
}

std::string bayer_caps(const std::string &format, int width, int height)
{
    return "video/x-bayer" + video_caps(format, width, height).substr(std::strlen("video/x-raw"));
}

int bayer_depth(const std::string &format)
{
    return format.size() > 4 ? std::stoi(format.substr(4)) : 8;
}

Plane bayer_noise(const std::string &format, int width, int height, unsigned seed)
{
    Plane raw = noise_picture(video_info(video_caps("GRAY16_LE", width, height)), seed)[0];
    for (double &value : raw.values)
        value = static_cast<int>(value) >> (16 - bayer_depth(format));
    return raw;
}

GstVideoInfo bayer_as_gray(const std::string &format, int width, int height)
{
    const int depth = bayer_depth(format);
    if (is_packed(format)) {
        const int samples = format.ends_with('m') ? GST_ROUND_UP_N(width, 8 / (depth - 8)) : width;
        return video_info(video_caps("GRAY8", (samples * depth + 7) / 8, height));
    }
    return video_info(video_caps(depth == 8               ? "GRAY8"
                                 : format.ends_with("be") ? "GRAY16_BE"
                                                          : "GRAY16_LE",
                                 width, height));
}

Buffer make_bayer_frame(const Plane &raw, const std::string &format, const Layout &layout)
{
    Picture gray(bayer_as_gray(format, raw.width, raw.height));
    if (is_packed(format))
        pack_rows(raw, format, gray[0]);
    else
        gray[0] = raw;
    return make_frame(gray, layout);
}

} // namespace support
