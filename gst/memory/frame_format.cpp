// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/frame_format.hpp"

#include "memory/modifiers.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/rounding.hpp"
#include "support/versions.hpp"

#include <gst/allocators/allocators.h>

#include <algorithm>
#include <cstring>

namespace gstcl {
namespace {

using Kind = Error::Kind;

constexpr int bayer_row_align = 4;
constexpr const char *remedy_for_modifiers = "Ask its producer for plain video/x-raw caps, without memory:DMABuf";

DrmFormat split_drm_format(const std::string &name)
{
    // A modifier follows a colon.
    const std::string fourcc = name.substr(0, name.find(':'));
    if (fourcc.size() < 2 || fourcc.size() > 4)
        return {};
    return {format_of_fourcc(GST_STR_FOURCC(concat(fourcc, "  ").c_str())),
            fourcc == name ? 0 : g_ascii_strtoull(&name[fourcc.size() + 1], nullptr, 16)};
}

[[noreturn]] void refuse_caps(const GstCaps *caps, const std::string &cause)
{
    throw Error(Kind::Caps, "Cannot take the caps ", take_string(gst_caps_to_string(caps)), ": ", cause, ".");
}

// Rockchip's decoders mark compressed frames only by one of these fields, beside the name of an ordinary format.
void refuse_compressed(const GstCaps *caps)
{
    for (const char *field : {"arm-afbc", "rfbc"}) {
        const GValue *value = gst_structure_get_value(gst_caps_get_structure(caps, 0), field);
        if (const std::string text = value ? take_string(gst_value_serialize(value)) : "0";
            text != "0" && text != "false")
            refuse_caps(caps, concat(field,
                                     " says that the frames are compressed, and OpenCL reads only plain ones. "
                                     "Set the decoder's property ",
                                     field, "=false, and unset GST_MPP_VIDEODEC_DEFAULT_ARM_AFBC"));
    }
}

Size size_in(const GstStructure *structure)
{
    Size size;
    gst_structure_get_int(structure, "width", &size.width);
    gst_structure_get_int(structure, "height", &size.height);
    return size;
}

// gst_video_info_from_caps() would throw the known fields away together with an unknown one.
GstVideoColorimetry completed_colorimetry(const char *tag, const GstVideoInfo &info)
{
    GstVideoInfo defaults;
    gst_video_info_set_format(&defaults, GST_VIDEO_INFO_FORMAT(&info), info.width, info.height);
    const GstVideoColorimetry given = parse_colorimetry(tag).value_or(GstVideoColorimetry{});
    GstVideoColorimetry result = defaults.colorimetry;
    double kr = 0;
    double kb = 0;
    if (given.range == GST_VIDEO_COLOR_RANGE_0_255 || given.range == GST_VIDEO_COLOR_RANGE_16_235)
        result.range = given.range;
    if (!GST_VIDEO_INFO_IS_RGB(&info) && gst_video_color_matrix_get_Kr_Kb(given.matrix, &kr, &kb))
        result.matrix = given.matrix;
    if (given.transfer != GST_VIDEO_TRANSFER_UNKNOWN)
        result.transfer = given.transfer;
    if (given.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
        result.primaries = given.primaries;
    return result;
}

// The content's own peak if it is known, but no more than the display that it was mastered on could show.
double peak_luminance_in(const GstCaps *caps)
{
    // No HDR stream is this dim. Such a number means "unknown", or was written in the wrong unit.
    constexpr double least_peak = 100;
    constexpr double mastering_unit = 0.0001;
    GstVideoMasteringDisplayInfo display = {};
    GstVideoContentLightLevel content = {};
    double peak = 0;
    if (gst_video_mastering_display_info_from_caps(&display, caps) &&
        display.max_display_mastering_luminance * mastering_unit >= least_peak)
        peak = display.max_display_mastering_luminance * mastering_unit;
    if (gst_video_content_light_level_from_caps(&content, caps) && content.max_content_light_level >= least_peak &&
        (peak == 0 || content.max_content_light_level < peak))
        peak = content.max_content_light_level;
    return peak;
}

int rows_in_buffer(const FrameFormat &format, int frame_rows)
{
    return is_one_field(format) ? (frame_rows + 1) / 2 : frame_rows;
}

FrameFormat parse_video(const GstCaps *caps)
{
    const Owned<GstCaps> plain(gst_caps_copy(caps));
    GstStructure *structure = gst_caps_get_structure(plain.get(), 0);
    DrmFormat drm;
    if (const char *drm_format = gst_structure_get_string(structure, "drm-format");
        drm_format && g_strcmp0(gst_structure_get_string(structure, "format"), "DMA_DRM") == 0) {
        drm = split_drm_format(drm_format);
        if (!parse_drm_format(drm_format))
            refuse_caps(caps,
                        concat("the drm-format ", drm_format,
                               drm.modifier != 0
                                   ? concat(" is tiled or compressed in a way that is not supported: its modifier is ",
                                            describe_modifier(drm.modifier))
                                   : " is unknown",
                               ". ", remedy_for_modifiers));
        gst_structure_set(structure, "format", G_TYPE_STRING, gst_video_format_to_string(drm.format), nullptr);
    }
    const char *name = gst_structure_get_string(structure, "format");
    const PixelFormat *pixels = name ? video_format(gst_video_format_from_string(name)) : nullptr;
    if (!pixels)
        refuse_caps(caps, "the format is not supported. Choose one that gst-inspect-1.0 lists");
    // This refuses a size beyond the limits before GStreamer computes anything from it.
    packed_layout(*pixels, size_in(structure));
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, plain.get()))
        refuse_caps(caps, "they describe no valid video frame");
    if (info.interlace_mode == GST_VIDEO_INTERLACE_MODE_FIELDS)
        refuse_caps(caps, "interlace-mode=fields is not supported. Use interleaved or alternate");
    check_limits(*pixels, size_in(structure), info.size);
    // GStreamer replaces the site by its default unless the caps also have a colorimetry that it likes.
    if (const char *site = gst_structure_get_string(structure, "chroma-site");
        site && GST_VIDEO_INFO_IS_YUV(&info) &&
        gst_video_chroma_site_from_string(site) != GST_VIDEO_CHROMA_SITE_UNKNOWN)
        info.chroma_site = gst_video_chroma_site_from_string(site);

    FrameFormat format = {.video = info, .modifier = drm.modifier};
    format.picture = {.format = *pixels,
                      .size = {info.width, rows_in_buffer(format, info.height)},
                      .pixel_aspect = {std::max(1, info.par_n), info.par_d},
                      .colorimetry = completed_colorimetry(gst_structure_get_string(structure, "colorimetry"), info),
                      .cosited_x = (info.chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0,
                      .cosited_y = (info.chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0,
                      .peak_luminance = peak_luminance_in(caps)};
    const char *tag = gst_structure_get_string(structure, "colorimetry");
    if (!tag || !gst_video_colorimetry_matches(&format.picture.colorimetry, tag))
        format.assumption =
            concat("assuming colorimetry ", take_string(gst_video_colorimetry_to_string(&format.picture.colorimetry)),
                   " for ", name, " ", to_string(format.picture.size), ", whose tag is ", tag ? tag : "missing");
    format.layout = {.size = format.picture.size, .bytes = info.size};
    for (int plane = 0; plane < pixels->planes; plane++)
        format.layout.planes[plane] = {info.offset[plane], info.stride[plane]};
    if (drm.modifier != 0)
        format.layout = packed_layout_for(*pixels, format.picture.size, drm.modifier);
    return format;
}

FrameFormat parse_bayer(const GstCaps *caps)
{
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    const char *name = gst_structure_get_string(structure, "format");
    const auto pixels = bayer_format(name ? name : "");
    if (!pixels)
        refuse_caps(caps, "the Bayer format is not supported. Choose one that gst-inspect-1.0 lists");
    FrameFormat format = {.picture = {.format = *pixels, .size = size_in(structure)},
                          .layout = packed_layout(*pixels, size_in(structure), bayer_row_align)};
    // A mosaic has no matrix, and its range is a matter of black-level.
    const auto tagged =
        parse_colorimetry(gst_structure_get_string(structure, "colorimetry")).value_or(GstVideoColorimetry{});
    if (tagged.transfer != GST_VIDEO_TRANSFER_UNKNOWN)
        format.picture.colorimetry.transfer = tagged.transfer;
    if (tagged.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
        format.picture.colorimetry.primaries = tagged.primaries;
    Fraction aspect;
    if (gst_structure_get_fraction(structure, "pixel-aspect-ratio", &aspect.numerator, &aspect.denominator) &&
        aspect.numerator > 0)
        format.picture.pixel_aspect = aspect;
    return format;
}

void check_meta(const GstVideoMeta &meta, const FrameFormat &format)
{
    const Picture &picture = format.picture;
    const char *name = gst_video_format_to_string(meta.format);
    // v4l2src calls Bayer frames ENCODED.
    const bool same_format =
        !format.video || meta.format == GST_VIDEO_INFO_FORMAT(&*format.video) || g_strcmp0(name, "DMA_DRM") == 0;
    if (!same_format || meta.width < static_cast<guint>(picture.size.width) ||
        meta.height < static_cast<guint>(picture.size.height) || meta.width > max_side || meta.height > max_side)
        throw Error(Kind::Buffer, "The buffer's GstVideoMeta (format ", name ? name : "unknown", ", size ", meta.width,
                    "x", meta.height, ") contradicts the caps (", picture.format.name, " ", to_string(picture.size),
                    "). Send new caps before such a buffer.");
    if (meta.n_planes < static_cast<guint>(picture.format.planes))
        throw Error(Kind::Buffer, "A plane is missing: the buffer's GstVideoMeta has ", meta.n_planes, ", but ",
                    picture.format.name, " has ", picture.format.planes,
                    " planes. Correct the meta where the buffer is made.");
}

} // namespace

bool is_one_field(const FrameFormat &format)
{
    return format.video && format.video->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
}

Size size_in_caps(const FrameFormat &format)
{
    return {format.picture.size.width, format.video ? format.video->height : format.picture.size.height};
}

FrameFormat parse_frame_format(const GstCaps *caps)
{
    refuse_compressed(caps);
    FrameFormat format = gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-bayer") ? parse_bayer(caps)
                                                                                                  : parse_video(caps);
    format.dmabuf = gst_caps_features_contains(gst_caps_get_features(caps, 0), GST_CAPS_FEATURE_MEMORY_DMABUF);
    return format;
}

std::optional<GstVideoColorimetry> parse_colorimetry(const char *text)
{
    const auto is_known = [](GType type, const auto &field) {
        // The field may hold any number, which C++ does not allow an enum to.
        int value = 0;
        std::memcpy(&value, &field, sizeof(value));
        gpointer enum_class = g_type_class_ref(type);
        const bool known = g_enum_get_value(G_ENUM_CLASS(enum_class), value) != nullptr;
        g_type_class_unref(enum_class);
        return known;
    };
    GstVideoColorimetry parsed = {};
    const bool valid = text && gst_video_colorimetry_from_string(&parsed, text) &&
                       is_known(GST_TYPE_VIDEO_COLOR_RANGE, parsed.range) &&
                       is_known(GST_TYPE_VIDEO_COLOR_MATRIX, parsed.matrix) &&
                       is_known(GST_TYPE_VIDEO_TRANSFER_FUNCTION, parsed.transfer) &&
                       is_known(GST_TYPE_VIDEO_COLOR_PRIMARIES, parsed.primaries);
    return valid ? std::optional(parsed) : std::nullopt;
}

std::optional<DrmFormat> parse_drm_format(const std::string &name)
{
    const DrmFormat drm = split_drm_format(name);
    const PixelFormat *pixels = video_format(drm.format);
    if (!pixels || (drm.modifier != 0 && std::ranges::count(modifiers_to_read(*pixels), drm.modifier) == 0))
        return std::nullopt;
    return drm;
}

std::string drm_name(const DrmFormat &drm)
{
    const guint32 fourcc = fourcc_of_format(drm.format);
    if (fourcc == 0 || format_of_fourcc(fourcc) != drm.format)
        return "";
    return take_string(fourcc_to_string(fourcc, drm.modifier));
}

uint64_t modifier_of(GstBuffer *buffer, const FrameFormat &format)
{
    // A format with tiles of its own says all that a mark could.
    const uint64_t hidden = format.picture.format.tiling || format.is_tensor() ? 0 : hidden_modifier_of(buffer);
    if (!can_address(format.picture.format, hidden))
        throw Error(Kind::Buffer,
                    "The dma-buf is tiled or compressed in a way that is not supported: its DRM modifier is ",
                    describe_modifier(hidden), ". ", remedy_for_modifiers, ".");
    return hidden != 0 ? hidden : format.modifier;
}

const GstVideoMeta *layout_meta_of(GstBuffer *buffer, const FrameFormat &format)
{
    const GstVideoMeta *meta = format.is_tensor() ? nullptr : gst_buffer_get_video_meta(buffer);
    // v4l2src gives Bayer frames a meta without a stride.
    return meta && (format.video || meta->stride[0] != 0) ? meta : nullptr;
}

FrameLayout layout_of(GstBuffer *buffer, const FrameFormat &format)
{
    FrameLayout layout = format.layout;
    layout.bytes = gst_buffer_get_size(buffer);
    if (const GstVideoMeta *meta = layout_meta_of(buffer, format)) {
        check_meta(*meta, format);
        if (gst_buffer_get_video_crop_meta(buffer))
            layout.size = {static_cast<int>(meta->width),
                           std::max(layout.size.height, rows_in_buffer(format, static_cast<int>(meta->height)))};
        for (int plane = 0; plane < format.picture.format.planes; plane++)
            layout.planes[plane] = {meta->offset[plane], meta->stride[plane]};
    }
    return layout;
}

FrameLayout layout_with_stride(const PixelFormat &pixels, Size size, uint64_t stride)
{
    // A width at which every format's rows are whole groups of samples.
    constexpr int sample_width = 96;
    FrameLayout layout = {.size = size};
    for (int plane = 0; plane < pixels.planes; plane++) {
        const uint64_t own = pixels.palette && plane == 1 ? row_bytes(pixels, plane, sample_width)
                                                          : divide_up(stride * row_bytes(pixels, plane, sample_width),
                                                                      row_bytes(pixels, 0, sample_width));
        layout.planes[plane] = {layout.bytes, static_cast<int>(std::min(own, max_frame_bytes))};
        layout.bytes += own * plane_rows(pixels, plane, size.height);
    }
    return layout;
}

bool has_default_planes(const FrameLayout &layout, const FrameFormat &format)
{
    return layout.planes == format.layout.planes;
}

std::vector<PlaneSpan> plane_spans(const FrameFormat &format, const FrameLayout &layout, uint64_t modifier)
{
    const PixelFormat &pixels = format.picture.format;
    if (format.is_tensor()) {
        const size_t bytes = format.layout.bytes;
        if (layout.bytes < bytes)
            throw Error(Kind::Buffer, "A buffer of ", layout.bytes, " bytes is too small for a tensor of ", bytes,
                        ". Correct downstream's pool.");
        return {{0, bytes, 0, bytes}};
    }
    std::vector<PlaneSpan> spans;
    if (modifier != 0) {
        const PixelFormat tiled = with_modifier(pixels, modifier);
        const FrameLayout tiles = layout_in_tiles(pixels, layout, modifier);
        for (int plane = 0; plane < pixels.planes; plane++) {
            const size_t bytes = checked_plane_bytes(tiled, tiles, plane);
            spans.push_back(
                {static_cast<size_t>(tiles.planes[plane].offset), bytes, tiles.planes[plane].stride, bytes, true});
        }
        return spans;
    }
    for (int plane = 0; plane < pixels.planes; plane++) {
        const size_t bytes = checked_plane_bytes(pixels, layout, plane);
        const auto [offset, stride] = layout.planes[plane];
        const int row = row_bytes(pixels, plane, layout.size.width);
        spans.push_back({static_cast<size_t>(offset), bytes, stride, pixels.tiling || row == stride ? bytes : row});
    }
    return spans;
}

} // namespace gstcl
