// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/pool_request.hpp"

#include "memory/pool.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace gstcl {
namespace {

GstVideoAlignment alignment_asked(const GstStructure *meta_params, GstBufferPool *offered)
{
    GstVideoAlignment alignment = {};
    if (offered) {
        const Owned<GstStructure> config(gst_buffer_pool_get_config(offered));
        if (gst_buffer_pool_config_has_option(config.get(), GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT))
            gst_buffer_pool_config_get_video_alignment(config.get(), &alignment);
    }
    if (meta_params) {
        gst_structure_get_uint(meta_params, "padding-top", &alignment.padding_top);
        gst_structure_get_uint(meta_params, "padding-bottom", &alignment.padding_bottom);
        gst_structure_get_uint(meta_params, "padding-left", &alignment.padding_left);
        gst_structure_get_uint(meta_params, "padding-right", &alignment.padding_right);
        for (int plane = 0; plane < max_planes; plane++)
            gst_structure_get_uint(meta_params, concat("stride-align", plane).c_str(), &alignment.stride_align[plane]);
    }
    return alignment;
}

std::optional<GstVideoAlignment> forced_alignment(GstVideoAlignment alignment, const MemoryPolicy &policy, int height)
{
    if (policy.height_align > 1) {
        const guint rows = alignment.padding_top + height + alignment.padding_bottom;
        alignment.padding_bottom += (policy.height_align - rows % policy.height_align) % policy.height_align;
    }
    guint any = alignment.padding_top | alignment.padding_bottom | alignment.padding_left | alignment.padding_right;
    for (guint &mask : alignment.stride_align)
        any |= mask |= std::max(policy.stride_align, 1u) - 1;
    return any != 0 ? std::optional(alignment) : std::nullopt;
}

// A V4L2 element's answer does not tell how many dma-bufs it needs for a frame, since the same caps stand for NV12 and
// NV12M. Before GStreamer 1.26 it does not tell its driver's padding either. So the device itself is asked.
std::optional<FixedLayout> layout_for_importers(const PoolRequest &request, const FrameFormat &format,
                                                const MemoryPolicy &policy)
{
    std::optional<FixedLayout> common;
    for (const V4l2Consumer &consumer : request.v4l2_consumers) {
        std::optional<FixedLayout> wanted =
            consumer.imports ? layout_for_v4l2(v4l2_format_of(consumer.device), format, policy.height_align)
                             : std::nullopt;
        if (!wanted)
            continue;
        const bool others_follow =
            request.video_meta || (wanted->planes == format.layout.planes && wanted->memory_sizes.size() == 1);
        if (!others_follow || (common && (common->planes != wanted->planes ||
                                          common->memory_sizes.size() != wanted->memory_sizes.size())))
            throw Error(Error::Kind::Caps, consumer.name,
                        " imports frames only in its driver's padded layout, which another branch of the tee cannot "
                        "read. Put a clconvert between the tee and ",
                        consumer.name, ".");
        if (!common || common->memory_sizes < wanted->memory_sizes)
            common = std::move(wanted);
    }
    return common;
}

} // namespace

PoolRequest read_pool_request(GstPad *source_pad, GstQuery *answer, const FrameFormat &format,
                              const MemoryPolicy &policy)
{
    PoolRequest request;
    gst_query_parse_allocation(answer, &request.caps, nullptr);
    if (gst_query_get_n_allocation_pools(answer) > 0) {
        GstBufferPool *offered = nullptr;
        gst_query_parse_nth_allocation_pool(answer, 0, &offered, &request.size, &request.least, &request.most);
        request.offered.reset(offered);
    }
    if (gst_query_get_n_allocation_params(answer) > 0)
        gst_query_parse_nth_allocation_param(answer, 0, nullptr, &request.params);
    // For a format with a dma-buf a plane, the V4L2 elements of 1.28 take the whole frame's size from the first
    // plane's, and ask for that negative number as 4 GiB of padding.
    if (request.params.padding > max_frame_bytes)
        request.params.padding = 0;
    if (!format.video)
        return request;

    guint index = 0;
    const GstStructure *meta_params = nullptr;
    request.video_meta = gst_query_find_allocation_meta(answer, GST_VIDEO_META_API_TYPE, &index);
    if (request.video_meta)
        gst_query_parse_nth_allocation_meta(answer, index, &meta_params);
    const GstVideoAlignment asked =
        request.video_meta ? alignment_asked(meta_params, request.offered.get()) : GstVideoAlignment{};
    request.alignment = forced_alignment(asked, policy, format.picture.size.height);
    request.v4l2_consumers = v4l2_consumers_after(source_pad);
    std::erase_if(request.v4l2_consumers, [](const V4l2Consumer &consumer) { return !consumer.gets_our_frames; });
    // A V4L2 element that imports dma-bufs offers no pool. If there is one, it is that of an element in between.
    if (!request.offered)
        request.importer = layout_for_importers(request, format, policy);
    return request;
}

bool configure_pool(GstBufferPool *pool, const PoolRequest &request, guint size)
{
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, request.caps, size, request.least, request.most);
    if (request.fills_it && gst_buffer_pool_has_option(pool, pool_option_thrifty))
        gst_buffer_pool_config_add_option(config, pool_option_thrifty);
    GstAllocator *allocator = nullptr;
    gst_buffer_pool_config_get_allocator(config, &allocator, nullptr);
    const Owned<GstAllocator> kept(allocator ? GST_ALLOCATOR(gst_object_ref(allocator)) : nullptr);
    gst_buffer_pool_config_set_allocator(config, kept.get(), &request.params);
    if (request.video_meta || request.alignment)
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    if (gst_buffer_pool_has_option(pool, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT) &&
        (request.alignment || request.video_meta)) {
        const GstVideoAlignment alignment = request.alignment.value_or(GstVideoAlignment{});
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
        gst_buffer_pool_config_set_video_alignment(config, &alignment);
    }
    // A pool may amend the configuration, refuse it, and then take its own version.
    return gst_buffer_pool_set_config(pool, config) ||
           gst_buffer_pool_set_config(pool, gst_buffer_pool_get_config(pool));
}

std::string to_string(const PoolRequest &request)
{
    const GstVideoAlignment alignment = request.alignment.value_or(GstVideoAlignment{});
    std::string text = concat(request.least, " to ", request.most != 0 ? concat(request.most) : "any number of",
                              " buffers, memory alignment ", request.params.align, "/", request.params.prefix, "/",
                              request.params.padding, ", padding ", alignment.padding_left, "/",
                              alignment.padding_right, "/", alignment.padding_top, "/", alignment.padding_bottom,
                              ", stride masks ", join(alignment.stride_align, "/"));
    for (size_t i = 0; request.importer && i < request.importer->memory_sizes.size(); i++)
        text +=
            concat(", a dma-buf of ", request.importer->memory_sizes[i], " bytes with stride ",
                   request.importer->planes[i].stride, " and ", request.importer->extra_rows, " more rows for V4L2");
    return text;
}

} // namespace gstcl
