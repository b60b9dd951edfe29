// SPDX-License-Identifier: LGPL-2.1-or-later
// All that differs between the GStreamers from 1.20 on. Newer features are looked up in the libraries that the process
// has loaded, not in the headers, so a plugin that was built on an old GStreamer does everything on a new one.
#pragma once

#include <dlfcn.h>
#include <gst/video/video.h>

#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

namespace gstcl {

inline bool gstreamer_is_at_least(guint wanted_minor)
{
    guint major = 0, minor = 0, micro = 0, nano = 0;
    gst_version(&major, &minor, &micro, &nano);
    return minor >= wanted_minor;
}

// Null if this GStreamer has no such function.
template <typename Function>
Function *newer_function(const char *name, void *library = RTLD_DEFAULT)
{
    return reinterpret_cast<Function *>(dlsym(library, name));
}

// DMA_DRM caps came with GStreamer 1.24. In older versions these functions find no format and no fourcc.

inline GstVideoFormat format_of_fourcc(guint32 fourcc)
{
    static const auto to_format = newer_function<GstVideoFormat(guint32)>("gst_video_dma_drm_fourcc_to_format");
    return to_format ? to_format(fourcc) : GST_VIDEO_FORMAT_UNKNOWN;
}

// Zero if the format has none.
inline guint32 fourcc_of_format(GstVideoFormat format)
{
    static const auto from_format = newer_function<guint32(GstVideoFormat)>("gst_video_dma_drm_fourcc_from_format");
    return from_format ? from_format(format) : 0;
}

// The value of drm-format, which the caller frees.
inline gchar *fourcc_to_string(guint32 fourcc, guint64 modifier)
{
    static const auto to_string = newer_function<gchar *(guint32, guint64)>("gst_video_dma_drm_fourcc_to_string");
    return to_string ? to_string(fourcc, modifier) : nullptr;
}

inline bool has_dma_drm_caps()
{
    return fourcc_of_format(GST_VIDEO_FORMAT_NV12) != 0;
}

// Since 1.28 a meta can be told to follow a crop, a border or a turn.

#if GST_CHECK_VERSION(1, 28, 0)
using MatrixTransform = GstVideoMetaTransformMatrix;
#else
struct MatrixTransform {
    const GstVideoInfo *in_info;
    GstVideoRectangle in_rectangle;
    const GstVideoInfo *out_info;
    GstVideoRectangle out_rectangle;
    gfloat matrix[3][3];
};
#endif

// The type of meta transform whose data is a MatrixTransform. Zero, which is no type, before 1.28.
inline GQuark matrix_transform_type()
{
    static const auto get_quark = newer_function<GQuark()>("gst_video_meta_transform_matrix_get_quark");
    return get_quark ? get_quark() : 0;
}

// Since 1.22 each plane of a tiled format has tiles of its own size, which need not be a power of two.

struct TileSize {
    guint row_bytes;
    guint rows;
};

inline TileSize tile_size(const GstVideoFormatInfo &info, int plane)
{
#if GST_CHECK_VERSION(1, 22, 0)
    const GstVideoTileInfo &tile = info.tile_info[plane];
#else
    if (!gstreamer_is_at_least(22))
        return {1U << info.tile_ws, 1U << info.tile_hs};
    // In the newer library's struct, an array of GstVideoTileInfo follows tile_hs.
    struct {
        guint width, height, stride, size;
        guint32 padding[GST_PADDING];
    } tile;
    const size_t first_tile = offsetof(GstVideoFormatInfo, tile_hs) + sizeof info.tile_hs;
    std::memcpy(&tile, reinterpret_cast<const char *>(&info) + first_tile + plane * sizeof tile, sizeof tile);
#endif
    return {tile.stride, tile.size / tile.stride};
}

// Tells a video aggregator its output's caps. That of GStreamer 1.20 refuses an opaque output if an input has alpha, so
// there each such input's pad names an opaque format for the length of the call.
inline bool set_negotiated_caps(GstAggregator *aggregator, GstCaps *caps)
{
    std::vector<std::pair<GstVideoAggregatorPad *, const GstVideoFormatInfo *>> disguised;
    const GstVideoFormatInfo *const opaque = gst_video_format_get_info(GST_VIDEO_FORMAT_RGBx);
    GST_OBJECT_LOCK(aggregator);
    for (const GList *item = GST_ELEMENT(aggregator)->sinkpads; item && !gstreamer_is_at_least(22); item = item->next)
        if (auto *pad = GST_VIDEO_AGGREGATOR_PAD(item->data); pad->info.finfo && GST_VIDEO_INFO_HAS_ALPHA(&pad->info))
            disguised.emplace_back(GST_VIDEO_AGGREGATOR_PAD(gst_object_ref(pad)),
                                   std::exchange(pad->info.finfo, opaque));
    GST_OBJECT_UNLOCK(aggregator);
    const bool accepted = GST_AGGREGATOR_GET_CLASS(aggregator)->negotiated_src_caps(aggregator, caps);
    for (const auto &[pad, format] : disguised) {
        if (pad->info.finfo == opaque)
            pad->info.finfo = format;
        gst_object_unref(pad);
    }
    return accepted;
}

} // namespace gstcl
