// SPDX-License-Identifier: LGPL-2.1-or-later
#include "drivers/tiles/mock_va.hpp"

#include <gst/allocators/gstdmabuf.h>

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

using namespace support;

namespace tiles {
namespace {

constexpr bool has_dma_drm = GST_CHECK_VERSION(1, 24, 0);

std::vector<TiledPlane> planes_of(Tiles tiles, const GstVideoInfo &info)
{
    // In these formats, a plane's number is also that of its first component.
    std::vector<TiledPlane> planes;
    for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES(&info); p++)
        planes.emplace_back(tiles, GST_VIDEO_INFO_COMP_WIDTH(&info, p) * GST_VIDEO_INFO_COMP_PSTRIDE(&info, p),
                            GST_VIDEO_INFO_COMP_HEIGHT(&info, p));
    return planes;
}

std::shared_ptr<uint8_t> mmap_of(GstBuffer *surface)
{
    GstMemory *memory = gst_buffer_peek_memory(surface, 0);
    const size_t size = memory->maxsize;
    void *data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, gst_dmabuf_memory_get_fd(memory), 0);
    if (data == MAP_FAILED)
        throw std::runtime_error("cannot mmap a surface");
    return {static_cast<uint8_t *>(data), [size](uint8_t *mapped) { munmap(mapped, size); }};
}

Buffer blank_surface(Tiles tiles, const GstVideoInfo &info)
{
    gsize offsets[GST_VIDEO_MAX_PLANES] = {}, size = 0;
    gint pitches[GST_VIDEO_MAX_PLANES] = {};
    const std::vector<TiledPlane> planes = planes_of(tiles, info);
    for (size_t p = 0; p < planes.size(); p++) {
        offsets[p] = size;
        pitches[p] = planes[p].pitch();
        size += planes[p].bytes();
    }
    const int fd = memfd_create("surface", MFD_CLOEXEC);
    if (ftruncate(fd, static_cast<off_t>(size)) != 0)
        throw std::runtime_error("cannot make a surface");
    const Owned<GstAllocator> allocator(gst_dmabuf_allocator_new());
    allocator->mem_map_full = [](GstMemory *, GstMapInfo *, gsize) -> gpointer { return nullptr; };
    Buffer surface(gst_buffer_new());
    gst_buffer_append_memory(surface.get(), gst_dmabuf_allocator_alloc(allocator.get(), fd, size));
    gst_buffer_add_video_meta_full(surface.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(&info), info.width,
                                   info.height, planes.size(), offsets, pitches);
    if (!has_dma_drm)
        mark_surface(surface.get(), static_cast<uint64_t>(tiles));
    std::memset(mmap_of(surface.get()).get(), Layout().poison, size);
    return surface;
}

// In the order of the real elements' caps.
Caps all_caps(Tiles tiles, const std::string &plain)
{
    const std::string va_memory = "video/x-raw(memory:VAMemory)" + plain.substr(plain.find(','));
    return Caps(gst_caps_from_string(
        (va_memory + ";" + surface_caps(static_cast<uint64_t>(tiles), plain) + ";" + plain).c_str()));
}

bool promise_dma_bufs(const GstCaps *caps)
{
    return gst_caps_features_contains(gst_caps_get_features(caps, 0), GST_CAPS_FEATURE_MEMORY_DMABUF);
}

struct SurfacePool {
    GstBufferPool parent;
    Tiles tiles;
    GstVideoInfo info;
};

struct SurfacePoolClass {
    GstBufferPoolClass parent;
};

G_DEFINE_TYPE(SurfacePool, surface_pool, GST_TYPE_BUFFER_POOL)

void surface_pool_init(SurfacePool *) {}

void surface_pool_class_init(SurfacePoolClass *klass)
{
    klass->parent.get_options = [](GstBufferPool *) {
        static const gchar *options[] = {GST_BUFFER_POOL_OPTION_VIDEO_META, nullptr};
        return options;
    };
    klass->parent.set_config = [](GstBufferPool *pool, GstStructure *config) -> gboolean {
        const auto *self = reinterpret_cast<SurfacePool *>(pool);
        const gsize size = gst_buffer_get_size(blank_surface(self->tiles, self->info).get());
        gst_structure_set(config, "size", G_TYPE_UINT, static_cast<guint>(size), nullptr);
        return GST_BUFFER_POOL_CLASS(surface_pool_parent_class)->set_config(pool, config);
    };
    klass->parent.alloc_buffer = [](GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *) {
        const auto *self = reinterpret_cast<SurfacePool *>(pool);
        *buffer = blank_surface(self->tiles, self->info).release();
        return GST_FLOW_OK;
    };
}

// Under plain caps the real pool has VA memory, which the plugin does not use, so none is offered.
GstPadProbeReturn offer_surfaces(GstPad *, GstPadProbeInfo *probe, gpointer data)
{
    GstQuery *query = GST_PAD_PROBE_INFO_QUERY(probe);
    if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
        return GST_PAD_PROBE_OK;
    GstCaps *caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    if (promise_dma_bufs(caps))
        gst_query_add_allocation_pool(query, static_cast<GstBufferPool *>(data), 0, 1, 0);
    return GST_PAD_PROBE_HANDLED;
}

} // namespace

Buffer make_surface(Tiles tiles, const Picture &picture)
{
    Buffer surface = blank_surface(tiles, picture.info);
    const Buffer linear = make_frame(picture);
    GstMapInfo map;
    gst_buffer_map(linear.get(), &map, GST_MAP_READ);
    const auto tiled = mmap_of(surface.get());
    const std::vector<TiledPlane> planes = planes_of(tiles, picture.info);
    for (size_t p = 0; p < planes.size(); p++)
        planes[p].tile(map.data + picture.info.offset[p], picture.info.stride[p],
                       tiled.get() + gst_buffer_get_video_meta(surface.get())->offset[p]);
    gst_buffer_unmap(linear.get(), &map);
    return surface;
}

Picture read_surface(Tiles tiles, GstBuffer *surface, const GstVideoInfo &info)
{
    const Buffer linear = blank_frame(info);
    GstMapInfo map;
    gst_buffer_map(linear.get(), &map, GST_MAP_WRITE);
    const auto tiled = mmap_of(surface);
    const GstVideoMeta *meta = gst_buffer_get_video_meta(surface);
    const std::vector<TiledPlane> planes = planes_of(tiles, info);
    for (size_t p = 0; p < planes.size(); p++) {
        if (meta->stride[p] != planes[p].pitch())
            throw std::runtime_error("a surface has another pitch than gmmlib's");
        planes[p].untile(tiled.get() + meta->offset[p], map.data + info.offset[p], info.stride[p]);
    }
    gst_buffer_unmap(linear.get(), &map);
    return read_picture(linear.get(), info);
}

void mark_surface(GstBuffer *surface, uint64_t modifier)
{
    gst_mini_object_set_qdata(GST_MINI_OBJECT(gst_buffer_peek_memory(surface, 0)),
                              g_quark_from_static_string("DRMModifier"), g_memdup2(&modifier, sizeof modifier), g_free);
}

std::string surface_caps([[maybe_unused]] uint64_t modifier, const std::string &plain_caps)
{
    const Caps caps(gst_caps_from_string(plain_caps.c_str()));
    gst_caps_set_features(caps.get(), 0, gst_caps_features_from_string(GST_CAPS_FEATURE_MEMORY_DMABUF));
#if GST_CHECK_VERSION(1, 24, 0)
    const char *name = gst_structure_get_string(gst_caps_get_structure(caps.get(), 0), "format");
    const guint32 fourcc = gst_video_dma_drm_fourcc_from_format(gst_video_format_from_string(name));
    gst_caps_set_simple(caps.get(), "format", G_TYPE_STRING, "DMA_DRM", "drm-format", G_TYPE_STRING,
                        Owned<gchar>(gst_video_dma_drm_fourcc_to_string(fourcc, modifier)).get(), nullptr);
#endif
    return Owned<gchar>(gst_caps_to_string(caps.get())).get();
}

// The real ones take the first kind of memory, in their own order, that downstream allows.
MockVaDecoder::MockVaDecoder(const Harness &harness, Tiles tiles, const std::string &caps) : tiles_(tiles)
{
    const Caps own = all_caps(tiles, caps);
    const Caps theirs(gst_pad_peer_query_caps(harness.get()->srcpad, own.get()));
    const Caps allowed(gst_caps_intersect_full(own.get(), theirs.get(), GST_CAPS_INTERSECT_FIRST));
    if (gst_caps_is_empty(allowed.get()))
        throw std::runtime_error("the element takes none of the decoder's caps: " + harness.messages());
    sends_surfaces_ = promise_dma_bufs(allowed.get());
    harness.set_input_caps(sends_surfaces_ ? surface_caps(static_cast<uint64_t>(tiles), caps) : caps);
}

Buffer MockVaDecoder::decode(const Picture &picture) const
{
    return sends_surfaces_ ? make_surface(tiles_, picture) : make_frame(picture);
}

MockVaEncoder::MockVaEncoder(const Harness &harness, Tiles tiles, const std::string &caps)
    : harness_(harness), tiles_(tiles)
{
    auto *pool = static_cast<SurfacePool *>(gst_object_ref_sink(g_object_new(surface_pool_get_type(), nullptr)));
    pool->tiles = tiles;
    pool->info = video_info(caps);
    gst_pad_add_probe(Owned<GstPad>(gst_pad_get_peer(harness.get()->sinkpad)).get(),
                      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, offer_surfaces, pool, gst_object_unref);
    gst_harness_set_sink_caps(harness.get(), all_caps(tiles, caps).release());
}

Picture MockVaEncoder::encode(GstBuffer *frame)
{
    if (frame->pool && G_OBJECT_TYPE(frame->pool) == surface_pool_get_type())
        return read_surface(tiles_, frame, reinterpret_cast<SurfacePool *>(frame->pool)->info);
    if (promise_dma_bufs(harness_.output_caps().get()))
        throw std::runtime_error("the emulation imports no foreign dma-bufs");
    copied_frames_++;
    return read_picture(frame, harness_.output_info());
}

} // namespace tiles
