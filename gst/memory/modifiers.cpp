// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/modifiers.hpp"

#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/rounding.hpp"

#include <drm_fourcc.h>
#include <gst/allocators/allocators.h>
#include <gst/video/video-tile.h>
#include <xf86drm.h>

#include <algorithm>
#include <cstdlib>

namespace gstcl {
namespace {

// An older libdrm does not have it.
constexpr uint64_t intel_tile4 = fourcc_mod_code(INTEL, 9);
constexpr int intel_tile_bytes = 4096;

struct IntelTiles {
    uint64_t modifier;
    const char *name;
    // The rows of a tile. Its 4096 bytes then tell what a stride must be a multiple of.
    int rows;
    // The width in bytes of what the kernels take for a tile. A Y tile is eight columns of 16 bytes.
    int column_bytes;
    TileOrder order;

    int stride_align() const { return intel_tile_bytes / rows; }
};

constexpr std::array<IntelTiles, 3> intel_tiles = {{
    {I915_FORMAT_MOD_X_TILED, "Intel's X tiles", 8, 512, TileOrder::InRows},
    {I915_FORMAT_MOD_Y_TILED, "Intel's Y tiles", 32, 16, TileOrder::InRows},
    {intel_tile4, "Intel's Tile4", 32, 128, TileOrder::IntelTile4},
}};

const IntelTiles *tiles_of(uint64_t modifier)
{
    const auto *found = std::ranges::find(intel_tiles, modifier, &IntelTiles::modifier);
    return found != intel_tiles.end() ? found : nullptr;
}

uint64_t marked_modifier_of(GstBuffer *buffer)
{
    // GStreamer's VA elements before 1.24 hang the modifier on the memory.
    static const GQuark va_key = g_quark_from_static_string("DRMModifier");
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++) {
        GstMemory *memory = gst_buffer_peek_memory(buffer, i);
        const auto *modifier = static_cast<guint64 *>(gst_mini_object_get_qdata(GST_MINI_OBJECT(memory), va_key));
        if (modifier && *modifier != 0 && gst_is_dmabuf_memory(memory))
            return *modifier;
    }
    // NXP's GStreamer has a meta for it.
    struct NxpMeta {
        GstMeta meta;
        guint64 modifier;
    };
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta(buffer, &state))
        if (is_vendor_layout_meta(meta->info->api) && meta->info->size == sizeof(NxpMeta))
            return reinterpret_cast<NxpMeta *>(meta)->modifier;
    return 0;
}

} // namespace

std::string describe_modifier(uint64_t modifier)
{
    const std::string number = take_string(g_strdup_printf("0x%016" G_GINT64_MODIFIER "x", modifier));
    if (const IntelTiles *tiles = tiles_of(modifier))
        return concat(number, " (", tiles->name, ")");
    const std::unique_ptr<char, decltype(&std::free)> name(drmGetFormatModifierName(modifier), std::free);
    return name ? concat(number, " (", name.get(), ")") : number;
}

std::vector<uint64_t> modifiers_to_write(const PixelFormat &format)
{
    if (format.name == "NV12" || format.name == "P010_10LE")
        return {I915_FORMAT_MOD_Y_TILED, intel_tile4};
    return {};
}

std::vector<uint64_t> modifiers_to_read(const PixelFormat &format)
{
    const bool is_32_bit_rgb = format.model == ColourModel::Rgb && format.planes == 1 && format.is_regular() &&
                               format.components[0].group_bits == 32;
    if (is_32_bit_rgb || format.name == "YUY2")
        return {I915_FORMAT_MOD_X_TILED, I915_FORMAT_MOD_Y_TILED, intel_tile4};
    return modifiers_to_write(format);
}

bool can_address(const PixelFormat &format, uint64_t modifier)
{
    return modifier == 0 || (tiles_of(modifier) && format.is_regular() && !format.bayer);
}

PixelFormat with_modifier(PixelFormat format, uint64_t modifier)
{
    if (const IntelTiles *tiles = tiles_of(modifier)) {
        format.name = concat(format.name, " in ", tiles->name);
        Tiling &tiling = format.tiling.emplace(Tiling{.order = tiles->order});
        tiling.row_bytes.fill(tiles->column_bytes);
        tiling.rows.fill(tiles->rows);
    }
    return format;
}

FrameLayout layout_in_tiles(const PixelFormat &format, FrameLayout layout, uint64_t modifier)
{
    const IntelTiles *tiles = tiles_of(modifier);
    for (int plane = 0; tiles && plane < format.planes; plane++) {
        const auto [offset, stride] = layout.planes[plane];
        const auto refuse = [&](const auto &...cause) {
            throw Error(Error::Kind::Buffer, "Plane ", plane, " of a tiled ", format.name, " ", to_string(layout.size),
                        " frame with the DRM modifier ", describe_modifier(modifier), " has ", cause...,
                        ". Correct the GstVideoMeta or the modifier where the buffer is made.");
        };
        if (const int row = row_bytes(format, plane, layout.size.width); stride < row)
            refuse("the stride ", stride, ", less than a row's ", row, " bytes");
        if (stride % tiles->stride_align() != 0)
            refuse("the stride ", stride, ", which is no multiple of ", tiles->stride_align());
        if (stride / tiles->column_bytes > GST_VIDEO_TILE_X_TILES_MASK)
            refuse("the stride ", stride, ", beyond the limit of ", GST_VIDEO_TILE_X_TILES_MASK * tiles->column_bytes);
        if (offset % intel_tile_bytes != 0)
            refuse("the offset ", offset, ", which is no multiple of a tile's ", intel_tile_bytes, " bytes");
        layout.planes[plane].stride = GST_VIDEO_TILE_MAKE_STRIDE(
            stride / tiles->column_bytes, divide_up(plane_rows(format, plane, layout.size.height), tiles->rows));
    }
    return layout;
}

FrameLayout packed_layout_for(const PixelFormat &format, Size size, uint64_t modifier)
{
    const IntelTiles *tiles = tiles_of(modifier);
    FrameLayout layout = packed_layout(format, size, tiles ? tiles->stride_align() : 1);
    layout.bytes = 0;
    for (int plane = 0; plane < format.planes; plane++) {
        layout.planes[plane].offset = layout.bytes;
        layout.bytes += static_cast<uint64_t>(layout.planes[plane].stride) *
                        round_up(plane_rows(format, plane, size.height), tiles ? tiles->rows : 1);
    }
    check_limits(format, size, layout.bytes);
    return layout;
}

uint64_t hidden_modifier_of(GstBuffer *buffer)
{
    // Drivers that know no modifiers report the invalid one, which says nothing against the caps.
    const uint64_t modifier = marked_modifier_of(buffer);
    return modifier == DRM_FORMAT_MOD_INVALID ? DRM_FORMAT_MOD_LINEAR : modifier;
}

bool is_vendor_layout_meta(GType api)
{
    return g_strcmp0(g_type_name(api), "GstDmabufMetaAPI") == 0;
}

} // namespace gstcl
