// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/test_frame.hpp"

#include "support/rounding.hpp"
#include "support/text.hpp"

#include <gst/video/video-tile.h>

#include <bit>
#include <cmath>
#include <random>

namespace gstcl {
namespace {

// No kernel and no image view relies on a larger alignment than this.
constexpr int largest_alignment = 4096;

uint32_t highest_code(const Component &component)
{
    return UINT32_MAX >> (32 - component.depth);
}

// Calls the function with the byte and the bit within it of each bit of a row's sample, and with that bit's own number.
template <typename Function>
void for_each_bit(const PixelFormat &format, const Component &component, int sample, Function function)
{
    const int group = static_cast<int>(component.bits.size());
    const int first = sample / group * component.group_bits + component.bits[sample % group];
    for (int i = 0; i < component.depth; i++) {
        const int at = first + i;
        function(at / 8 ^ format.swap_mask, format.msb_first ? 7 - at % 8 : at % 8,
                 format.msb_first ? component.depth - 1 - i : i);
    }
}

// Where a byte lies within its plane. `column` counts the bytes of a row as if the plane had no tiles.
size_t address_of(const PixelFormat &format, int plane, int stride, size_t column, size_t row)
{
    if (!format.tiling)
        return row * stride + column;
    const size_t width = format.tiling->row_bytes[plane];
    const size_t height = format.tiling->rows[plane];
    const size_t x = column % width;
    const size_t y = row % height;
    const size_t tile = gst_video_tile_get_index(
        format.tiling->order == TileOrder::ZFlipped ? GST_VIDEO_TILE_MODE_ZFLIPZ_2X2 : GST_VIDEO_TILE_MODE_LINEAR,
        static_cast<int>(column / width), static_cast<int>(row / height), GST_VIDEO_TILE_X_TILES(stride),
        GST_VIDEO_TILE_Y_TILES(stride));
    if (format.tiling->order == TileOrder::IntelTile4)
        return tile * width * height + (y & 24) * 128 + (x & 64) * 8 + (y & 4) * 64 + (x & 48) * 4 + (y & 3) * 16 +
               (x & 15);
    return (tile * height + y) * width + x;
}

double from_half(uint32_t bits)
{
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const double magnitude = std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// The level must lie from a thousandth to 1.
uint32_t code_of(double level, const PixelFormat &format, const Component &component)
{
    const auto bits = std::bit_cast<uint32_t>(static_cast<float>(level));
    if (format.sample_type == SampleType::Float32)
        return bits;
    // A half's exponent has a bias that is less by 112, and its mantissa has 13 bits fewer.
    if (format.sample_type == SampleType::Float16)
        return (bits - (112 << 23)) >> 13;
    return static_cast<uint32_t>(level * highest_code(component)) ^ (format.sample_type == SampleType::Int8 ? 0x80 : 0);
}

} // namespace

TestFrame::TestFrame(const Picture &picture, const Planes &like, unsigned seed, int slots)
    : picture_(picture), slots_(slots), planes_(like)
{
    // The slots of a batch lie end to end, each with all its planes, so those keep their offsets.
    if (slots > 1)
        slot_bytes_ = packed_layout(picture.format, picture.size).bytes;
    size_t end = slots * slot_bytes_;
    for (int p = 0; slots == 1 && p < picture.format.planes; p++) {
        planes_[p].offset =
            static_cast<int>(round_up<size_t>(end, largest_alignment)) + like[p].offset % largest_alignment;
        // An image view takes in the padding of the last row.
        end = static_cast<size_t>(planes_[p].offset) + plane_span(picture, like, p) +
              (picture.format.tiling ? 0 : like[p].stride);
    }
    bytes_->resize(end);
    std::ranges::generate(*bytes_, [random = std::minstd_rand(seed)]() mutable { return random() >> 8; });
    // Random bits would not be floats from 0 to 1. This gives each float and each half the exponent of 0.5.
    const int depth = picture.format.depth();
    const bool has_floats = depth == 32 || picture.format.sample_type == SampleType::Float16;
    for (size_t top = depth / 8 - 1; has_floats && top < end; top += depth / 8) {
        (*bytes_)[top] = depth == 32 ? 0x3f : 0x38 | ((*bytes_)[top] & 3);
        (*bytes_)[top - 1] &= depth == 32 ? 0x7f : 0xff;
    }
    for (Plane &plane : planes_)
        plane.buffer = Resource::holding<uint8_t>(bytes_);
}

TestFrame TestFrame::small(Picture picture, unsigned seed)
{
    // Odd sides leave cells that are not full.
    picture.size = {37, 21};
    Planes like = Planes::scratch(picture);
    const PixelFormat &format = picture.format;
    for (int p = 0; format.tiling && p < format.planes; p++) {
        const int across = divide_up(row_bytes(format, p, picture.size.width), format.tiling->row_bytes[p]);
        const int down = divide_up(plane_rows(format, p, picture.size.height), format.tiling->rows[p]);
        like[p] = {.stride = GST_VIDEO_TILE_MAKE_STRIDE(round_up(across, 2), down)};
    }
    return {picture, like, seed};
}

Levels TestFrame::flatten(const Levels &colour)
{
    const PixelFormat &format = picture_.format;
    // With bits that alternate, all samples of a component are equal, wherever tiles, a palette or packing put them.
    constexpr uint8_t alternating_bits = 0x55;
    std::ranges::fill(*bytes_, alternating_bits);
    if (format.bayer || format.palette)
        return {1.0 / 3, 1.0 / 3, 1.0 / 3, 1.0 / 3};
    Levels levels = {};
    for (size_t c = 0; c < format.components.size(); c++) {
        const Component &component = format.components[c];
        const Plane &plane = planes_[component.plane];
        const auto code = code_of(colour[c], format, component);
        for (int y = 0; !format.tiling && y < plane_rows(format, component.plane, picture_.size.height); y++) {
            uint8_t *row = bytes_->data() + plane.offset + static_cast<size_t>(y) * plane.stride;
            for (int x = 0; x < divide_up(picture_.size.width, 1 << component.x_shift); x++)
                for_each_bit(format, component, x, [&](int byte, int bit, int i) {
                    row[byte] = (row[byte] & ~(1 << bit)) | (code >> i & 1) << bit;
                });
        }
        levels[c] = level(*bytes_, static_cast<int>(c), 0, 0);
    }
    return levels;
}

double TestFrame::level(const Bytes &bytes, int c, int x, int y) const
{
    const PixelFormat &format = picture_.format;
    const Component &component = format.components[c];
    const Plane &plane = planes_[component.plane];
    const size_t start = y / picture_.size.height * slot_bytes_ + plane.offset;
    const int row = y % picture_.size.height >> component.y_shift;
    uint32_t code = 0;
    for_each_bit(format, component, x >> component.x_shift, [&](int byte, int bit, int i) {
        code |= (bytes[start + address_of(format, component.plane, plane.stride, byte, row)] >> bit & 1u) << i;
    });
    if (format.sample_type == SampleType::Float32 || format.sample_type == SampleType::Float16)
        return component.depth == 32 ? std::bit_cast<float>(code) : from_half(code);
    return static_cast<double>(format.sample_type == SampleType::Int8 ? code ^ 0x80 : code) / highest_code(component);
}

std::string TestFrame::compare(const Bytes &result, const Expected &expected, const Tolerance &tolerance) const
{
    // A large frame is looked at in every column of some rows and in some columns of every row. That takes in all
    // its edges and every place within a work-item, in a fraction of the time.
    constexpr int band = 32;
    const auto [width, height] = picture_.size;
    std::string first;
    size_t samples = 0;
    size_t strays = 0;
    for (int c = 0; c < static_cast<int>(picture_.format.components.size()); c++) {
        const Component &component = picture_.format.components[c];
        const double margin = (tolerance.codes + 0.01) / highest_code(component) + tolerance.range;
        for (int y = 0; y < height * slots_; y += 1 << component.y_shift) {
            const bool is_whole = y % height < band || y % height >= height - band || std::abs(y - height / 2) < band;
            for (int x = 0; x < width; x += 1 << component.x_shift) {
                if (!is_whole && x == band)
                    x = std::max(x, (width - band) / band * band);
                const double found = level(result, c, x, y);
                const double wanted = expected(c, x, y, found);
                samples++;
                if (!(std::abs(found - wanted) <= margin) && strays++ == 0)
                    first = concat("component ", c, " at ", x, ",", y, " is ", found, " instead of ", wanted);
            }
        }
    }
    return static_cast<double>(strays) > tolerance.strays * static_cast<double>(samples) ? first : "";
}

std::string TestFrame::compare(const Bytes &result, const Bytes &expected, const Tolerance &tolerance) const
{
    return compare(
        result, [&](int c, int x, int y, double) { return level(expected, c, x, y); }, tolerance);
}

} // namespace gstcl
