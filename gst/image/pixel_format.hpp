// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/video/video-format.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace gstcl {

constexpr int max_planes = 4;

enum class ColourModel { Yuv, Rgb, Gray };

enum class SampleType { Video, Float32, Float16, Uint8, Int8 };

// Where one component's samples lie. They come in groups of n, the size of `bits`, and sample i of a row starts at bit
// (i / n) * group_bits + bits[i % n].
struct Component {
    int plane = 0;
    int depth = 8;
    int x_shift = 0;
    int y_shift = 0;
    int group_bits = 8;
    std::vector<int> bits = {0};
};

// How tiles follow each other, and how the bytes lie within one. Intel's X and Y tiles are `InRows`.
// MediaTek's 10-bit tiles follow each other in rows too, but keep the two low bits of their samples apart from the
// rest: a byte has those of four samples below each other, or of four beside each other.
enum class TileOrder { InRows, ZFlipped, IntelTile4, MediaTekDown, MediaTekAcross };

struct Tiling {
    TileOrder order = TileOrder::InRows;
    std::array<int, max_planes> row_bytes = {};
    std::array<int, max_planes> rows = {};

    // A row's bytes are then not those of the same row without tiles.
    bool splits_samples() const { return order == TileOrder::MediaTekDown || order == TileOrder::MediaTekAcross; }
};

struct BayerPattern {
    int red_x = 0;
    int red_y = 0;
};

// Where the samples of a video format, a Bayer format or a tensor lie in memory.
struct PixelFormat {
    std::string name;
    ColourModel model = ColourModel::Rgb;
    SampleType sample_type = SampleType::Video;
    // In the order Y, U, V, A or R, G, B, A.
    std::vector<Component> components;
    int planes = 1;
    // Bits are counted after each byte's index is XORed with this: 1 for big-endian 16-bit words, 3 for 32-bit.
    int swap_mask = 0;
    // A big-endian bit stream, counted from each byte's top bit.
    bool msb_first = false;
    // MIPI's packing: a group has the top 8 bits of each of its samples, and then the other bits of each.
    bool low_bits_last = false;
    bool palette = false;
    std::optional<Tiling> tiling;
    std::optional<BayerPattern> bayer;

    bool has_alpha() const { return components.size() == 4; }
    int x_shift() const { return components.size() > 1 ? components[1].x_shift : 0; }
    int y_shift() const { return components.size() > 1 ? components[1].y_shift : 0; }
    int depth() const { return components[0].depth; }

    // The plane's most subsampled component, whose group of bits is the cell that the plane repeats.
    const Component &coarsest_in(int plane) const;
    // Every component repeats after 1, 2, 3, 4 or 8 bytes, so that vectors can be loaded and stored.
    bool is_regular() const;
    bool is_writable() const;
    // Gray or Bayer samples in 16-bit words, which a sensor may not fill.
    bool holds_sensor_words() const;
};

// Null for a format that the kernels cannot read.
const PixelFormat *video_format(GstVideoFormat format);

// By its name in caps, such as "rggb", "bggr12le" or "grbg10m".
std::optional<PixelFormat> bayer_format(const std::string &name);
std::vector<std::string> bayer_format_names();

// The format with only this many low bits of each word in use. 0, or a format without sensor words, changes nothing.
PixelFormat with_bits_in_use(PixelFormat format, int bits);

// The same samples in plain rows.
PixelFormat without_tiles(PixelFormat format);
// The same codes, each in a byte or a 16-bit word, and each component in a plane of its own.
PixelFormat planar_form(const PixelFormat &format);

enum class ChannelOrder { Rgb, Bgr, Gray };
PixelFormat tensor_format(SampleType type, ChannelOrder order, bool planar);

// Planar float R, G, B and perhaps A, as passed from one launch to the next.
PixelFormat float_format(bool alpha);
// The same with codes of 16 bits.
PixelFormat rgb16_format(bool alpha);

} // namespace gstcl
