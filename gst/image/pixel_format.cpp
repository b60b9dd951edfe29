// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/pixel_format.hpp"

#include "image/format_probe.hpp"
#include "support/text.hpp"
#include "support/versions.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace gstcl {
namespace {

constexpr std::array<const char *, 4> bayer_orders = {"rggb", "grbg", "gbrg", "bggr"};
// GStreamer's own names come first. The others are camera vendors': little-endian, MIPI's packing and GenICam's.
constexpr std::array bayer_suffixes = {"",   "10le", "10be", "12le", "12be", "14le", "14be", "16le", "16be",
                                       "10", "12",   "14",   "16",   "10m",  "12m",  "10p",  "12p"};

// GStreamer does not say which linear format a tile holds.
std::optional<PixelFormat> tile_contents(const GstVideoFormatInfo &info)
{
    const std::string_view name = info.name;
    if (info.depth[0] == 8 && name.starts_with("NV12"))
        return probe_format(*gst_video_format_get_info(GST_VIDEO_FORMAT_NV12));
    const bool big_endian = name == "NV12_10BE_8L128";
    if (!big_endian && !name.starts_with("NV12_10LE40") && !name.starts_with("MT2110"))
        return std::nullopt;
    auto format = probe_format(*gst_video_format_get_info(GST_VIDEO_FORMAT_NV12_10LE40));
    if (format)
        format->msb_first = big_endian;
    return format;
}

std::optional<PixelFormat> describe_tiled(const GstVideoFormatInfo &info)
{
    auto format = tile_contents(info);
    const bool z_flipped = info.tile_mode == GST_VIDEO_TILE_MODE_ZFLIPZ_2X2;
    if (!format || (!z_flipped && info.tile_mode != GST_VIDEO_TILE_MODE_LINEAR))
        return std::nullopt;
    format->name = info.name;
    Tiling tiling = {.order = z_flipped ? TileOrder::ZFlipped : TileOrder::InRows};
    if (format->name.starts_with("MT2110"))
        tiling.order = format->name == "MT2110T" ? TileOrder::MediaTekDown : TileOrder::MediaTekAcross;
    for (int plane = 0; plane < format->planes; plane++) {
        const TileSize tile = tile_size(info, plane);
        tiling.row_bytes[plane] = tile.row_bytes;
        tiling.rows[plane] = tile.rows;
    }
    format->tiling = tiling;
    return format;
}

std::optional<PixelFormat> describe(const GstVideoFormatInfo &info)
{
    if (GST_VIDEO_FORMAT_INFO_IS_TILED(&info))
        return describe_tiled(info);
    if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(&info))
        return PixelFormat{.name = info.name, .components = std::vector<Component>(4), .planes = 2, .palette = true};
    return probe_format(info);
}

} // namespace

const Component &PixelFormat::coarsest_in(int plane) const
{
    const auto rank = [plane](const Component &component) { return component.plane == plane ? component.x_shift : -1; };
    return *std::ranges::max_element(components, {}, rank);
}

bool PixelFormat::is_regular() const
{
    return !tiling && !palette && !msb_first && std::ranges::all_of(components, [](const Component &c) {
        return c.bits.size() == 1 && c.group_bits % 8 == 0 && (c.group_bits <= 32 || c.group_bits == 64);
    });
}

bool PixelFormat::is_writable() const
{
    return is_regular() || sample_type != SampleType::Video || name == "IYU1" || name == "UYVP";
}

bool PixelFormat::holds_sensor_words() const
{
    return components.size() == 1 && components[0].group_bits == 16 && components[0].bits == std::vector{0};
}

const PixelFormat *video_format(GstVideoFormat format)
{
    // Never destroyed: streaming threads may still run while the process exits.
    static const auto *const formats = [] {
        auto *described = new std::map<GstVideoFormat, PixelFormat>;
        guint count = 0;
        const GstVideoFormat *all = gst_video_formats_raw(&count);
        for (guint i = 0; i < count; i++)
            if (auto description = describe(*gst_video_format_get_info(all[i])))
                described->emplace(all[i], std::move(*description));
        return described;
    }();
    const auto found = formats->find(format);
    return found == formats->end() ? nullptr : &found->second;
}

std::vector<std::string> bayer_format_names()
{
    std::vector<std::string> names;
    for (const char *suffix : bayer_suffixes)
        for (const char *order : bayer_orders)
            names.push_back(concat(order, suffix));
    return names;
}

std::optional<PixelFormat> bayer_format(const std::string &name)
{
    const auto names = bayer_format_names();
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        return std::nullopt;
    const int order = (found - names.begin()) % bayer_orders.size();
    const int depth = name.size() > 4 ? std::stoi(name.substr(4)) : 8;
    Component samples = {.depth = depth, .group_bits = depth > 8 ? 16 : 8};
    if (name.ends_with('m') || name.ends_with('p')) {
        samples.group_bits = std::lcm(depth, 8);
        for (int bit = depth; bit < samples.group_bits; bit += depth)
            samples.bits.push_back(bit);
    }
    return PixelFormat{.name = name,
                       .components = {samples},
                       .swap_mask = name.ends_with("be") ? 1 : 0,
                       .low_bits_last = name.ends_with('m'),
                       .bayer = BayerPattern{order % 2, order / 2}};
}

PixelFormat with_bits_in_use(PixelFormat format, int bits)
{
    if (bits != 0 && format.holds_sensor_words() && bits != format.depth()) {
        format.name = concat(bits, "-bit ", format.name);
        format.components[0].depth = bits;
    }
    return format;
}

PixelFormat without_tiles(PixelFormat format)
{
    if (std::exchange(format.tiling, std::nullopt))
        format.name += ", untiled";
    return format;
}

PixelFormat planar_form(const PixelFormat &format)
{
    PixelFormat planar = {.name = "planar " + format.name, .model = format.model, .planes = 0};
    for (const Component &c : format.components)
        planar.components.push_back({planar.planes++, c.depth, c.x_shift, c.y_shift, c.depth == 8 ? 8 : 16});
    return planar;
}

PixelFormat tensor_format(SampleType type, ChannelOrder order, bool planar)
{
    const int depth = type == SampleType::Float32 ? 32 : type == SampleType::Float16 ? 16 : 8;
    const int channels = order == ChannelOrder::Gray ? 1 : 3;
    PixelFormat format = {.name = concat(depth, "-bit ", planar ? "nchw" : "nhwc", " tensor"),
                          .model = channels == 1 ? ColourModel::Gray : ColourModel::Rgb,
                          .sample_type = type,
                          .planes = planar ? channels : 1};
    for (int c = 0; c < channels; c++) {
        const int channel = order == ChannelOrder::Bgr ? 2 - c : c;
        format.components.push_back({.plane = planar ? channel : 0,
                                     .depth = depth,
                                     .group_bits = planar ? depth : depth * channels,
                                     .bits = {planar ? 0 : depth * channel}});
    }
    return format;
}

PixelFormat float_format(bool alpha)
{
    PixelFormat format = {
        .name = alpha ? "float RGBA" : "float RGB", .sample_type = SampleType::Float32, .planes = alpha ? 4 : 3};
    for (int plane = 0; plane < format.planes; plane++)
        format.components.push_back({.plane = plane, .depth = 32, .group_bits = 32});
    return format;
}

PixelFormat rgb16_format(bool alpha)
{
    PixelFormat format = {.name = alpha ? "16-bit RGBA" : "16-bit RGB", .planes = alpha ? 4 : 3};
    for (int plane = 0; plane < format.planes; plane++)
        format.components.push_back({.plane = plane, .depth = 16, .group_bits = 16});
    return format;
}

} // namespace gstcl
